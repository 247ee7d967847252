"""The rows of the list. Only those that are drawn are read from the store."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from newsfilter_app.ranking.filtering import EXPLORING
from newsfilter_app.ranking.results import Question
from newsfilter_app.records.items import Form, Item
from newsfilter_app.store import items
from newsfilter_app.store.database import Database
from newsfilter_app.timeline.loader import Timeline
from newsfilter_app.timeline.rows import Rows
from newsfilter_app.timeline.views import TRAY

Index = QModelIndex | QPersistentModelIndex
MATCH_NAMES = ("", "Poor match", "Weak match", "Fair match", "Good match", "Strong match")

_ROWS_READ_AT_ONCE = 12
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Row:
    item: Item
    match: int  # an index into MATCH_NAMES
    note: str  # why it is asked about, or the rule that applies to it
    reason: str = ""  # for its band, if that does not follow from its score

    @property
    def origin(self) -> str:
        item = self.item
        if not item.is_mail or (item.group_size > 1 and not item.in_thread):
            return item.source + f" and {item.group_size - 1} more" * (item.group_size > 1)
        length = f"{item.group_size} messages" * (item.group_size > 1)
        parts = item.author or item.sender, length, "" if item.personal else item.source
        return " · ".join(dict.fromkeys(filter(None, parts)))

    @property
    def age(self) -> str:
        minutes = int((datetime.now(UTC) - self.item.published).total_seconds()) // 60
        for unit, length, most in (("min", 1, 60), ("h", 60, 24), ("d", 24 * 60, 30)):
            if minutes < length * most:
                return f"{minutes // length} {unit}" if minutes > 0 else "now"
        return f"{self.item.published:%b %Y}"

    @property
    def spoken(self) -> str:
        item = self.item
        marks = ("" if item.read else "unread", "starred" * item.group_starred)
        rating = f"thumbs {item.rating}" if item.rating else ""
        parts = (item.title, self.origin, self.age, MATCH_NAMES[self.match], *marks, rating)
        return ", ".join(filter(None, (*parts, *(w.in_words for w in item.warnings), self.note)))


class ItemModel(QAbstractListModel):
    def __init__(self, parent: QObject, db: Database) -> None:
        super().__init__(parent)
        self.rows = Rows.none()
        self.questions: dict[int, Question] = {}  # also those that have since left the tray
        self._db = db
        self._timeline: Timeline | None = None
        self._items: dict[int, Item] = {}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            row = self.row_at(index.row())
            return row and row.spoken
        return None

    def row_at(self, position: int) -> Row | None:
        """None past either end, and for an item that has just been removed."""
        if self._timeline is None or not 0 <= position < len(self.rows):
            return None
        item_id = int(self.rows.ids[position])
        if item_id not in self._items:
            ahead = self.rows.ids[position : position + _ROWS_READ_AT_ONCE].tolist()
            self._items |= {item.id: item for item in items.get_many(self._db, ahead)}
        if (item := self._items.get(item_id)) is None:
            return None
        if self._timeline.query.view is TRAY:  # with no match shown, to sway no answer
            return Row(item, 0, self.questions[item_id].asked_because)
        filtered = self._timeline.filtered
        note = str(filtered.catalogue.rule_for(item_id) or "")
        is_news = item.form is not Form.LETTER and not item.personal
        reason = filtered.reason(item_id)
        note = note or EXPLORING * (reason == EXPLORING)
        return Row(item, filtered.match(item_id) if is_news else 0, note, reason)

    def position_of(self, item_id: int) -> int | None:
        found = np.flatnonzero(self.rows.ids == item_id)
        return int(found[0]) if len(found) else None

    def replace(self, timeline: Timeline, rows: Rows) -> None:
        self.beginResetModel()
        self._take(timeline, rows)
        self.endResetModel()

    def update(self, timeline: Timeline, rows: Rows) -> None:
        """Take new rows, leaving the selection and the scroll position as they are."""
        before, after = len(self.rows), len(rows)
        if after > before:
            self.beginInsertRows(_ROOT, before, after - 1)
        elif after < before:
            self.beginRemoveRows(_ROOT, after, before - 1)
        self._take(timeline, rows)
        if after > before:
            self.endInsertRows()
        elif after < before:
            self.endRemoveRows()

    def forget_items(self) -> None:
        self._items.clear()

    def _take(self, timeline: Timeline, rows: Rows) -> None:
        self._timeline, self.rows = timeline, rows
        self.questions |= {
            question.item_id: question for question in timeline.filtered.ranking.tray
        }
        self.forget_items()
