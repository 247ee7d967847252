"""Runs syncs in child processes: on request, and whenever an account is due."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.worker import GuiCaller, Worker
from newsfilter_app.jobs.catalogue import Job
from newsfilter_app.records.sync import SyncProgress, SyncRequest
from newsfilter_app.store import accounts
from newsfilter_app.sync.schedule import Scheduler


class Refresher(QObject):
    """Each account has a process, so that none waits for another's server."""

    progressed = Signal(SyncProgress)
    finished = Signal(SyncProgress)

    def __init__(self, opened: OpenProfile) -> None:
        super().__init__(opened)
        self._opened = opened
        self._queues: dict[str, _SyncQueue] = {}
        self._caller = GuiCaller(self)
        self.scheduler = Scheduler(opened.profile, opened.settings.refresh_minutes, self._on_due)
        opened.settings_changed.connect(self._set_interval)

    def start(self) -> None:
        if self._opened.is_open:
            self.scheduler.start()

    @property
    def busy(self) -> bool:
        return any(queue.worker.busy for queue in self._queues.values())

    def request(self, request: SyncRequest) -> None:
        for account in accounts.in_use(self._opened.db) if self._opened.is_open else ():
            if request.covers(account.key):
                self._queue_of(account.key).add(replace(request, accounts=(account.key,)))

    def close(self) -> None:
        self.scheduler.stop()
        for queue in self._queues.values():
            queue.worker.stop()

    def _on_due(self, key: str) -> None:
        self._caller.post(partial(self.request, SyncRequest((key,), due_only=True)))

    def _queue_of(self, key: str) -> "_SyncQueue":
        if key not in self._queues:
            self._queues[key] = _SyncQueue(self._opened)
            self._queues[key].progressed.connect(self._report)
        return self._queues[key]

    def _set_interval(self) -> None:
        self.scheduler.refresh_minutes = self._opened.settings.refresh_minutes

    def _report(self) -> None:
        total = sum((queue.progress for queue in self._queues.values()), SyncProgress())
        if self.busy:
            self.progressed.emit(total)
            return
        for queue in self._queues.values():
            queue.progress = SyncProgress()
        self.finished.emit(total)


class _SyncQueue(QObject):
    """Runs one account's syncs, one after another."""

    progressed = Signal()

    def __init__(self, opened: OpenProfile) -> None:
        super().__init__(opened)
        self.worker = Worker(self)
        self.progress = SyncProgress()
        self._opened = opened
        self._waiting: list[SyncRequest] = []

    def add(self, request: SyncRequest) -> None:
        if request not in self._waiting:
            self._waiting.append(request)
        if not self.worker.busy:
            self._start_next()
            self.progressed.emit()

    def _start_next(self) -> None:
        self.worker.run(
            Job.SYNC,
            self._opened.profile,
            self._waiting.pop(0),
            on_progress=self._on_progress,
            on_done=self._on_done,
            on_error=self._on_failed,
        )

    def _on_progress(self, progress: SyncProgress) -> None:
        self.progress = progress
        self.progressed.emit()

    def _on_done(self, done: SyncProgress) -> None:
        if self._waiting:
            self._start_next()
        else:
            self.worker.stop()  # which gives its memory back
        self._opened.catch_up()
        self._on_progress(done)

    def _on_failed(self, message: str) -> None:
        self._on_done(SyncProgress())
        self._opened.failed.emit(f"The refresh stopped. {message}")
