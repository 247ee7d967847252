"""What the ranker hands to the window and the command line. Quick to import."""

from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from numpy.typing import ArrayLike, NDArray

from newsfilter_app.learn.certainty import surely_unwanted
from newsfilter_app.records.ratings import Prediction, RatingContext


@dataclass(frozen=True)
class Question:
    """An item in the "please rate" tray."""

    item_id: int
    context: RatingContext
    asked_because: str


@dataclass(frozen=True)
class InterestChange:
    id: int
    at: datetime
    fading: tuple[str, ...]
    rising: tuple[str, ...]
    requested: bool  # by "My interests have changed", rather than noticed
    undone: bool
    seen: bool


@dataclass(frozen=True)
class Reason:
    term: str  # a whole word, or the name of a source or sender
    weight: float


@dataclass(frozen=True)
class Explanation:
    reasons: tuple[Reason, ...] = ()  # from most in favour to most against
    resembles: tuple[int, ...] = ()  # ids of liked items, closest first


@dataclass(frozen=True, eq=False)
class Ranking:
    """Every item's score. Above zero is wanted. Without a model there are no scores."""

    item_ids: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))  # ascending
    scores: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))
    votes: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    tray: tuple[Question, ...] = ()
    window: int = 0  # ratings in the adaptive window
    changes: tuple[InterestChange, ...] = ()
    sure_above: float = np.inf  # the filter is sure that an item scoring more is wanted
    sure_below: float = -np.inf  # the limit for `surely_unwanted`

    @property
    def has_model(self) -> bool:
        return len(self.item_ids) > 0

    def scores_of(self, item_ids: ArrayLike) -> NDArray[np.float32]:
        """NaN for an item that has no score."""
        wanted_ids = np.asarray(item_ids, dtype=np.int64)
        if not self.has_model:
            return np.full(len(wanted_ids), np.nan, np.float32)
        rows = np.searchsorted(self.item_ids, wanted_ids).clip(max=len(self.item_ids) - 1)
        return np.where(self.item_ids[rows] == wanted_ids, self.scores[rows], np.float32(np.nan))

    def surely_unwanted(self, item_ids: ArrayLike) -> NDArray[np.bool_]:
        """For each item, whether it may be filed away unasked."""
        sure = self.scores_of(item_ids) < 0
        if sure.any():
            rows = self.item_ids.searchsorted(np.asarray(item_ids)[sure])
            sure[sure] = surely_unwanted(self.votes[rows], self.sure_below)
        return sure

    def prediction(self, item_id: int) -> Prediction | None:
        """What to store with a rating of this item."""
        row = int(np.searchsorted(self.item_ids, item_id))
        if row == len(self.item_ids) or self.item_ids[row] != item_id:
            return None
        return Prediction(float(self.scores[row]), tuple(self.votes[row].tolist()))
