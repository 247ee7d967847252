"""Puts items in the order in which they are best read."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Floats = NDArray[np.float32]

RECENT = 4000  # items

_SECONDS_BETWEEN_ITEMS_OF_ONE_SOURCE = 3600
_DAY = 86_400
_PACE_OVER, _SHORTEST_LIFE, _LONGEST_LIFE = 90 * _DAY, _DAY, 30 * _DAY
_ITEMS_IN_A_LIFE = 5  # an item starts to go stale once its source has posted this many more
_AGEING = 0.8
_CROWDING = 0.6
_NO_TURN = 3


class Band(IntEnum):
    """From the top of the list down. No score lifts an item out of its band."""

    PEOPLE = 0
    LETTERS = 1
    ALWAYS_SHOWN = 2
    WANTED = 3
    MAYBE = 4
    HIDDEN = 5


def spread_of(scores: Floats) -> float:
    """The standard deviation of the newest items' scores, which are given in order of arrival."""
    newest = scores[~np.isnan(scores)][-RECENT:]
    return float(newest.std()) if len(newest) else 1.0


def newest_first(published: NDArray[np.int64]) -> Rows:
    """The items are given in order of arrival. Of two with one date, the later is the newer."""
    return np.argsort(published, kind="stable")[::-1]


def by_score(scores: NDArray[np.float32], published: NDArray[np.int64]) -> Rows:
    """An item with no score counts as 0."""
    return _sorted_by(newest_first(published), -np.nan_to_num(scores))


def best_first(
    bands: NDArray[np.int8],
    merits: Floats,
    published: NDArray[np.int64],
    source_ids: NDArray[np.int64],
    subjects: NDArray[np.integer],
) -> Rows:
    """By band, and then by merit. People are not compared, so their mail is by date.

    A merit is a score in standard deviations, less its staleness. Each item of a subject loses
    a little for every one of that subject above it, so that all of them get their turn.
    """
    is_news = bands > Band.LETTERS
    if np.isnan(merits[is_news]).all():
        published = published.copy()
        published[is_news] = _taking_turns(published[is_news], source_ids[is_news])
    rows = _sorted_by(by_score(np.where(bands == Band.PEOPLE, 0, merits), published), bands)
    wanted = rows[is_wanted := bands[rows] == Band.WANTED]
    # An item of no known subject has no turn to claim.
    above = _repeats(subjects[wanted]) + _NO_TURN * (subjects[wanted] < 0)
    crowding = _CROWDING * np.log1p(above)
    rows[is_wanted] = wanted[np.argsort(crowding - np.nan_to_num(merits[wanted]), kind="stable")]
    return rows


def staleness(published: NDArray[np.int64], source_ids: NDArray[np.int64]) -> Floats:
    """In standard deviations of the score. An item ages at the pace of its own source."""
    ages = (published.max(initial=0) - published).astype(np.float32)
    is_recent, sources = ages < _PACE_OVER, source_ids.max(initial=0) + 1
    spans = np.zeros(sources, np.float32)
    np.maximum.at(spans, source_ids[is_recent], ages[is_recent])
    counts = np.bincount(source_ids[is_recent], minlength=sources)
    gaps = np.where(counts > 1, spans / counts.clip(min=1), np.inf)
    lives = (_ITEMS_IN_A_LIFE * gaps).clip(_SHORTEST_LIFE, _LONGEST_LIFE).astype(np.float32)
    return np.asarray(_AGEING * np.log1p(ages / lives[source_ids]))


def with_explorations(rows: Rows, bands: NDArray[np.int8], picks: Rows, spacing: int) -> Rows:
    """Lifts the picks that are among `rows` to every `spacing`th place of the news."""
    is_lifted = np.isin(rows, picks)
    picks, rest = picks[np.isin(picks, rows[is_lifted])], rows[~is_lifted]
    bands = bands[rest]
    first = np.count_nonzero(bands < Band.WANTED)
    places = first + (spacing - 1) * np.arange(1, len(picks) + 1)
    return np.insert(rest, places.clip(max=np.count_nonzero(bands < Band.HIDDEN)), picks)


def _repeats(values: NDArray[np.integer]) -> Rows:
    """For each value, how many equal ones come before it."""
    by_value, repeats = np.argsort(values, kind="stable"), np.empty(len(values), np.intp)
    repeats[by_value] = np.arange(len(values)) - np.searchsorted(values[by_value], values[by_value])
    return repeats


def _taking_turns(published: NDArray[np.int64], source_ids: NDArray[np.int64]) -> NDArray[np.int64]:
    """Dates that are pushed back, so that a busy source takes its turns between the others."""
    by_source, turns = _sorted_by(newest_first(published), source_ids), published.copy()
    for own in np.split(by_source, np.flatnonzero(np.diff(source_ids[by_source])) + 1):
        gaps = np.arange(len(own)) * _SECONDS_BETWEEN_ITEMS_OF_ONE_SOURCE
        turns[own] = np.minimum.accumulate(published[own] + gaps) - gaps
    return turns


def _sorted_by(rows: Rows, keys: NDArray[np.number]) -> Rows:
    return rows[np.argsort(keys[rows], kind="stable")]
