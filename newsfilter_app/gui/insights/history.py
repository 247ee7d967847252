"""Every rating, star, open and pass, newest first, to search and to change."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from newsfilter_app.actions.items import clear_evidence, rate
from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.widgets import button, column, icon, label, row, tooltip
from newsfilter_app.ranking.results import Ranking
from newsfilter_app.records.ratings import EvidenceKind, Verdict
from newsfilter_app.store.insights import EvidenceLine

Index = QModelIndex | QPersistentModelIndex

_COLUMNS = {"You": 130, "Title": 0, "Source": 200, "When": 140}  # and their widths
_LOOKS = {  # a name and an icon
    (EvidenceKind.THUMB, True): ("Up", "up-on"),
    (EvidenceKind.THUMB, False): ("Down", "down-on"),
    (EvidenceKind.MOVE, True): ("Up", "up-on"),
    (EvidenceKind.MOVE, False): ("Down", "down-on"),
    (EvidenceKind.STAR, True): ("Starred", "starred-on"),
    (EvidenceKind.OPEN, True): ("Opened", "full-text"),
    (EvidenceKind.PASS, False): ("Passed over", "read"),
}
_ACTIONS = {"Thumbs &up": Verdict.UP, "Thumbs &down": Verdict.DOWN, "&Clear": None}


class _Ratings(QAbstractTableModel):
    rows: Sequence[EvidenceLine] = ()

    def replace(self, rows: Sequence[EvidenceLine]) -> None:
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
                when = f"{rating.at.astimezone():%Y-%m-%d %H:%M}"
                return (_LOOKS[rating.kind, rating.liked][0], rating.title, rating.source, when)[
                    index.column()
                ]
            case Qt.ItemDataRole.DecorationRole if index.column() == 0:
                return icon(_LOOKS[rating.kind, rating.liked][1])
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(rating.title)
        return None


class History(QWidget):
    item_chosen = Signal(int)

    def __init__(self, opened: OpenProfile) -> None:
        super().__init__()
        self._opened = opened
        self._ratings: Sequence[EvidenceLine] = ()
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

    def show_ratings(self, oldest_first: Sequence[EvidenceLine]) -> None:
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
        kinds = Counter(_LOOKS[each.kind, each.liked][0].lower() for each in found)
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common()) or "None"
        self._count.setText(
            f"{counts}. A thumb outranks the rest, and a changed one counts as your newest."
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
        if verdict:
            self._opened.edits.step(rate, dict.fromkeys(self._selected_ids(), verdict), Ranking())
        else:
            self._opened.edits.step(clear_evidence, self._selected_ids())
