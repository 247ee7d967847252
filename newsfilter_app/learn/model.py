"""The trained SVMs. They are linear, so every word has a weight that can be shown."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsfilter_app.learn.features import TERMS, Features

Floats = NDArray[np.float32]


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

    def votes(self, items: Features) -> Floats:
        """A row for each item: how far it lies on the wanted side of each hyperplane."""
        counts = _with_data(items.counts, items.counts.data.astype(np.float32))
        by_words = np.array([counts @ terms for terms in self.terms]) / lengths(counts, self.idf)
        by_embedding = items.embeddings.astype(np.float32) @ self.embedding.T
        return np.asarray(by_words.T + by_embedding + self.bias, np.float32)

    def with_scores(self, votes: Floats, weights: Floats) -> Floats:
        """The votes, and in a last column their weighted score. Above zero is wanted."""
        return np.column_stack([votes, (votes - self.cut) @ weights])

    def packed(self) -> bytes:
        """All but the IDF, which is quick to count again."""
        file, used = io.BytesIO(), np.flatnonzero(self.terms.any(axis=0))
        for array in (used, self.terms[:, used], self.embedding, self.bias, self.cut):
            np.save(file, array)
        return file.getvalue()

    @classmethod
    def unpack(cls, packed: bytes, idf: Floats) -> Self:
        file = io.BytesIO(packed)
        used, weights, embedding, bias, cut = (np.load(file) for _ in range(5))
        terms = np.zeros((len(weights), TERMS), np.float32)
        terms[:, used] = weights
        return cls(idf, terms, embedding, bias, cut)


def lengths(counts: csr_array, idf: Floats) -> Floats:
    """The length of each row's TF-IDF vector."""
    squares = _with_data(counts, np.square(counts.data, dtype=np.float32)) @ np.square(idf)
    return np.asarray(np.sqrt(squares).clip(min=1e-6), np.float32)


def _with_data(matrix: csr_array, data: Floats) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
