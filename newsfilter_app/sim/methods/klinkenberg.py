"""Klinkenberg and Renz (1998): every label is known, and the question is how many to remember."""

import numpy as np
from scipy.sparse import vstack

from newsfilter_app.learn.window_rule import BatchScore, WindowRule
from newsfilter_app.sim.learners.statistical import Classifier
from newsfilter_app.sim.learners.training import train
from newsfilter_app.sim.methods.interface import Batch, Oracle
from newsfilter_app.sim.metrics import Labels, Scores

_BATCHES_KEPT = {"none": 1, "fixed": 3}


class WindowedLearner:
    """A learner that is trained afresh, after each batch, on the newest documents.

    Runs of one learner on one stream often reach the same window. They may share `trained`.
    """

    def __init__(
        self,
        learner: str,
        strategy: str,
        rule: WindowRule,
        trained: dict[tuple[int, int], Classifier] | None = None,
    ) -> None:
        self._learner, self._strategy, self._rule = learner, strategy, rule
        self._trained = {} if trained is None else trained
        self._outcomes: list[BatchScore] = []
        self.window = 0

    def start(self, batch: Batch, labels: Labels) -> None:
        self._counts, self._labels, self.window = batch.counts, labels, len(batch)

    def score(self, batch: Batch) -> Scores:
        span = start, _ = len(self._labels) - self.window, len(self._labels)
        if span not in self._trained:
            self._trained[span] = train(self._learner, self._counts[start:], self._labels[start:])
        self._batch, self._scores = batch, self._trained[span](batch.counts)
        return self._scores

    def learn(self, oracle: Oracle) -> None:
        labels = oracle.ask(np.arange(len(self._batch)))
        self._counts = vstack([self._counts, self._batch.counts], format="csr")
        self._labels = np.concatenate([self._labels, labels])
        self._outcomes.append(BatchScore.of(self._scores > 0, labels))
        if self._strategy == "full":
            self.window = len(self._labels)
        elif self._strategy == "adaptive":
            self.window = self._rule.resize(self.window, len(labels), self._outcomes)
        else:
            self.window = min(_BATCHES_KEPT[self._strategy] * len(labels), len(self._labels))
