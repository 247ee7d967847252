"""Dialogs that ask for one thing."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from newsfilter_app.gui.dialogs.base import Dialog, folder_chooser
from newsfilter_app.gui.widgets import icon
from newsfilter_app.timeline.sidebar import SidebarEntry


def ask_for_name(parent: QWidget, current: str, on_answer: Callable[[str], object]) -> None:
    dialog, field = Dialog(parent, "Rename", "Rename"), QLineEdit(current)
    field.selectAll()
    dialog.form.addRow("&Name", field)
    dialog.lay_out(dialog.form)
    dialog.accepted.connect(lambda: on_answer(field.text()))
    dialog.open()


def ask_for_folder(
    parent: QWidget, folders: Iterable[str], current: str, on_answer: Callable[[str], object]
) -> None:
    dialog, field = Dialog(parent, "Move to a folder", "Move"), folder_chooser(folders, current)
    dialog.form.addRow("&Folder", field)
    dialog.lay_out(dialog.form)
    dialog.accepted.connect(lambda: on_answer(field.currentText()))
    dialog.open()


class GoToDialog(Dialog):
    """Finds an entry by any parts of its name."""

    def __init__(
        self,
        parent: QWidget,
        entries: Iterable[SidebarEntry],
        pages: Mapping[str, str],
        on_answer: Callable[[str], object],
    ) -> None:
        super().__init__(parent, "Go to", "Go")
        self._on_answer = on_answer
        self._choices = [(entry.key, entry.title, entry.icon) for entry in entries]
        self._choices += [(key, title, key) for key, title in pages.items()]
        self.name = QLineEdit(placeholderText="Part of a name")
        self.name.setAccessibleName("Part of a name")
        self._matches = QListWidget()
        self._matches.setAccessibleName("Matching places")
        self._matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._matches.itemClicked.connect(self.submit)
        self.name.textChanged.connect(self._list_matches)
        self.lay_out(self.name, self._matches)
        self._list_matches()

    def submit(self) -> None:
        if chosen := self._matches.currentItem():
            self.accept()
            self._on_answer(chosen.data(Qt.ItemDataRole.UserRole))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._matches.setCurrentRow(
                (self._matches.currentRow() + step) % max(self._matches.count(), 1)
            )
        else:
            super().keyPressEvent(event)

    def _list_matches(self) -> None:
        typed = self.name.text().casefold()
        matching = [c for c in self._choices if all(w in c[1].casefold() for w in typed.split())]
        matching.sort(key=lambda choice: not choice[1].casefold().startswith(typed))
        self._matches.clear()
        for key, title, picture in matching:
            QListWidgetItem(icon(picture), title, self._matches).setData(
                Qt.ItemDataRole.UserRole, key
            )
        self._matches.setCurrentRow(0)
