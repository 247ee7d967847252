"""Tells what the user has turned down from what they have merely never rated.

The SVM scores both low. So an item is hidden only if it also resembles a group of disliked items.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn.embedding import DIMENSIONS
from newsfilter_app.learn.features import EMBEDDING_SCALE, TERMS, Features
from newsfilter_app.learn.model import Floats, Vectors, lengths, with_zeros, without_zeros

FEWEST_RATINGS = 10  # before any item is hidden
NEWEST_DISLIKES = 400

_SMALLEST_GROUP, _USUAL_GROUP, _MOST_GROUPS = 3, 8, 24
_ALIKE = 0.04  # the cosine from which two items have something in common
_CLEARLY_ALIKE, _VERY_ALIKE = 0.08, 0.14
_SURE = 0.014  # resemblance times the depth of the score; either can make up for the other a little
_WORST_SHARE = 0.15  # of all items, which is left out of "the usual item"
_USUAL_WORDS = 0.6  # an item's words must be at least this usual in the dislikes, against all items
_SOME_WORDS = 0.001


@dataclass(frozen=True, eq=False)
class Dislikes:
    usual: Floats  # the embedding of the usual item, from which all directions are taken
    groups: Floats  # the mean direction of each group of disliked items
    terms: Floats  # one row, positive for the words of disliked items

    @classmethod
    def fit(cls, disliked: Features, sample: Features, sample_scores: Floats, idf: Floats) -> Self:
        # If one disliked subject filled the feeds, the mean of everything would be that subject.
        is_usual = sample_scores >= np.quantile(sample_scores, _WORST_SHARE)
        usual = sample.embeddings[is_usual].mean(axis=0, dtype=np.float32)
        directions = disliked.embeddings - usual
        directions /= np.linalg.norm(directions, axis=1, keepdims=True).clip(min=1e-6)
        has_company = (directions @ directions.T > _ALIKE).sum(axis=1) >= _SMALLEST_GROUP
        if np.count_nonzero(has_company) < _SMALLEST_GROUP:
            return cls(
                usual, np.zeros((0, DIMENSIONS), np.float32), np.zeros((1, TERMS), np.float32)
            )
        words = _mean_words(disliked[np.flatnonzero(has_company)], idf)
        terms = (words - _USUAL_WORDS * _mean_words(sample, idf)) * idf
        return cls(usual, _groups(directions[has_company]), terms[None].astype(np.float32))

    def resemblance(self, items: Vectors) -> Floats:
        """Each item's mean cosine to the group that it is most like, or 0 if there is none."""
        if not len(self.groups):
            return np.zeros(len(items.embeddings), np.float32)
        products = np.vstack([self.groups, self.usual]) @ items.embeddings.T
        nearest = (products[:-1] - (self.groups @ self.usual)[:, None]).max(axis=0)
        squares = EMBEDDING_SCALE**2 - 2 * products[-1] + self.usual @ self.usual
        # To an English embedding, all other languages look alike. Their words tell them apart.
        shares_words = items.dot(self.terms[0]) > _SOME_WORDS
        return np.asarray(shares_words * nearest / np.sqrt(squares.clip(min=1)), np.float32)

    def arrays(self) -> list[NDArray[Any]]:
        return [self.usual, self.groups, *without_zeros(self.terms)]

    @classmethod
    def from_arrays(cls, arrays: Sequence[NDArray[Any]]) -> Self:
        return cls(arrays[0], arrays[1], with_zeros(*arrays[2:]))


def surely_disliked(scores: Floats, resemblance: Floats) -> NDArray[np.bool_]:
    certainty = resemblance.clip(max=_VERY_ALIKE) * -scores
    return np.asarray((resemblance > _CLEARLY_ALIKE) & (certainty > _SURE))


def _groups(directions: Floats) -> Floats:
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import, and only for training

    count = min(_MOST_GROUPS, max(1, len(directions) // _USUAL_GROUP))
    labels = fcluster(linkage(directions, "ward"), count, "maxclust")
    large = np.flatnonzero(np.bincount(labels) >= _SMALLEST_GROUP)
    return np.array([directions[labels == label].mean(axis=0) for label in large], np.float32)


def _mean_words(items: Features, idf: Floats) -> Floats:
    return np.asarray((1 / lengths(items.counts, idf)) @ items.counts * idf / len(items))
