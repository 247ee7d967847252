"""Each interest, with how it has fared week by week."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from newsfilter_app.gui.insights.listing import Listing
from newsfilter_app.gui.interests import interest_menu
from newsfilter_app.gui.live.edits import Edits
from newsfilter_app.gui.theme import colours
from newsfilter_app.gui.widgets import label, tooltip
from newsfilter_app.records.interests import Interest

Listed = Sequence[tuple[Interest, tuple[int, ...]]]

_BAR, _GAP, _HEIGHT = 7, 2, 22
_NONE_YET = "None so far. They appear as you rate and read, or you can type one."


class InterestList(Listing):
    def __init__(self, edits: Edits) -> None:
        super().__init__(_NONE_YET)
        self._edits = edits

    def show_interests(self, listed: Listed) -> None:
        self.show_subjects(listed, lambda: self._grid_of(listed))

    def _grid_of(self, listed: Listed) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(16)
        grid.setColumnStretch(0, 1)
        for line, (interest, weeks) in enumerate(listed):
            change = QPushButton("Change")
            change.setAccessibleName(f"Change {interest.name}")
            change.setMenu(interest_menu(change, self._edits, interest))
            state, trend = label(interest.in_words, "muted"), label(_trend(weeks), "muted")
            for each in (state, trend):
                each.setWordWrap(False)
            for place, part in enumerate(
                (label(interest.name), state, _Bars(weeks), trend, change)
            ):
                grid.addWidget(part, line, place)
        return grid


class _Bars(QWidget):
    def __init__(self, weeks: Sequence[int]) -> None:
        super().__init__()
        self._weeks = weeks
        self.setFixedSize(len(weeks) * (_BAR + _GAP), _HEIGHT)
        in_words = f"Liked in each of the last {len(weeks)} weeks: {', '.join(map(str, weeks))}"
        self.setAccessibleName(in_words)
        self.setToolTip(tooltip(in_words))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for place, count in enumerate(self._weeks):
                height = 2 + (_HEIGHT - 2) * count / max(1, *self._weeks)
                bar = QRectF(place * (_BAR + _GAP), _HEIGHT - height, _BAR, height)
                painter.fillRect(bar, QColor(colours().accent if count else colours().line))


def _trend(weeks: Sequence[int]) -> str:
    """The last two weeks, against the two before."""
    lately, before = sum(weeks[-2:]), sum(weeks[-4:-2])
    if not any(weeks[:-2]):
        return "new" if lately else ""
    return "rising" if lately > 1.5 * before else "steady" if 2 * lately > before else "quiet"
