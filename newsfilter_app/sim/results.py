"""What came of an experiment. Imports no learner, so the window may use it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import isnan, nan
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias

from newsfilter_app.sim.experiment import Experiment, Setup
from newsfilter_app.sim.metrics import Measures, mean_measures

# The first and last batch of each change of interest. They are equal for a sudden one.
Changes: TypeAlias = tuple[tuple[int, int], ...]


class Outcome(NamedTuple):
    """What happened in one batch."""

    measures: Measures
    window: float  # of the classifier that scored it
    labels_used: float


@dataclass(frozen=True)
class Trial:
    """One method's way through one stream, or through one person's judgements."""

    outcomes: tuple[Outcome, ...]
    measures: Measures
    number: int = 0
    person: str = ""
    # Independent parts that intervals are taken over, if there are no other trials to compare.
    parts: Mapping[str, Measures] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    setup: Setup
    trials: tuple[Trial, ...]
    case: str = ""
    changes: Changes = ()

    @cached_property
    def measures(self) -> Measures:
        return mean_measures(trial.measures for trial in self.trials)

    @cached_property
    def samples(self) -> dict[str, Measures]:
        """Figures that are independent of each other. Repeats on one person are not."""
        repeats = defaultdict(list)
        for trial in self.trials:
            whole = {trial.person or str(trial.number): trial.measures}
            for key, measures in (trial.parts or whole).items():
                repeats[key].append(measures)
        return {key: mean_measures(its) for key, its in repeats.items()}

    @cached_property
    def spread(self) -> Measures:
        """The standard deviation over trials; NaN for one trial."""
        columns = {
            name: [value for trial in self.trials if not isnan(value := trial.measures[name])]
            for name in self.measures
        }
        return {name: stdev(its) if len(its) > 1 else nan for name, its in columns.items()}

    @property
    def labels_used(self) -> float:
        """In one trial, without the first training set."""
        return fmean(sum(each.labels_used for each in trial.outcomes) for trial in self.trials)

    @cached_property
    def batches(self) -> list[Outcome]:
        """Each batch's mean over the trials."""
        by_batch = zip(*(trial.outcomes for trial in self.trials), strict=True)
        return [
            Outcome(mean_measures(measures), fmean(windows), fmean(labels))
            for measures, windows, labels in (zip(*same, strict=True) for same in by_batch)
        ]


class TopicCount(NamedTuple):
    """How many documents a TREC topic has."""

    topic: str
    judged: int  # relevant, by the qrels
    found: int  # of those, on the discs
    shared: int  # of those, with another of the topics
    used: int
    wanted: int  # by the scenario

    @property
    def is_off(self) -> bool:
        return self.used < 0.95 * self.wanted


@dataclass(frozen=True)
class Results:
    experiment: Experiment
    setting: str  # what one trial was like, in words
    runs: tuple[Run, ...]
    topic_counts: tuple[TopicCount, ...] = ()
    corpus_notes: tuple[str, ...] = ()

    @property
    def changes(self) -> Changes:
        return tuple(sorted({change for run in self.runs for change in run.changes}))


@dataclass(frozen=True)
class Progress:
    activity: str
    done: int = 0
    total: int = 0  # 0 if unknown
    results: Results | None = None  # so far
