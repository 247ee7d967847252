"""Tells what the user has turned down from what they have merely never rated.

The SVM scores both low. So an item is hidden only if it also resembles a group of disliked items.
"""

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn.order import spread_of
from newsfilter_app.learn.selection import Selection
from newsfilter_app.learn.space import Floats, Rows, Vectors, clusters, group_means, likeness

_FEWEST_THUMBS = 10  # before anything is hidden that was not typed as a dislike
_PASSES_FOR_A_THUMB = 3
_NEWEST = 400  # dislikes
_SMALLEST_GROUP, _MOST_GROUPS = 3, 30
_ALIKE = 0.1  # the mean likeness within a group
_CLEARLY_ALIKE = 0.12  # an item's mean likeness to a group
_DEPTH = 1.2  # standard deviations of the score, below zero
_USUAL_WORDS = 0.6  # an item's words must be at least this usual in the dislikes, against all items
_SOME_WORDS = 0.001


class Dislikes:
    def __init__(self, examples: Selection, sample: Vectors) -> None:
        rows, self._contrast = _turned_down(examples), sample.contrast
        found = clusters(examples.vectors.directions[rows], self._contrast * _ALIKE)[:_MOST_GROUPS]
        groups = [rows[each] for each in found if len(each) >= _SMALLEST_GROUP]
        self._means = group_means(examples.vectors.directions, groups)
        if groups:
            words = examples.vectors.words[np.concatenate(groups)].mean(axis=0)
            self._terms = (words - _USUAL_WORDS * sample.words.mean(axis=0)) * sample.space.idf

    def resemblance(self, items: Vectors) -> Floats:
        """Each item's mean likeness to the group that it is most like, or 0 if there is none."""
        if not self._means.shape[0]:
            return np.zeros(len(items.items), np.float32)
        # To an English encoder, all other languages look alike. Their words tell them apart.
        shares_words = items.dot_words(self._terms) > _SOME_WORDS
        nearest = likeness(items.directions, self._means).max(axis=1)
        return np.asarray(shares_words * nearest / self._contrast, np.float32)


def surely_disliked(scores: Floats, resemblance: Floats) -> NDArray[np.bool_]:
    """The closer an item is to what was disliked, the less far below zero it has to score."""
    is_low = scores * resemblance / _CLEARLY_ALIKE < -_DEPTH * spread_of(scores)
    return np.asarray(is_low & (resemblance > _CLEARLY_ALIKE))


def _turned_down(examples: Selection) -> Rows:
    rows = examples.current()
    is_thumb, is_typed = rows < len(examples.thumbs), examples.phrase_ids[rows] > 0
    disliked, thumbs = ~examples.liked[rows], np.count_nonzero(is_thumb)
    if thumbs < _FEWEST_THUMBS:
        return np.asarray(rows[disliked & is_typed])
    # People pass over much that they like, so passes may add to thumbs but never stand for them.
    passes = rows[disliked & ~is_thumb & ~is_typed][-_PASSES_FOR_A_THUMB * thumbs :]
    return np.concatenate([passes, rows[disliked & (is_thumb | is_typed)]])[-_NEWEST:]
