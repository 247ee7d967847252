"""The protocols in one table: which methods, options and measures belong to each."""

from dataclasses import dataclass

from newsfilter_app.sim.names import RIVALS

_PAPER_2010 = ("none", "random", "uncertain", "all")
_DAILY_OPTIONS = ("part", "case", "labels", "wrong", "batch_size", "rates", "opens", "typed")


@dataclass(frozen=True)
class ProtocolSpec:
    name: str
    methods: tuple[str, ...]  # that run by default
    on_request: tuple[str, ...]
    options: tuple[str, ...]  # of `simulate`, beside those that always apply
    measures: tuple[str, ...]  # in the table; methods are compared on the first two
    curves: tuple[str, ...]
    step: str = "Batch"
    steps: tuple[int, ...] = ()  # if they are not 1, 2, 3…
    trials: int = 1
    unit: str = "trials"  # what its intervals are taken over
    tuned_as: str = ""  # the protocol whose settings its rivals take, if not its own

    @property
    def is_a_papers(self) -> bool:
        return self.name in ("1998", "2010")

    @property
    def all_methods(self) -> tuple[str, ...]:
        return self.methods + self.on_request


KLINKENBERG = ProtocolSpec(
    "1998",
    methods=(),
    on_request=("app", *RIVALS),
    options=("part", "learner", "memory", "qrels", "sweep", "alpha", "beta", "gamma", "error"),
    measures=("accuracy", "r_precision", "recall", "precision"),
    curves=("accuracy", "recall", "precision", "window"),
    trials=4,
)
LINDSTROM = ProtocolSpec(
    "2010",
    methods=(*_PAPER_2010, "app"),
    on_request=("app-thrifty", "app-casual", "app-thumbs-up", *RIVALS),
    options=("part", "case", "labels", "wrong", "first", "batch_size"),
    measures=("class_accuracy", "r_precision", "accuracy", "recall", "precision", "notices"),
    curves=("class_accuracy", "r_precision", "window"),
)
EVERYDAY = ProtocolSpec(
    "everyday",
    methods=("app", "keep-all"),
    on_request=("app-thrifty", "adwin", "joachims", "uncertain"),
    options=_DAILY_OPTIONS,
    measures=("top_liked", "top_interests", "liked_hidden", "others_hidden", "r_precision"),
    curves=("top_liked", "top_interests", "liked_hidden", "others_hidden"),
    step="Day",
    trials=8,
)
CHANGES = ProtocolSpec(
    "changes",
    methods=("app", "app-thrifty", "keep-all"),
    on_request=("adwin", "joachims", "random", "uncertain"),
    options=_DAILY_OPTIONS,
    measures=("r_precision", "stayed_recall", "class_accuracy", "top_liked", "notices"),
    curves=("r_precision", "stayed_recall", "top_liked", "window"),
    step="Day",
    trials=2,
)
LIBRARIES = ProtocolSpec(
    "libraries",
    methods=("app", "keep-all"),
    on_request=(),
    options=("part",),
    measures=("after_5", "after_20"),
    curves=("r_precision", "top_liked"),
    step="Likes",
    steps=(1, 2, 5, 10, 20),
    unit="people",
)
SCREENING = ProtocolSpec(
    "screening",
    methods=("app", "keep-all"),
    on_request=("adwin", "joachims"),
    options=("part", "wrong"),
    measures=("found_10", "found_25", "notices"),
    curves=("found", "window"),
    step="Percent read",
    steps=tuple(range(1, 26)),
    trials=2,
    unit="reviews",
)
HISTORY = ProtocolSpec(
    "history",
    methods=("live", "app", "all", "keep-all", "joachims"),
    on_request=("adwin", "none", "random", "uncertain"),
    options=("wrong",),
    measures=("class_accuracy", "r_precision", "rated_class_accuracy", "rated_r_precision"),
    curves=("class_accuracy", "r_precision"),
    step="Round",
    unit="fifths of the ratings",
    tuned_as="changes",
)
