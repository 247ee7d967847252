"""What the ranker hands to the window and the command line. Quick to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from newsfilter_app.learn.order import spread_of
from newsfilter_app.ranking.encoding import Backlog
from newsfilter_app.records.ratings import Prediction, Rating, RatingContext, Verdict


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
    interest: str | None = None  # the name of the one that faded, if the others stay


@dataclass(frozen=True)
class Reason:
    term: str  # a whole word, or the name of a source or sender
    weight: float


@dataclass(frozen=True)
class Explanation:
    reasons: tuple[Reason, ...] = ()  # from most in favour to most against
    resembles: tuple[int, ...] = ()  # ids of liked items, closest first
    meaning: float = 0.0  # what the text model adds to the score
    interest: str = ""  # that it belongs to


@dataclass(frozen=True, eq=False)
class Ranking:
    """What the models think of every item. With no ratings, the arrays are empty."""

    item_ids: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))  # ascending
    scores: NDArray[np.float32] = field(
        default_factory=lambda: np.zeros(0, np.float32)
    )  # above 0 is wanted; NaN if it has no model
    votes: NDArray[np.float32] = field(
        default_factory=lambda: np.zeros(0, np.float32)
    )  # of the news model, a row for each item
    surely_disliked: NDArray[np.bool_] = field(
        default_factory=lambda: np.zeros(0, bool)
    )  # by the news model
    surely_junk: NDArray[np.bool_] = field(
        default_factory=lambda: np.zeros(0, bool)
    )  # by the junk model
    knows_junk: bool = False  # enough mail has been rated, both ways
    subjects: NDArray[np.int16] = field(default_factory=lambda: np.zeros(0, np.int16))  # or -1
    # For each subject, the id of its interest or 0. The last is 0, and serves for -1.
    interest_ids: NDArray[np.int64] = field(default_factory=lambda: np.zeros(1, np.int64))
    exploring: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))  # ids
    rows_between_explorations: int = 1
    unencoded: Backlog | None = None  # what the text model has yet to read
    words_alone: str = ""  # why, unless that is the user's choice
    tray: tuple[Question, ...] = ()
    window: int = 0  # how many ratings are learned from
    changes: tuple[InterestChange, ...] = ()
    sure_above: float = np.inf  # the filter is sure that an item scoring more is wanted

    @property
    def has_model(self) -> bool:
        return len(self.item_ids) > 0

    @cached_property
    def has_news_model(self) -> bool:
        return not np.isnan(self.votes).all()

    @cached_property
    def spread(self) -> float:
        return spread_of(self.scores)

    def scores_of(self, item_ids: ArrayLike) -> NDArray[np.float32]:
        """NaN for an item that has no score."""
        return self.look_up(self.scores, item_ids, np.nan)

    def look_up(self, values: NDArray[Any], item_ids: ArrayLike, missing: float) -> NDArray[Any]:
        """One of the arrays, in the order of `item_ids`."""
        wanted_ids = np.asarray(item_ids, dtype=np.int64)
        if not len(values):
            return np.full(len(wanted_ids), missing, values.dtype)
        rows = np.searchsorted(self.item_ids, wanted_ids).clip(max=len(self.item_ids) - 1)
        found = values[rows]
        found[self.item_ids[rows] != wanted_ids] = missing
        return np.asarray(found)

    def prediction(self, item_id: int) -> Prediction | None:
        if np.isnan(score := self.scores_of([item_id])[0]):
            return None
        votes = self.votes[np.searchsorted(self.item_ids, item_id)]
        return Prediction(float(score), () if np.isnan(votes).any() else tuple(votes.tolist()))

    def ratings(
        self,
        verdicts: Mapping[int, Verdict | None],
        now: datetime,
        context: RatingContext | None = None,
    ) -> list[Rating]:
        """Each with what the filter thought beforehand. With no `context`, the tray decides it."""
        asked = {question.item_id: question.context for question in self.tray}
        # By id, since all the ups followed by all the downs would look like a change of heart.
        return [
            Rating(
                id_,
                verdict,
                now,
                self.prediction(id_),
                context or asked.get(id_, RatingContext.BROWSING),
            )
            for id_, verdict in sorted(verdicts.items())
        ]
