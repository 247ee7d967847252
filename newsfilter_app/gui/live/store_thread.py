"""A thread with its own connection, so that the GUI never waits for the disk or for a lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from newsfilter_app.gui.worker import Callback, GuiCaller, attempt
from newsfilter_app.store.database import Database, connect, explaining_faults


class StoreThread(QObject):
    def __init__(self, parent: QObject, path: Path, on_error: Callable[[str], object]) -> None:
        super().__init__(parent)
        self._path = path
        self._on_error = on_error
        self._caller = GuiCaller(self)
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._db: Database | None = None
        self._closed = False
        self._unfinished = 0

    @property
    def busy(self) -> bool:
        return self._unfinished > 0

    def run(self, job: Callable[[Database], Any], on_done: Callable[[Any], object]) -> None:
        """Jobs run in the order given."""

        def work() -> None:
            callback, value = attempt(partial(self._with_store, job), on_done, self._on_error)
            self._caller.post(partial(self._answer, callback, value))

        if not self._closed:
            self._unfinished += 1
            self._thread.submit(work)

    def close(self) -> None:
        """Finishes the jobs that wait, since one may be a rating."""
        if not self._closed:
            self._closed = True
            self._thread.submit(self._disconnect)
            self._thread.shutdown()

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()

    def _with_store(self, job: Callable[[Database], Any]) -> Any:
        self._db = self._db or connect(self._path)
        with explaining_faults(self._path):
            return job(self._db)

    def _answer(self, callback: Callback, value: Any) -> None:
        self._unfinished -= 1
        if callback and not self._closed:
            callback(value)
