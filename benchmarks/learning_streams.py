"""The streams that the learning benchmarks replay, and the running of one method on one."""

from dataclasses import dataclass
from functools import cache, lru_cache

from benchmarks.corpora import SCENARIOS_2010, corpus_named
from newsfilter_app.learn.options import DEFAULT, LearnerOptions
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.methods.app_learner import AppLearner
from newsfilter_app.sim.metrics import mean_measures
from newsfilter_app.sim.protocols.replay import replay
from newsfilter_app.sim.protocols.streams import Stream, build_stream
from newsfilter_app.sim.scenario_files import load_scenario
from newsfilter_app.sim.scenarios import Phase, Scenario


def phases(corpus: str, *interests: str, first_change: float | None = None) -> Scenario:
    """Equal phases, each liking the topics that one of `interests` names."""
    starts = [n / len(interests) for n in range(len(interests))]
    if first_change:
        starts[1] = first_change
    liked = [tuple(interest.split()) for interest in interests]
    name = " > ".join(dict.fromkeys(interests))
    return Scenario(name, corpus, tuple(map(Phase, liked, starts)))


SEVEN = list(map(load_scenario, SCENARIOS_2010))

# Pairs of interests, the old and the new. No setting was chosen by its results on KEPT_ASIDE.
TUNED_ON = [
    ("reuters", "acq", "earn"),
    ("reuters", "earn", "crude trade"),
    ("reuters", "crude acq", "grain trade"),
    ("newsgroups", "alt.atheism soc.religion.christian talk.religion.misc", "comp.*"),
    ("newsgroups", "sci.space rec.sport.hockey", "sci.med rec.autos"),
    ("newsgroups", "comp.*", "sci.space"),
]
KEPT_ASIDE = [
    ("reuters", "money-fx interest", "ship sugar coffee"),
    ("reuters", "grain", "money-fx interest"),
    ("newsgroups", "sci.crypt", "rec.sport.baseball"),
    ("newsgroups", "talk.politics.*", "misc.forsale rec.motorcycles"),
    ("newsgroups", "rec.motorcycles sci.electronics", "talk.politics.mideast talk.politics.guns"),
]

# Phases of about 20 batches, and of 100 or more.
SHORT_PHASES = [
    phases("reuters", *["acq", "earn", "crude trade grain"] * 3, "acq"),
    phases("newsgroups", *["comp.*", "rec.*", "talk.politics.*", "sci.*"] * 2, "comp.*", "rec.*"),
]
LONG_PHASES = [
    phases("reuters", "crude acq", "grain trade"),
    phases("newsgroups", "sci.space rec.sport.hockey", "sci.med rec.autos"),
]


@cache
def _with_features(name: str) -> Corpus:
    return corpus_named(name).with_features()


@lru_cache(maxsize=30)
def stream_of(scenario: Scenario, seed: int) -> Stream:
    return build_stream(_with_features(scenario.corpus), scenario, seed)


@dataclass(frozen=True)
class Setup:
    """The conditions that the app's learner works under."""

    labels: int = 15
    wrong_share: float = 0.0
    options: LearnerOptions = DEFAULT


@dataclass(frozen=True)
class Result:
    class_accuracy: float
    r_precision: float
    rounds: int
    notices: tuple[int, ...]  # the batch whose ratings brought each one
    changes: tuple[int, ...]  # the batch in which each true change began


def run(setup: Setup, scenario: Scenario, seed: int) -> Result:
    stream, method = stream_of(scenario, seed), AppLearner(seed, setup.options)
    outcomes, notices = [], []
    for outcome in replay(stream, method, setup.labels, wrong_share=setup.wrong_share, seed=seed):
        outcomes.append(outcome)
        notices += [len(outcomes)] * (method.notices - len(notices))
    means = mean_measures(outcome.measures for outcome in outcomes)
    return Result(
        means["class_accuracy"],
        means["r_precision"],
        len(outcomes),
        tuple(notices),
        tuple(first for first, _ in stream.changes),
    )
