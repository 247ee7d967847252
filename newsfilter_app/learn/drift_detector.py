"""Tells a change of interest from a bad day, by a cumulative sum of surprises."""

from typing import NamedTuple

from newsfilter_app.learn.examples import LONG, ROUND, Example

ALARM_LEVEL = 7.5


class _Stakes(NamedTuple):
    """What a vote for a class adds to the sum, in full once it is `_RAMP` past `sure_from`."""

    sure_from: float
    if_wrong: float
    if_right: float


# A change leaves most of the common class as it was, so to be right about that proves little.
_RARE, _COMMON = _Stakes(0.2, 1.0, -3.0), _Stakes(0.1, 1.5, -0.07)
_RAMP = 0.4
_CAUTION = 0.1
_TRACK_RECORD = 4 * ROUND  # ratings
_SETTLED = 45  # ratings of each class; until then, a surprise is part of the last change


class DriftDetector:
    """Rises when a rating contradicts what the older ones made sure, and falls when it agrees."""

    def __init__(self, after_change: bool = False) -> None:
        self._least_of_a_class = _SETTLED * after_change
        self.weight = 0.0
        self.span = 0  # the number of newest ratings that built it up
        self._count = self._likes = 0
        self._gains = self._usual_gain = 0.0

    def add(self, example: Example) -> None:
        vote, likes_are_rare = example.votes[LONG], 2 * self._likes <= self._count
        stakes = _RARE if (vote > 0) == likes_are_rare else _COMMON
        sureness = min(max(abs(vote) - stakes.sure_from, 0) / _RAMP, 1)
        gain = sureness * (stakes.if_right if (vote > 0) == example.liked else stakes.if_wrong)
        self._count += 1
        self._likes += example.liked
        self._gains += gain
        rarer = min(self._likes, self._count - self._likes)
        if self._count > _TRACK_RECORD and rarer >= self._least_of_a_class:
            # Some people rate only the filter's mistakes. From them a surprise is no news.
            allowance = max(0.0, 2 * self._usual_gain + _CAUTION)
            self.weight = max(0.0, self.weight + gain - allowance)
        self.span = self.span + 1 if self.weight else 0
        if not self.weight:
            self._usual_gain = self._gains / self._count
