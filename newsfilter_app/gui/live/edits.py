"""Writes the user's changes in order, and keeps the steps that Undo takes back."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from newsfilter_app.actions.step import Step
from newsfilter_app.gui.live.store_thread import StoreThread
from newsfilter_app.store.database import Database

_STEPS_KEPT = 500


class Edits(QObject):
    written = Signal()  # after the commit: nothing is shown as done before it is safe
    stepped = Signal(Step)
    undone = Signal(object)  # the step, or None if there was none
    failed = Signal(str)

    def __init__(self, parent: QObject, store: Path) -> None:
        super().__init__(parent)
        self.writer = StoreThread(self, store, self.failed.emit)
        # Only that thread touches them, so an undo right after a key finds the key's step.
        self._steps: deque[Step] = deque(maxlen=_STEPS_KEPT)

    def write(self, function: Callable[..., object], *arguments: Any) -> None:
        """Call `function(db, *arguments)`, with no way back."""
        self.writer.run(lambda db: function(db, *arguments), lambda _: self.written.emit())

    def after_writing(self, call: Callable[[], object]) -> None:
        self.writer.run(lambda _: None, lambda _: call())

    def step(self, function: Callable[..., Step], *arguments: Any) -> None:
        def take(db: Database) -> Step:
            self._steps.append(step := function(db, *arguments))
            return step

        self.writer.run(take, self._on_stepped)

    def undo(self) -> None:
        self.writer.run(self._take_back, self._on_undone)

    def forget_steps(self) -> None:
        """After what cannot be undone, so that Undo does not take back something else instead."""
        self.writer.run(lambda _: self._steps.clear(), bool)

    def _take_back(self, db: Database) -> Step | None:
        if not self._steps:
            return None
        step = self._steps.pop()
        step.take_back(db)
        return step

    def _on_stepped(self, step: Step) -> None:
        self.written.emit()
        self.stepped.emit(step)

    def _on_undone(self, step: Step | None) -> None:
        self.written.emit()
        self.undone.emit(step)
