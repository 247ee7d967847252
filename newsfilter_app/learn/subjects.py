"""Sorts what the user likes into subjects. One that is typed, or liked enough, is an interest."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn.selection import Selection
from newsfilter_app.learn.space import Directions, Rows, Vectors, clusters, group_means, likeness

NO_SUBJECT = -1

_NEWEST = 500  # likes
_MOST_SUBJECTS = 40
_STRAY = 0.03  # of the likes
_TYPICAL = 16  # items
_ALIKE = 0.07  # the mean likeness at which two groups of likes are joined
_BELONGS = 0.1  # an item's mean likeness to the likes of its subject
_FEWEST_LIKES, _LEAST_WEIGHT = 3, 1.9  # of an interest
_LEAST_SHARE, _ENOUGH_LIKES = 0.05, 8  # among many likes, a few alike are there by chance


class Subject(NamedTuple):
    item_ids: NDArray[np.int64]  # that were liked, without the guesses for a phrase
    phrase_id: int  # 0 unless it was typed
    is_interest: bool


class Subjects:
    def __init__(self, examples: Selection, sample: Vectors) -> None:
        rows, directions = examples.current(), examples.vectors.directions
        rows = rows[examples.liked[rows]]
        # The sample's vectors take much memory, and are needed again only to name an interest.
        self._sample, self._space, self._scale = sample.items, sample.space, sample.contrast
        phrase_ids = np.unique(examples.phrase_ids[rows][examples.phrase_ids[rows] > 0]).tolist()
        typed = [rows[examples.phrase_ids[rows] == each] for each in phrase_ids]
        given = examples.in_order_of_time(rows[examples.phrase_ids[rows] == 0])[-_NEWEST:]
        self._means = group_means(directions, typed)
        joins = self._nearest(directions[given])
        rest = given[joins == NO_SUBJECT]
        learned = [
            rest[each] for each in clusters(directions[rest], self._scale * _ALIKE)[:_MOST_SUBJECTS]
        ]
        joined = [given[joins == number] for number in range(len(typed))]
        self._means = group_means(
            directions, [*map(np.concatenate, zip(typed, joined, strict=True)), *learned]
        )
        ids = examples.items.ids
        self.found = [
            Subject(ids[own], id_, True) for own, id_ in zip(joined, phrase_ids, strict=True)
        ] + [
            Subject(ids[own], 0, _is_interest(examples.weights[own], len(given))) for own in learned
        ]
        # A stray like among many has not earned its subject a turn at the top of the list.
        self.are_stray = np.array(
            [len(each.item_ids) < _STRAY * len(given) for each in self.found] + [True]
        )

    def of(self, items: Vectors) -> Rows:
        """Each item's place in `found`, or NO_SUBJECT."""
        return self._nearest(items.directions)

    def typical_of(self, place: int) -> list[int]:
        """The ids of some items, not liked so far, that are most like that one of `found`."""
        sample = Vectors(self._sample, self._space)
        alike = likeness(sample.directions, self._means[[place]])[:, 0]
        is_new = ~np.isin(sample.items.ids, self.found[place].item_ids)
        rows = np.flatnonzero(is_new & (self.of(sample) == place))
        return list(sample.items.ids[rows[np.argsort(-alike[rows])[:_TYPICAL]]].tolist())

    def _nearest(self, directions: Directions) -> Rows:
        if not self._means.shape[0]:
            return np.full(directions.shape[0], NO_SUBJECT)
        alike = likeness(directions, self._means)
        return np.where(
            alike.max(axis=1) > self._scale * _BELONGS, alike.argmax(axis=1), NO_SUBJECT
        )


def _is_interest(weights: NDArray[np.float64], all_likes: int) -> bool:
    fewest = max(_FEWEST_LIKES, min(_LEAST_SHARE * all_likes, _ENOUGH_LIKES))
    return bool(len(weights) >= fewest and weights.sum() >= _LEAST_WEIGHT)
