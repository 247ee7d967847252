"""Decides which items a view lists, and in what order."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.ranking.results import Ranking
from newsfilter_app.store.columns import Ids
from newsfilter_app.store.listing import Catalogue, Mask

RATINGS_BEFORE_FILTERING = 10  # until then the filter sorts, but hides nothing
_SECONDS_BETWEEN_ITEMS_OF_ONE_SOURCE = 3600
_MATCH_STEPS_IN_DEVIATIONS = (-1.0, 0.0, 0.4, 1.0)


class Shelf(StrEnum):
    FOR_YOU = "For you"
    TRAY = "Please rate"
    PEOPLE = "People"
    ALL = "All"
    STARRED = "Starred"
    FILTERED_OUT = "Filtered out"
    SOURCES = "Sources"  # a feed, a folder or an account
    SEARCH = "Search"


@dataclass(frozen=True)
class View:
    shelf: Shelf
    source_ids: tuple[int, ...] = ()
    search: str = ""
    by_date: bool = False
    unread_only: bool = True  # thumbs down counts as dealt with, too


@dataclass(frozen=True, eq=False)
class Rows:
    """A view's rows, top to bottom."""

    ids: Ids
    story_ids: Ids
    published: NDArray[np.int64]

    @classmethod
    def none(cls) -> Self:
        return cls(*np.zeros((3, 0), np.int64))

    def __len__(self) -> int:
        return len(self.ids)

    def followed_by(self, fresh: "Rows", keep: int, *, by_date: bool) -> "Rows":
        """The first `keep` rows as they are, and a new order below them."""
        below = ~np.isin(fresh.story_ids, self.story_ids[:keep])
        if by_date and keep:
            below &= fresh.published <= self.published[keep - 1]
        return Rows(
            np.concatenate([self.ids[:keep], fresh.ids[below]]),
            np.concatenate([self.story_ids[:keep], fresh.story_ids[below]]),
            np.concatenate([self.published[:keep], fresh.published[below]]),
        )


class FilterResult:
    """A catalogue with the verdict on each item: the user's, then the rules', then the model's."""

    def __init__(self, catalogue: Catalogue, ranking: Ranking) -> None:
        self.catalogue = items = catalogue
        self.ranking = ranking
        self.scores = ranking.scores_of(items.ids)
        spread = float(ranking.scores.std()) if ranking.has_model else 1.0
        self._match_steps = np.multiply(_MATCH_STEPS_IN_DEVIATIONS, spread)
        rated = items.liked | items.disliked
        self.pending = ~items.read & ~items.disliked
        self.muted = items.under_rules(mutes=True)
        self.pinned = (items.under_rules(mutes=False) | items.personal) & ~self.muted
        # An item that has no score yet gets the benefit of the doubt.
        self.wanted = self.pinned | (~self.muted & ~(self.scores <= 0))
        filters = np.count_nonzero(rated) >= RATINGS_BEFORE_FILTERING
        passes = self.wanted if filters else ~self.muted
        self._for_you = self.pinned | (passes | items.liked) & ~items.disliked & ~self.muted

    def rows(self, view: View, found: Ids | None = None) -> Rows:
        """`found` holds the matches of the view's search."""
        items = self.catalogue
        if view.shelf is Shelf.TRAY:
            asked = np.array([question.item_id for question in self.ranking.tray], np.int64)
            chosen = np.searchsorted(items.ids, asked[np.isin(asked, items.ids)])
            chosen = chosen[~(items.liked | items.disliked)[chosen]]
        else:
            shown = self._shown(view) if found is None else np.isin(items.ids, found)
            chosen = self.one_per_story(shown & self.pending if view.unread_only else shown)
            spread = not (view.by_date or self.ranking.has_model)
            chosen = self._spread(chosen) if spread else self.ordered(chosen, view.by_date)
        return Rows(items.ids[chosen], items.story_ids[chosen], items.published[chosen])

    def unread_counts(self, views: Iterable[View]) -> dict[View, int]:
        """How many rows of each view are waiting."""
        items = self.catalogue
        waiting = self.pending & ~self.muted
        by_source = np.argsort(items.source_ids[waiting], kind="stable")
        sources, stories = items.source_ids[waiting][by_source], items.story_ids[waiting][by_source]

        def waiting_stories(view: View) -> Ids:
            if view.shelf is Shelf.TRAY:
                return self.rows(view).story_ids
            if view.shelf is not Shelf.SOURCES:
                return items.story_ids[self._shown(view) & self.pending]
            starts, ends = (np.searchsorted(sources, view.source_ids, s) for s in ("left", "right"))
            spans = (stories[start:end] for start, end in zip(starts, ends, strict=True))
            return np.concatenate([stories[:0], *spans])

        return {view: _distinct(waiting_stories(view)) for view in views}

    def match(self, item_id: int) -> int:
        """How well an item matches, from 1 to 5, where 3 and up is wanted. 0 if it has no score."""
        [score] = self.ranking.scores_of([item_id])
        return 0 if np.isnan(score) else 1 + int(np.searchsorted(self._match_steps, score))

    def one_per_story(self, shown: Mask) -> Ids:
        """The position of the last arrival of each story or thread."""
        latest_first = np.flatnonzero(shown)[::-1]
        _, firsts = np.unique(self.catalogue.story_ids[latest_first], return_index=True)
        return latest_first[firsts]

    def ordered(self, chosen: Ids, by_date: bool) -> Ids:
        """Best first, or newest first on request and while there is no model."""
        chosen = np.sort(chosen)[::-1]  # of two with one date, the later arrival is the newer
        chosen = chosen[np.argsort(-self.catalogue.published[chosen], kind="stable")]
        if by_date or not self.ranking.has_model:
            return chosen
        chosen = chosen[np.argsort(-np.nan_to_num(self.scores[chosen]), kind="stable")]
        return chosen[np.argsort(~self.pinned[chosen], kind="stable")]

    def _shown(self, view: View) -> Mask:
        items = self.catalogue
        match view.shelf:
            case Shelf.FOR_YOU:
                return self._for_you
            case Shelf.FILTERED_OUT:
                passed = self._for_you & self.pending if view.unread_only else self._for_you
                return ~self._for_you & ~np.isin(items.story_ids, items.story_ids[passed])
            case Shelf.PEOPLE:
                return items.personal & ~self.muted
            case Shelf.STARRED:
                return items.starred
            case Shelf.SOURCES:
                inside = np.isin(items.source_ids, view.source_ids)
                # Someone who opens a muted source wants to look inside it.
                return inside & ~self.muted if (inside & ~self.muted).any() else inside
            case _:
                return ~self.muted

    def _spread(self, chosen: Ids) -> Ids:
        """Newest first, but a busy source takes its turns between the others."""
        items = self.catalogue
        chosen = self.ordered(chosen, by_date=True)
        by_source = np.argsort(items.source_ids[chosen], kind="stable")
        next_source = np.flatnonzero(np.diff(items.source_ids[chosen][by_source])) + 1
        turns = items.published[chosen]
        for own in np.split(by_source, next_source):
            gaps = np.arange(len(own)) * _SECONDS_BETWEEN_ITEMS_OF_ONE_SOURCE
            turns[own] = np.minimum.accumulate(turns[own] + gaps) - gaps
        return chosen[np.argsort(-turns, kind="stable")]


def _distinct(values: Ids) -> int:
    return int(np.count_nonzero(np.diff(np.sort(values)))) + 1 if len(values) else 0
