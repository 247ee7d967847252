"""Gathers what the filter has learned, and how well it is doing."""

import math
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.ranking.history import load_history
from newsfilter_app.records.ratings import RatingContext, Verdict
from newsfilter_app.store import features, interests
from newsfilter_app.store.database import Database, from_seconds, open_store
from newsfilter_app.store.insights import RatedItem, UnlovedSource, never_liked, rated_items

_FEWEST_TO_TELL = 20
_RECENT_SAMPLE = 100
_FEWEST_DISLIKES = 5
_SAMPLE = 3000  # items that tell how common each word is


@dataclass(frozen=True)
class Accuracy:
    """From the tray's random items only. All other ratings are of items that someone chose."""

    right: int
    judged: int
    spotted: int  # liked items that the filter had called wanted
    liked: int

    @classmethod
    def of(cls, ratings: list[RatedItem]) -> Self:
        sample = [
            (rating.score > 0, rating.verdict is Verdict.UP)
            for rating in ratings
            if rating.context is RatingContext.RANDOM and rating.score is not None
        ][-_RECENT_SAMPLE:]
        right = sum(wanted == liked for wanted, liked in sample)
        return cls(right, len(sample), sum(map(all, sample)), sum(liked for _, liked in sample))

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval, or None if there are too few to tell."""
        if self.judged < _FEWEST_TO_TELL:
            return None
        z, share = 1.96, self.right / self.judged
        middle = self.right + z**2 / 2
        reach = z * math.sqrt(self.judged * share * (1 - share) + z**2 / 4)
        return (middle - reach) / (self.judged + z**2), (middle + reach) / (self.judged + z**2)

    def in_words(self) -> tuple[str, str]:
        """A headline, and the detail."""
        if self.interval is None:
            return "Too few to tell", (
                f"Only the tray's random items are a fair test. You have rated {self.judged} of "
                f"the {_FEWEST_TO_TELL} needed."
            )
        detail = "Probably between {:.0%} and {:.0%}".format(*self.interval)
        detail += f", going by the last {self.judged} random items in the tray."
        if self.liked:
            detail += f" It had spotted {self.spotted} of the {self.liked} that you liked."
        return f"{self.right / self.judged:.0%} of the time", detail


@dataclass(frozen=True)
class Insights:
    likes: list[str]
    dislikes: list[str]
    window: int
    windows: list[tuple[datetime, int]]  # the window's size after each rating
    changes: list[interests.StoredChange]
    accuracy: Accuracy
    never_liked: list[UnlovedSource]
    ratings: list[RatedItem]  # oldest first


def gather(store: Path) -> Insights:
    """Reads and splits hundreds of texts, so the window runs it in a child process."""
    with open_store(store) as db:
        changes, ratings = interests.changes(db), rated_items(db)
        history = load_history(interests.evidence(db), changes)
        likes, dislikes = _tastes(db, history) if history.examples else ([], [])
        return Insights(
            likes,
            dislikes,
            history.window,
            [(from_seconds(int(seconds)), window) for seconds, window in history.window_sizes],
            changes,
            Accuracy.of(ratings),
            never_liked(db, _FEWEST_DISLIKES),
            ratings,
        )


def _tastes(db: Database, history: RatingHistory) -> tuple[list[str], list[str]]:
    # These load SciPy, which the window's process can do without.
    from newsfilter_app.learn.features import Features
    from newsfilter_app.learn.training import inverse_frequencies
    from newsfilter_app.ranking.indexing import index_new_items
    from newsfilter_app.ranking.tastes import likes_and_dislikes

    index_new_items(db)
    idf = inverse_frequencies(Features.unpack(features.sample(db, _SAMPLE)))
    return likes_and_dislikes(db, idf, history.examples[-history.window :])
