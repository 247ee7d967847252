"""Works out everything that the sidebar and the list show, reusing what has not changed."""

from dataclasses import dataclass
from datetime import UTC, datetime

from newsfilter_app.ranking.results import Ranking
from newsfilter_app.store.database import Database, change_counter
from newsfilter_app.store.listing import Catalogue, catalogue, matching
from newsfilter_app.timeline.arrange import FilterResult, Rows, Shelf, View
from newsfilter_app.timeline.sidebar import SidebarEntry, flattened, places


@dataclass(frozen=True)
class Timeline:
    places: tuple[SidebarEntry, ...]
    unread_counts: dict[View, int]
    filtered: FilterResult
    view: View
    rows: Rows


class TimelineLoader:
    """Must be given the same connection each time, and one that never writes."""

    def __init__(self) -> None:
        self._seen_change: int | None = None
        self._catalogue: Catalogue | None = None
        self._places: tuple[SidebarEntry, ...] = ()
        self._filtered: FilterResult | None = None
        self._counts: dict[View, int] = {}

    def load(self, db: Database, ranking: Ranking, view: View) -> Timeline:
        now, change = datetime.now(UTC), change_counter(db)
        items = self._catalogue
        if items is None or change != self._seen_change or _a_rule_ran_out(items, now):
            items = self._catalogue = catalogue(db, now, items)
            self._places, self._seen_change = places(db), change
        filtered = self._filtered
        if filtered is None or filtered.catalogue is not items or filtered.ranking is not ranking:
            filtered = self._filtered = FilterResult(items, ranking)
            self._counts = filtered.unread_counts(place.view for place in flattened(self._places))
        found = matching(db, view.search) if view.shelf is Shelf.SEARCH else None
        return Timeline(self._places, self._counts, filtered, view, filtered.rows(view, found))


def _a_rule_ran_out(items: Catalogue, now: datetime) -> bool:
    return any(rule.until and rule.until <= now for rule in items.rules.values())
