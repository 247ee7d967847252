"""Puts items in the order in which they are best read."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]

_SECONDS_BETWEEN_ITEMS_OF_ONE_SOURCE = 3600


class Band(IntEnum):
    """From the top of the list down. No score lifts an item out of its band."""

    PEOPLE = 0
    LETTERS = 1
    ALWAYS_SHOWN = 2
    WANTED = 3
    MAYBE = 4
    HIDDEN = 5


def newest_first(published: NDArray[np.int64]) -> Rows:
    """The items are given in order of arrival. Of two with one date, the later is the newer."""
    return np.argsort(published, kind="stable")[::-1]


def by_score(scores: NDArray[np.float32], published: NDArray[np.int64]) -> Rows:
    """An item with no score counts as 0."""
    return _sorted_by(newest_first(published), -np.nan_to_num(scores))


def best_first(
    bands: NDArray[np.int8],
    scores: NDArray[np.float32],
    published: NDArray[np.int64],
    source_ids: NDArray[np.int64],
) -> Rows:
    """By band, and then by score. People are not compared, so their mail is by date."""
    is_news = bands > Band.LETTERS
    if np.isnan(scores[is_news]).all():
        published = published.copy()
        published[is_news] = _taking_turns(published[is_news], source_ids[is_news])
    return _sorted_by(by_score(np.where(bands == Band.PEOPLE, 0, scores), published), bands)


def _taking_turns(published: NDArray[np.int64], source_ids: NDArray[np.int64]) -> NDArray[np.int64]:
    """Dates that are pushed back, so that a busy source takes its turns between the others."""
    by_source, turns = _sorted_by(newest_first(published), source_ids), published.copy()
    for own in np.split(by_source, np.flatnonzero(np.diff(source_ids[by_source])) + 1):
        gaps = np.arange(len(own)) * _SECONDS_BETWEEN_ITEMS_OF_ONE_SOURCE
        turns[own] = np.minimum.accumulate(published[own] + gaps) - gaps
    return turns


def _sorted_by(rows: Rows, keys: NDArray[np.number]) -> Rows:
    return rows[np.argsort(keys[rows], kind="stable")]
