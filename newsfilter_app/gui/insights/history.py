"""Every rating, newest first, to search and to change."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from newsfilter_app.actions.items import rate
from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.widgets import button, column, icon, label, row, tooltip
from newsfilter_app.ranking.results import Ranking
from newsfilter_app.records.ratings import Verdict
from newsfilter_app.store.insights import RatedItem

Index = QModelIndex | QPersistentModelIndex

_COLUMNS = {"Rating": 90, "Title": 0, "Source": 200, "Rated": 140}  # and their widths
_ACTIONS = {"Thumbs &up": Verdict.UP, "Thumbs &down": Verdict.DOWN, "&Clear": None}


class _Ratings(QAbstractTableModel):
    rows: Sequence[RatedItem] = ()

    def replace(self, rows: Sequence[RatedItem]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return list(_COLUMNS)[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        rating = self.rows[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                when = f"{rating.rated_at.astimezone():%Y-%m-%d %H:%M}"
                return (rating.verdict.title(), rating.title, rating.source, when)[index.column()]
            case Qt.ItemDataRole.DecorationRole if index.column() == 0:
                return icon(f"{rating.verdict}-on")
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(rating.title)
        return None


class History(QWidget):
    item_chosen = Signal(int)

    def __init__(self, opened: OpenProfile) -> None:
        super().__init__()
        self._opened = opened
        self._ratings: Sequence[RatedItem] = ()
        self._model = _Ratings(self)
        self.search = QLineEdit(placeholderText="Find a title or source", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a rating")
        self.search.textChanged.connect(self._fill)
        self.table = self._make_table()
        self._buttons = [
            button(text, partial(self._rerate, verdict)) for text, verdict in _ACTIONS.items()
        ]
        self._count = label(role="muted")
        self.setLayout(column(row(self.search, *self._buttons), self.table, self._count))
        self.setContentsMargins(0, 12, 0, 0)
        self._fill()

    def show_ratings(self, oldest_first: Sequence[RatedItem]) -> None:
        if oldest_first == self._ratings:
            return
        self._ratings = oldest_first
        place, scrolled = self.table.currentIndex().row(), self.table.verticalScrollBar().value()
        was_selected = self.table.selectionModel().hasSelection()
        self._fill()
        if was_selected:
            self.table.selectRow(min(place, len(self._model.rows) - 1))
        self.table.verticalScrollBar().setValue(scrolled)

    def _make_table(self) -> QTableView:
        table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName("Your ratings")
        table.setModel(self._model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for place, width in enumerate(_COLUMNS.values()):
            header.resizeSection(place, width)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        table.selectionModel().selectionChanged.connect(self._enable_buttons)
        table.activated.connect(
            lambda at: self.item_chosen.emit(self._model.rows[at.row()].item_id)
        )
        return table

    def _fill(self) -> None:
        wanted = self.search.text().strip().casefold()
        found = [r for r in self._ratings[::-1] if wanted in f"{r.title}\n{r.source}".casefold()]
        self._model.replace(found)
        liked = sum(rating.verdict is Verdict.UP for rating in found)
        self._count.setText(
            f"{liked:,} up, {len(found) - liked:,} down. A changed rating counts as your newest."
            if self._ratings
            else "You have not rated anything yet."
        )
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        for each in self._buttons:
            each.setEnabled(self.table.selectionModel().hasSelection())

    def _selected_ids(self) -> list[int]:
        places = [index.row() for index in self.table.selectionModel().selectedRows()]
        return [self._model.rows[place].item_id for place in sorted(places, reverse=True)]

    def _rerate(self, verdict: Verdict | None) -> None:
        # With no scores to judge them by: the filter has already learned from these items.
        self._opened.edits.step(rate, dict.fromkeys(self._selected_ids(), verdict), Ranking())
