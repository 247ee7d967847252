"""A window for each interest: finds the ratings that later ones on the same subject overturn.

Each rating's nearest ratings are put in order of time, and tested for one change in the share of
likes. Only what contradicts the share after that change is set aside.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from newsfilter_app.learn.examples import Example
from newsfilter_app.learn.history import NO_SHRINKING_FOR, Change
from newsfilter_app.learn.space import Directions, Floats, Rows, likeness

Mask = NDArray[np.bool_]

_NEIGHBOURS = 40
_LEAST_LIKENESS = 0.05
_OVERTURNS, _ANNOUNCES = 4.0, 10.0  # log likelihood ratios
_FEWEST_SURPRISES = 3
_FEWEST_ANNOUNCED = 6  # likes
_FROM, _TO = 0.6, 0.25  # an interest has faded if its share of likes falls this far


class Overturned(NamedTuple):
    mask: Mask
    fade: Change | None  # if it is plain enough to tell the user


class _Splits(NamedTuple):
    """For each rating, the likeliest change among its neighbours."""

    ratios: Floats
    before: Floats  # the share of likes
    after: Floats
    first_after: Rows


def find_overturned(
    ratings: Sequence[Example], directions: Directions, denied: Sequence[tuple[int, int]]
) -> Overturned:
    """The user has said "No" to the changes that the ratings in the `denied` spans showed."""
    liked, ids = np.array([e.liked for e in ratings]), np.array([e.id for e in ratings])
    counts = np.ones(len(ratings), bool)
    for first, last in denied:
        counts &= liked | (ids < first) | (ids > last + NO_SHRINKING_FOR)
    alike = likeness(directions, directions)
    splits = _best_splits(ratings, alike, counts)
    mask = _overturned(liked, splits)
    if not mask.any():
        return Overturned(mask, None)
    is_plain = (splits.ratios > _ANNOUNCES) & (splits.before > _FROM) & (splits.after < _TO)
    faded = mask & liked & is_plain
    # What is left may show a second change: an interest that has come back.
    second = _overturned(liked, _best_splits(ratings, alike, counts & ~mask)) & ~mask
    is_back = liked & (_share_of_neighbours(alike, ~liked, second) > 0.5)
    mask, faded = (mask | second) & ~is_back, faded & ~is_back
    if faded.sum() < _FEWEST_ANNOUNCED:
        return Overturned(mask, None)
    is_since = np.arange(len(ratings)) >= np.median(splits.first_after[faded])
    is_since &= ~liked & (
        alike[faded].max(axis=0) >= np.median(np.sort(alike[faded])[:, -_NEIGHBOURS:])
    )
    before, since = (list(compress(ratings, rows)) for rows in (faded, is_since))
    return Overturned(mask, Change(before, since) if since else None)


def _overturned(liked: Mask, splits: _Splits) -> Mask:
    is_before = np.arange(len(liked)) < splits.first_after
    contradicts = np.where(
        liked,
        splits.after < np.minimum(splits.before, 0.5),
        splits.after > np.maximum(splits.before, 0.5),
    )
    return np.asarray((splits.ratios > _OVERTURNS) & is_before & contradicts)


def _best_splits(ratings: Sequence[Example], alike: Floats, counts: Mask) -> _Splits:
    liked, item_ids, newest = np.array([(e.liked, e.item_id, e.newest_item) for e in ratings]).T
    alike = np.where(counts, alike, -1)
    near = np.sort(_nearest(alike, _NEIGHBOURS), axis=1)  # in order of time
    is_near = np.take_along_axis(alike, near, axis=1) > _LEAST_LIKENESS
    seen, likes = is_near.cumsum(axis=1), (is_near * liked[near]).cumsum(axis=1)
    later, later_likes = seen[:, -1:] - seen, likes[:, -1:] - likes
    ratios = _fit(likes, seen) + _fit(later_likes, later) - _fit(likes[:, -1:], seen[:, -1:])
    # Someone who works down one fixed list runs out of likes, with no change of interest.
    arrivals = (is_near & (item_ids[near] > newest[near[:, :1]])).cumsum(axis=1)
    ratios[2 * (arrivals[:, -1:] - arrivals) <= later] = 0
    # The tray seeks out near misses, so a fall proves nothing unless sure votes were wrong.
    surprised = np.array([each.was_a_surprise for each in ratings])
    surprises = (is_near * surprised[near]).cumsum(axis=1)
    ratios[surprises[:, -1:] - surprises < _FEWEST_SURPRISES] = 0
    best = np.arange(len(near)), ratios.argmax(axis=1)
    return _Splits(
        ratios[best],
        likes[best] / seen[best].clip(min=1),
        later_likes[best] / later[best].clip(min=1),
        near[best] + 1,
    )


def _share_of_neighbours(alike: Floats, among: Mask, flags: Mask) -> Floats:
    if not flags.any():
        return np.zeros(len(alike), np.float32)
    return np.asarray(flags[_nearest(np.where(among, alike, -1), 5)].mean(axis=1))


def _nearest(alike: Floats, count: int) -> Rows:
    count = min(count, len(alike))
    return np.argpartition(-alike, count - 1, axis=1)[:, :count]


def _fit(likes: Rows, count: Rows) -> Floats:
    """The log likelihood of that many likes, at their own rate."""
    rate = likes / count.clip(min=1)
    return np.asarray(xlogy(likes, rate) + xlogy(count - likes, 1 - rate))
