"""The trained SVMs. A vote is a sum, so each word's share of it can be shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn.features import TERMS, Features
from newsfilter_app.learn.kernel import Landmarks
from newsfilter_app.learn.space import Floats, Space, Vectors


@dataclass(frozen=True, eq=False)
class Model:
    """Every array has a row for each SVM."""

    space: Space
    landmarks: Landmarks
    terms: Floats  # a column for each term, its IDF included
    meaning: Floats  # a column for each landmark
    bias: Floats
    cut: Floats  # the vote at which an item starts to count as wanted

    @classmethod
    def join(cls, models: Sequence[Self]) -> Self:
        parts = zip(*((m.terms, m.meaning, m.bias, m.cut) for m in models), strict=True)
        return cls(models[0].space, models[0].landmarks, *map(np.concatenate, parts))

    def votes(self, items: Features | Vectors) -> Floats:
        """A row for each item: how far it lies on the wanted side of each hyperplane."""
        vectors = items if isinstance(items, Vectors) else Vectors(items, self.space)
        by_words = np.array([vectors.dot_words(terms) for terms in self.terms]).T
        by_meaning = self.landmarks.weigh(vectors, self.meaning)
        return np.asarray(by_words + by_meaning + self.bias, np.float32)

    def with_scores(self, votes: Floats, weights: Floats) -> Floats:
        """The votes, and in a last column their weighted score. Above zero is wanted."""
        return np.column_stack([votes, (votes - self.cut) @ weights])

    def arrays(self) -> list[NDArray[Any]]:
        """All but the space, which is quick to measure again."""
        landmarks = (
            self.landmarks.embeddings,
            self.landmarks.usual,
            np.array(self.landmarks.squared),
        )
        return [*landmarks, *without_zeros(self.terms), self.meaning, self.bias, self.cut]

    @classmethod
    def from_arrays(cls, arrays: Sequence[NDArray[Any]], space: Space) -> Self:
        embeddings, usual, squared, used, terms, *rest = arrays
        return cls(
            space, Landmarks(embeddings, usual, float(squared)), with_zeros(used, terms), *rest
        )


def without_zeros(terms: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The columns in use, and their weights."""
    used = np.flatnonzero(terms.any(axis=0))
    return used, terms[:, used]


def with_zeros(used: NDArray[np.intp], weights: Floats) -> Floats:
    terms = np.zeros((len(weights), TERMS), np.float32)
    terms[:, used] = weights
    return terms
