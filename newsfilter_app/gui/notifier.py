"""Tells the desktop of new items that the filter is sure of, if the user asked for that."""

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSystemTrayIcon, QWidget

from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.widgets import icon
from newsfilter_app.store import items
from newsfilter_app.timeline.loader import Timeline
from newsfilter_app.timeline.rows import in_order, last_of_each_group
from newsfilter_app.timeline.views import Order


class Notifier(QObject):
    announced = Signal(str, str)

    def __init__(self, window: QWidget, opened: OpenProfile) -> None:
        super().__init__(window)
        self._window, self._opened = window, opened
        self._newest_judged: int | None = None
        self._tray_icon: QSystemTrayIcon | None = None
        opened.loaded.connect(self._on_loaded)
        self.announced.connect(self._show)

    def _on_loaded(self, timeline: Timeline) -> None:
        filtered = timeline.filtered
        ids, before = filtered.catalogue.ids, self._newest_judged
        if before is None:
            self._newest_judged = int(ids.max(initial=0))
            return
        arrived = (ids > before) & (
            np.isin(ids, filtered.ranking.item_ids) | (not filtered.ranking.has_model)
        )
        self._newest_judged = int(ids[arrived].max(initial=before))
        sure = (
            arrived
            & filtered.pending
            & filtered.wanted
            & (filtered.scores > filtered.ranking.sure_above)
        )
        if self._opened.settings.notify and sure.any():
            best = ids[in_order(filtered, last_of_each_group(filtered, sure), Order.BEST)]
            for item in items.get_many(self._opened.db, [int(best[0])]):
                more = f", and {len(best) - 1} more" if len(best) > 1 else ""
                # The title goes in the heading, because desktops read markup in the body.
                self.announced.emit(item.title[:200], f"A sure match for you{more}")

    def _show(self, heading: str, body: str) -> None:
        if self._window.isActiveWindow() or not QSystemTrayIcon.isSystemTrayAvailable():
            return
        if self._tray_icon is None:
            self._tray_icon = QSystemTrayIcon(icon("newsfilter"), self)
            self._tray_icon.activated.connect(self._window.activateWindow)
            self._tray_icon.messageClicked.connect(self._window.activateWindow)
            self._tray_icon.show()
        self._tray_icon.showMessage(heading, body, icon("newsfilter"))
