"""The self-sizing window of Klinkenberg and Renz (1998), for the app and for their experiment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, slots=True)
class Indicator:
    hits: int
    cases: int

    @property
    def value(self) -> float:
        return self.hits / self.cases if self.cases else 0.0


@dataclass(frozen=True, slots=True)
class BatchScore:
    """How a classifier did on a batch that it had not yet learned from."""

    accuracy: Indicator
    recall: Indicator
    precision: Indicator

    @classmethod
    def of(cls, predicted: ArrayLike, relevant: ArrayLike) -> Self:
        said, truth = np.asarray(predicted, dtype=bool), np.asarray(relevant, dtype=bool)
        found = int(np.count_nonzero(said & truth))
        return cls(
            accuracy=Indicator(int(np.count_nonzero(said == truth)), len(truth)),
            recall=Indicator(found, int(np.count_nonzero(truth))),
            precision=Indicator(found, int(np.count_nonzero(said))),
        )


class Spread(StrEnum):
    """What "standard error" is taken to mean."""

    STANDARD_ERROR = "standard-error"  # s / √M, over the previous M batches
    DEVIATION = "deviation"  # s itself
    BINOMIAL = "binomial"  # √(p(1 - p) / n), which allows for a batch of few labels


class Trend(StrEnum):
    """From mildest to gravest."""

    STABLE = "stable"
    DRIFT = "drift"
    SHIFT = "shift"


@dataclass(frozen=True)
class WindowRule:
    """The defaults are the paper's. `outcomes` are those of every scored batch, newest last."""

    alpha: float = 5.0  # an indicator this many standard errors under its mean is low
    beta: float = 0.5  # one that is also under this share of its previous value marks a shift
    gamma: float = 0.5  # the share of the window that a drift removes
    spread: Spread = Spread.STANDARD_ERROR
    history: int = 10  # M, the batches that an indicator's mean is taken over
    warm_up: int = 5  # M0, the first batches, which are never judged
    warm_up_batches: int = 3  # how far the window grows during them

    def trend(self, outcomes: Sequence[BatchScore]) -> Trend:
        """Judge the newest batch. The very first batch has no outcome, and counts toward M0."""
        if len(outcomes) < self.warm_up:
            return Trend.STABLE
        recent = outcomes[-self.history - 1 :]
        trends = {
            self._trend_of([outcome.accuracy for outcome in recent]),
            self._trend_of([outcome.recall for outcome in recent]),
            self._trend_of([outcome.precision for outcome in recent]),
        }
        return max(trends, key=list(Trend).index)

    def resize(self, size: int, batch_size: int, outcomes: Sequence[BatchScore]) -> int:
        """How many of the newest documents to train on, now that another batch is labelled."""
        if len(outcomes) < self.warm_up:
            return min(size + batch_size, self.warm_up_batches * batch_size)
        match self.trend(outcomes):
            case Trend.SHIFT:
                return batch_size
            case Trend.DRIFT:
                return max(batch_size, round((1 - self.gamma) * size))
            case Trend.STABLE:
                return size + batch_size

    def _trend_of(self, series: Sequence[Indicator]) -> Trend:
        *earlier, newest = series
        if self.spread is Spread.BINOMIAL:
            # Among few labels a class can be absent, which says nothing about the classifier.
            earlier = [indicator for indicator in earlier if indicator.cases]
            if not newest.cases:
                return Trend.STABLE
        if len(earlier) < 2:
            return Trend.STABLE
        values = [indicator.value for indicator in earlier]
        mean = math.fsum(values) / len(values)
        margin = self.alpha * self._standard_error(values, mean, newest.cases)
        if newest.value >= mean - margin or math.isclose(newest.value, mean):
            return Trend.STABLE
        return Trend.SHIFT if newest.value < self.beta * values[-1] else Trend.DRIFT

    def _standard_error(self, values: Sequence[float], mean: float, cases: int) -> float:
        if self.spread is Spread.BINOMIAL:
            chance = min(max(mean, 0.1), 0.9)
            return math.sqrt(chance * (1 - chance) / cases)
        deviation = math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1))
        return deviation if self.spread is Spread.DEVIATION else deviation / math.sqrt(len(values))
