"""Chooses the new items that the desktop is told of."""

from dataclasses import dataclass

import numpy as np

from newsfilter_app.records.sources import Notify
from newsfilter_app.store.columns import Ids, Mask, are_among
from newsfilter_app.timeline.loader import Timeline
from newsfilter_app.timeline.rows import in_order, last_of_each_group
from newsfilter_app.timeline.sidebar import flattened
from newsfilter_app.timeline.views import Order


@dataclass(frozen=True, eq=False)
class Announcement:
    item_ids: Ids  # best first
    was_asked_for: bool  # by the settings of a feed, whatever the filter thinks


class Announcer:
    """It judges each item once, when it has a score. What was there at the start is not new."""

    def __init__(self) -> None:
        self._newest_judged: int | None = None

    def judge(self, timeline: Timeline, *, sure_matches: bool) -> Announcement | None:
        filtered = timeline.filtered
        ids, ranking, before = filtered.catalogue.ids, filtered.ranking, self._newest_judged
        if before is None:
            self._newest_judged = int(ids.max(initial=0))
            return None
        arrived = ids > before
        if ranking.has_model:
            arrived[arrived] = are_among(ids[arrived], ranking.item_ids)
        if not arrived.any():
            return None
        self._newest_judged = int(ids[arrived].max())
        new = arrived & filtered.pending
        sure = new & filtered.wanted & (filtered.scores > ranking.sure_above) & sure_matches
        asked_for = new & ~filtered.catalogue.muted & _from(timeline, Notify.ALWAYS)
        if not (chosen := asked_for | sure & ~_from(timeline, Notify.NEVER)).any():
            return None
        best_first = in_order(filtered, last_of_each_group(filtered, chosen), Order.BEST)
        return Announcement(ids[best_first], bool(asked_for.any()))


def _from(timeline: Timeline, notify: Notify) -> Mask:
    """The items of the sources that are set so."""
    sources = (entry.source for entry in flattened(timeline.sidebar))
    chosen = [source.id for source in sources if source and source.notify is notify]
    return np.isin(timeline.filtered.catalogue.source_ids, chosen)
