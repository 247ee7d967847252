"""Lindstrom, Delany and Mac Namee (2010): a balanced window, renewed with a few labels a batch."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack
from sklearn.svm import LinearSVC

from newsfilter_app.sim.methods.interface import Batch, Oracle
from newsfilter_app.sim.methods.vocabulary import Vocabulary, sublinear
from newsfilter_app.sim.metrics import Labels, Scores
from newsfilter_app.sim.words import unit_vectors

_MIN_DOCUMENTS_PER_WORD = 3

# Orders a batch's rows by how much their labels are wanted.
Sampling: TypeAlias = Callable[[Scores], NDArray[np.intp]]


def nearest_the_hyperplane(scores: Scores) -> NDArray[np.intp]:
    return np.argsort(np.abs(scores), kind="stable")


def at_random(seed: int) -> Sampling:
    generator = np.random.default_rng([seed, 2])
    return lambda scores: generator.permutation(len(scores))


class BalancedWindow:
    """The paper's method. A budget of a whole batch makes it `all`.

    It keeps `capacity` documents of each class, or else as many as it started with.
    """

    def __init__(self, sampling: Sampling = nearest_the_hyperplane, capacity: int = 0) -> None:
        self._sampling, self._capacity = sampling, capacity
        self._vocabulary = Vocabulary(_MIN_DOCUMENTS_PER_WORD)

    @property
    def window(self) -> int:
        return len(self._labels)

    def start(self, batch: Batch, labels: Labels) -> None:
        self._examples, self._labels = sublinear(batch.counts), labels
        self._places = {c: self._capacity or int(np.sum(labels == c)) for c in (False, True)}
        self._vocabulary.add(batch)
        self._train()

    def score(self, batch: Batch) -> Scores:
        self._vocabulary.add(batch)
        self._batch = sublinear(batch.counts)
        scores: Scores = unit_vectors(self._batch, self._idf) @ self._weights + self._bias
        self._scores = scores
        return scores

    def learn(self, oracle: Oracle) -> None:
        if not len(rows := np.sort(oracle.with_first_of(self._sampling(self._scores)))):
            return
        labels = np.concatenate([self._labels, oracle.ask(rows)])
        # Each new example replaces the oldest of its own class.
        newest = [np.flatnonzero(labels == c)[-places:] for c, places in self._places.items()]
        kept = np.sort(np.concatenate(newest))
        self._examples = vstack([self._examples, self._batch[rows]], format="csr")[kept]
        self._labels = labels[kept]
        self._train()

    def _train(self) -> None:
        self._idf = self._vocabulary.weights()
        self._weights, self._bias = np.zeros_like(self._idf), 0.0
        if self._labels.any() and not self._labels.all():
            svm = LinearSVC(C=1, dual=True, random_state=0)
            svm.fit(unit_vectors(self._examples, self._idf), self._labels)
            self._weights, self._bias = svm.coef_[0], svm.intercept_[0]


class FirstClassifier(BalancedWindow):
    """The paper's `none`."""

    def learn(self, oracle: Oracle) -> None:
        """It never does."""
