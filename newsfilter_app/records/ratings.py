"""What the user thought of an item, and what the filter had thought of it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    UP = "up"
    DOWN = "down"


class RatingContext(StrEnum):
    """Why an item was in front of the user when it was rated."""

    BROWSING = "browsing"
    UNCERTAIN = "uncertain"
    TOP = "top"
    RANDOM = "random"
    MOVED = "moved"  # a mail moved into or out of the filing folder in another client


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the filter thought of an item before it was rated. Above zero means wanted."""

    score: float
    votes: tuple[float, ...] = ()  # the learner's own notes, handed back to it with the rating


@dataclass(frozen=True, slots=True)
class Rating:
    item_id: int
    verdict: Verdict | None  # None takes an earlier rating back
    rated_at: datetime
    prediction: Prediction | None = None  # None while there is no model
    context: RatingContext = RatingContext.BROWSING


class EvidenceKind(StrEnum):
    """What the user did that tells of their taste."""

    THUMB = "thumb"
    MOVE = "move"  # of a mail, into or out of the filing folder
    STAR = "star"
    OPEN = "open"  # it was read for a while, or opened in the browser
    PASS = "pass"  # its row was seen, and not opened


class Evidence(NamedTuple):
    """One event that the filter can learn from."""

    id: int
    item_id: int
    kind: EvidenceKind
    liked: bool
    seconds: float  # since 1970
    votes: tuple[float, ...] = ()  # as in its `Prediction`
    newest_item: int = 0  # that had arrived by then
