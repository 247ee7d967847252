"""Items as vectors that can be weighed and compared: by their words, and by their embeddings."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, issparse

from newsfilter_app.learn.features import DIMENSIONS, TERMS, Features

Floats: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.intp]
Directions: TypeAlias = Any  # a row for each item: dense with embeddings, and sparse without

_CENTRE_PRIOR = 3  # items; with fewer, their mean says more about them than about texts at large
_COMPARED = 300  # items
_USUAL_LIKENESS = 0.075  # its mean size between any two items, at a contrast of 1
_BY_WORDS = 0.4
_MOST_CONTRAST = 2.1  # more only means that there are few subjects
_WORDS_STRETCH = 1.7  # like texts are less close by their words than by their embeddings


@dataclass(frozen=True, eq=False)
class Space:
    """What is usual among the user's items. Only what sets an item apart from that counts."""

    idf: Floats
    usual_words: Floats  # a weight for each term, at unit length
    centre: Floats | None  # the usual embedding, or None if words are all that there is

    @classmethod
    def of(cls, sample: Features) -> Self:
        # Smoothed, so that a word met once counts for no more than any other rare one.
        frequencies = np.bincount(sample.counts.indices, minlength=TERMS)
        smoothing = max(1.0, len(sample) / 200)
        by_frequency = np.log((len(sample) + smoothing) / (np.arange(len(sample) + 1) + smoothing))
        total = sample.embeddings.sum(axis=0, dtype=np.float32)
        centre = total / (len(sample.encoded) + _CENTRE_PRIOR) if len(sample.encoded) else None
        idf = by_frequency.astype(np.float32).take(frequencies)
        usual = Vectors(sample, cls(idf, idf, None)).words.sum(axis=0)
        return cls(idf, usual / max(np.linalg.norm(usual), 1e-6), centre)


class Vectors:
    """TF-IDF at unit length, and the centred embedding at unit length."""

    def __init__(self, items: Features, space: Space) -> None:
        self.items, self.space = items, space
        self._counts = _with_data(items.counts, items.counts.data.astype(np.float32))
        squares = _with_data(self._counts, np.square(self._counts.data)) @ np.square(space.idf)
        self.lengths: Floats = np.sqrt(squares).clip(min=1e-6)
        self.encoded = items.encoded[: 0 if space.centre is None else None]
        centre = 0 if space.centre is None else space.centre
        self.of_encoded: Floats = items.embeddings[self.encoded].astype(np.float32) - centre
        self.of_encoded /= np.linalg.norm(self.of_encoded, axis=1, keepdims=True).clip(min=1e-6)

    def dot_words(self, terms: Floats) -> Floats:
        """`terms` has a weight for each term, its IDF included."""
        return np.asarray(self._counts @ terms / self.lengths)

    @cached_property
    def words(self) -> csr_array:
        counts = self._counts
        lengths = np.repeat(self.lengths, np.diff(counts.indptr))
        return _with_data(counts, self.space.idf.take(counts.indices) * counts.data / lengths)

    @cached_property
    def embeddings(self) -> Floats:
        if len(self.encoded) == len(self.items):
            return self.of_encoded
        embeddings = np.zeros((len(self.items), DIMENSIONS), np.float32)
        embeddings[self.encoded] = self.of_encoded
        return embeddings

    @cached_property
    def directions(self) -> Directions:
        if self.space.centre is not None:
            return self.embeddings
        # Centring would fill the matrix, so a last column says how usual the item's words are.
        usual = csr_array((self.words @ self.space.usual_words)[:, None])
        return hstack([self.words, usual], format="csr") * _WORDS_STRETCH

    @cached_property
    def contrast(self) -> float:
        """Scales a limit on likeness. It is low for words, and grows as embeddings are blended."""
        if self.space.centre is None:
            return _BY_WORDS
        some = self.embeddings[self.encoded][:: 1 + len(self.encoded) // _COMPARED]
        pairs = np.abs(likeness(some, some)[np.triu_indices(len(some), 1)])
        return min(float(pairs.mean()) / _USUAL_LIKENESS, _MOST_CONTRAST) if pairs.any() else 1


def likeness(some: Directions, others: Directions) -> Floats:
    """About 0 for unrelated items, and up to 1 for the same text twice."""
    if not issparse(some):
        return np.asarray(some @ others.T)
    usual = some[:, [-1]].toarray() @ others[:, [-1]].toarray().T
    return np.asarray(((some @ others.T).toarray() - 2 * usual).clip(max=1), np.float32)


def group_means(directions: Directions, groups: list[Rows]) -> Directions:
    """An item's likeness to one of these is its mean likeness to the members of that group."""
    sizes = np.array(list(map(len, groups)), np.intp)
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    members = np.concatenate([sizes[:0], *groups])
    return (
        csr_array((shares, members, np.r_[0, sizes.cumsum()]), (len(groups), directions.shape[0]))
        @ directions
    )


def clusters(directions: Directions, least_likeness: float) -> list[Rows]:
    """Groups are joined while the mean likeness of their members is that high. Largest first."""
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import

    if (count := directions.shape[0]) < 2:
        return [np.arange(count)] * count
    distances = (1 - likeness(directions, directions)).clip(min=0)[np.triu_indices(count, 1)]
    labels = fcluster(linkage(distances, "average"), 1 - least_likeness, "distance")
    return sorted((np.flatnonzero(labels == each) for each in np.unique(labels)), key=len)[::-1]


def _with_data(matrix: csr_array, data: Floats) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
