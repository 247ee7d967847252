"""Lets a linear SVM like several subjects without liking all that lies between them.

An item's meaning is told by how close it is to each of a few hundred landmarks, most of them rated
items. Squaring the likeness makes close ones count and the rest fade. This is Nyström's
approximation of a quadratic kernel.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from newsfilter_app.learn.features import DIMENSIONS
from newsfilter_app.learn.space import Floats, Vectors

_SQUARED = 0.8  # the share of the kernel; the rest is plain likeness
_JITTER = 0.01  # or two copies of a text would make the landmarks' matrix singular


@dataclass(frozen=True, eq=False)
class Landmarks:
    embeddings: Floats
    usual: Floats  # the mean closeness of items to each, so that a usual item gains nothing
    squared: float = _SQUARED

    @classmethod
    def among(cls, embeddings: Floats, usual_items: Floats, squares: bool) -> Self:
        total = _kernel(usual_items, embeddings, squared := _SQUARED * squares).sum(axis=0)
        return cls(embeddings, total / max(len(usual_items), 1), squared)

    def weigh(self, items: Vectors, weights: Floats) -> Floats:
        """A column for each row of `weights`. An item with no embedding counts as a usual one."""
        sums = np.zeros((len(items.items), len(weights)), np.float32)
        closeness = _kernel(items.of_encoded, self.embeddings, self.squared)
        sums[items.encoded] = (closeness - self.usual) @ weights.T
        return sums

    @cached_property
    def axes(self) -> Floats:
        """Weighed by these, items get coordinates whose products are about their kernel."""
        among_themselves = _kernel(self.embeddings, self.embeddings, self.squared)
        among_themselves[np.diag_indices_from(among_themselves)] += _JITTER
        return np.asarray(np.linalg.inv(np.linalg.cholesky(among_themselves)), np.float32)


NO_LANDMARKS = Landmarks(np.zeros((0, DIMENSIONS), np.float32), np.zeros(0, np.float32))


def _kernel(embeddings: Floats, landmarks: Floats, squared: float) -> Floats:
    alike = embeddings @ landmarks.T
    return np.asarray(alike * (1 - squared + squared * alike))
