"""Typing an interest, and the menu that steers one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from newsfilter_app.actions import interests as actions
from newsfilter_app.gui.dialogs.ask import ask_for_name
from newsfilter_app.gui.dialogs.base import Dialog
from newsfilter_app.gui.live.edits import Edits
from newsfilter_app.gui.widgets import button, label, row
from newsfilter_app.records.interests import LEVELS, Interest

HINT = "A few words, such as “ice hockey”. One interest at a time."


class InterestField(QWidget):
    def __init__(self, edits: Edits, then: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self._edits, self._then = edits, then
        self.text = QLineEdit(placeholderText="ice hockey")
        self.text.setAccessibleName("An interest, in your own words")
        self.text.returnPressed.connect(self.add)
        more, less = (
            button("More of this", self.add),
            button("Less of this", partial(self.add, False)),
        )
        self.setLayout(row(self.text, more, less))
        self.setFocusProxy(self.text)

    def add(self, liked: bool = True) -> None:
        if phrase := self.text.text().strip():
            self._edits.step(actions.add, phrase, liked)
            self.text.clear()
            self._then()


def ask_for_interest(parent: QWidget, edits: Edits) -> None:
    dialog = Dialog(parent, "Add an interest")
    dialog.lay_out(label(HINT, "muted"), field := InterestField(edits, dialog.accept))
    field.setFocus()
    dialog.open()


def interest_menu(parent: QWidget, edits: Edits, interest: Interest) -> QMenu:
    menu, id_ = QMenu(parent), interest.id

    def rename() -> None:
        ask_for_name(parent.window(), interest.name, partial(edits.step, actions.rename, id_))

    if interest.liked:
        for text, steps in (("&More of this", 1), ("&Less of this", -1)):
            action = menu.addAction(text, partial(edits.step, actions.ask_for, id_, steps))
            action.setEnabled(interest.level + steps in LEVELS)
        pause = partial(edits.step, actions.pause, id_, not interest.paused)
        menu.addAction("Re&sume" if interest.paused else "&Pause", pause)
        menu.addAction("Re&name…", rename)
    menu.addAction("&Remove", partial(edits.step, actions.remove, id_))
    return menu
