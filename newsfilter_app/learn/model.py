"""The trained SVMs. They are linear, so every word has a weight that can be shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsfilter_app.learn.features import TERMS, Features

Floats = NDArray[np.float32]


class Vectors:
    """Items as a model sees them: TF-IDF at unit length, and the embedding."""

    def __init__(self, items: Features, idf: Floats) -> None:
        self._counts = _with_data(items.counts, items.counts.data.astype(np.float32))
        self._lengths = lengths(self._counts, idf)
        self.embeddings = items.embeddings.astype(np.float32)

    def dot(self, terms: Floats) -> Floats:
        """`terms` has a weight for each term, its IDF included."""
        return np.asarray(self._counts @ terms / self._lengths)


@dataclass(frozen=True, eq=False)
class Model:
    """Every array but `idf` has a row for each SVM."""

    idf: Floats
    terms: Floats  # a column for each term, its IDF included
    embedding: Floats  # a column for each dimension
    bias: Floats
    cut: Floats  # the vote at which an item starts to count as wanted

    @classmethod
    def join(cls, models: Sequence[Self]) -> Self:
        parts = zip(*((m.terms, m.embedding, m.bias, m.cut) for m in models), strict=True)
        return cls(models[0].idf, *map(np.concatenate, parts))

    def votes(self, items: Features | Vectors) -> Floats:
        """A row for each item: how far it lies on the wanted side of each hyperplane."""
        vectors = items if isinstance(items, Vectors) else Vectors(items, self.idf)
        by_words = np.array([vectors.dot(terms) for terms in self.terms]).T
        return np.asarray(by_words + vectors.embeddings @ self.embedding.T + self.bias, np.float32)

    def with_scores(self, votes: Floats, weights: Floats) -> Floats:
        """The votes, and in a last column their weighted score. Above zero is wanted."""
        return np.column_stack([votes, (votes - self.cut) @ weights])

    def arrays(self) -> list[NDArray[Any]]:
        """All but the IDF, which is quick to count again."""
        return [*without_zeros(self.terms), self.embedding, self.bias, self.cut]

    @classmethod
    def from_arrays(cls, arrays: Sequence[NDArray[Any]], idf: Floats) -> Self:
        return cls(idf, with_zeros(*arrays[:2]), *arrays[2:])


def without_zeros(terms: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The columns in use, and their weights."""
    used = np.flatnonzero(terms.any(axis=0))
    return used, terms[:, used]


def with_zeros(used: NDArray[np.intp], weights: Floats) -> Floats:
    terms = np.zeros((len(weights), TERMS), np.float32)
    terms[:, used] = weights
    return terms


def lengths(counts: csr_array, idf: Floats) -> Floats:
    """The length of each row's TF-IDF vector."""
    squares = _with_data(counts, np.square(counts.data, dtype=np.float32)) @ np.square(idf)
    return np.asarray(np.sqrt(squares).clip(min=1e-6), np.float32)


def _with_data(matrix: csr_array, data: Floats) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
