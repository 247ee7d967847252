"""The views, in one table. The sidebar and `list --view` both read it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time
from enum import StrEnum

import numpy as np

from newsfilter_app.ranking.filtering import FilterResult
from newsfilter_app.store.columns import Mask, mask_of


class Order(StrEnum):
    BEST = "best"  # see learn/order.py
    DATE = "date"
    OLDEST = "oldest"
    SCORE = "score"
    ASKED = "asked"  # as the tray asks


@dataclass(frozen=True)
class View:
    key: str  # what `list --view` takes; the icon has the same name
    title: str
    select: Callable[[FilterResult, "Query"], Mask]
    order: Order = Order.BEST
    unread_only: bool = True  # when it is first opened
    when_empty: str = ""
    counted: bool = True  # the sidebar shows how many rows are unread
    needs_mail: bool = False  # it is left out of the sidebar until there is a mail account
    has_divider: bool = False  # above the maybes
    explores: bool = False  # a few places go to subjects with no evidence
    grouped: bool = True  # a story or thread is one row


@dataclass(frozen=True)
class Query:
    """A view, as it is asked for now."""

    view: View
    order: Order
    unread_only: bool
    source_ids: tuple[int, ...] = ()
    search: str = ""
    interest_id: int = 0

    @classmethod
    def of(cls, view: View, source_ids: tuple[int, ...] = ()) -> "Query":
        return cls(view, view.order, view.unread_only, source_ids)


def _filtered_out(filtered: FilterResult, query: Query) -> Mask:
    """A story is on one side of the filter only."""
    passed = ~filtered.hidden & filtered.pending if query.unread_only else ~filtered.hidden
    return filtered.hidden & ~filtered.catalogue.with_their_groups(passed)


def _asked(filtered: FilterResult, _: Query) -> Mask:
    items = filtered.catalogue
    asked = np.array([question.item_id for question in filtered.ranking.tray], np.int64)
    return mask_of(items.ids, asked) & ~items.liked & ~items.disliked


def _from_new_senders(filtered: FilterResult, _: Query) -> Mask:
    items = filtered.catalogue
    return items.senders.new & ~items.always_shown & ~filtered.hidden


def _since_midnight(filtered: FilterResult, _: Query) -> Mask:
    midnight = datetime.combine(datetime.now().astimezone().date(), time())
    return ~filtered.hidden & (filtered.catalogue.published >= midnight.timestamp())


def _in_sources(filtered: FilterResult, query: Query) -> Mask:
    inside = np.isin(filtered.catalogue.source_ids, query.source_ids)
    unmuted = inside & ~filtered.catalogue.muted
    return unmuted if unmuted.any() else inside  # whoever opens a muted source wants to look in


def _unrated(filtered: FilterResult, query: Query) -> Mask:
    on_its_side = ~filtered.hidden | _filtered_out(filtered, query)
    return on_its_side & ~filtered.catalogue.liked & ~filtered.catalogue.muted


def _everything(filtered: FilterResult, _: Query) -> Mask:
    return np.ones_like(filtered.hidden)


SIDEBAR_VIEWS = (
    FOR_YOU := View("for-you", "For you", lambda f, _: ~f.hidden, has_divider=True, explores=True),
    TRAY := View(
        "tray",
        "Please rate",
        _asked,
        order=Order.ASKED,
        unread_only=False,
        when_empty="The filter has no questions for now.",
    ),
    PEOPLE := View(
        "people",
        "People",
        lambda f, _: f.person,
        unread_only=False,
        when_empty="Mail from people you have written to appears here.",
        needs_mail=True,
    ),
    NEW_SENDERS := View(
        "new-senders",
        "New senders",
        _from_new_senders,
        order=Order.DATE,
        unread_only=False,
        when_empty="Mail from new senders appears here. Press + to accept one, or - to block one.",
        needs_mail=True,
        grouped=False,
    ),
    TODAY := View(
        "today",
        "Today",
        _since_midnight,
        unread_only=False,
        when_empty="Nothing has come since midnight.",
    ),
    ALL := View("all", "All", lambda f, _: ~f.catalogue.muted, unread_only=False),
    STARRED := View(
        "starred",
        "Starred",
        lambda f, _: f.catalogue.starred,
        unread_only=False,
        when_empty="Press s to star an item. Starred items are kept for good.",
        counted=False,
    ),
    FILTERED_OUT := View(
        "filtered-out",
        "Filtered out",
        _filtered_out,
        when_empty="What you mute waits here, and so does what the filter is sure you do not want.",
    ),
)

SOURCES = View("sources", "Sources", _in_sources)  # a feed, a folder or an account
INTEREST = View(
    "interest",
    "Interest",
    lambda f, query: ~f.hidden & (f.interest_ids == query.interest_id),
    has_divider=True,
)
SEARCH = View(
    "search",
    "Search",
    _everything,
    order=Order.DATE,
    unread_only=False,
    when_empty="Nothing stored matches this search.",
)
# What `list` and `list --all` print when no view is named.
UNRATED = View("unrated", "Unread and unrated", _unrated, explores=True)
EVERY_ITEM = View("every-item", "Every item", _everything, unread_only=False, grouped=False)
