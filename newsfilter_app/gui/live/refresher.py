"""Runs syncs in child processes: on request, on a timer, and when a mail server has news."""

import threading
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from newsfilter_app.gui.live.open_profile import OpenProfile
from newsfilter_app.gui.worker import GuiCaller, Worker
from newsfilter_app.records.sources import SourceKind
from newsfilter_app.store import sources
from newsfilter_app.store.mail import accounts
from newsfilter_app.sync.accounts.imap.watch import watch_mail
from newsfilter_app.sync.tally import SyncProgress
from newsfilter_app.views import errands
from newsfilter_app.views.errands import SyncRequest

_ON_THE_TIMER = SyncRequest(due_only=True, with_mail=False)  # mail keeps its own time
_MAIL_NEWS = SyncRequest(due_only=True, feed_ids=())


class Refresher(QObject):
    """Feeds and mail each have a process, so that neither waits for the other's servers."""

    progressed = Signal(SyncProgress)
    finished = Signal(SyncProgress)

    def __init__(self, opened: OpenProfile) -> None:
        super().__init__(opened)
        self._opened = opened
        self._feeds, self._mail = self._lanes = _Lane(opened), _Lane(opened)
        for lane in self._lanes:
            lane.progressed.connect(self._report)
        self.timer = QTimer(self)
        self.timer.timeout.connect(partial(self.request, _ON_THE_TIMER))
        opened.settings_changed.connect(self._set_interval)
        self._closed = threading.Event()
        self._set_interval()

    def start(self) -> None:
        mail_has_news = partial(GuiCaller(self).post, partial(self.request, _MAIL_NEWS))
        watching = self._opened.profile, mail_has_news, self._closed
        if self._opened.is_open:
            self.timer.start()
            threading.Thread(target=watch_mail, args=watching, daemon=True).start()
            self.request(_ON_THE_TIMER)

    @property
    def busy(self) -> bool:
        return any(lane.worker.busy for lane in self._lanes)

    def request(self, request: SyncRequest) -> None:
        if self._closed.is_set():
            return
        if request.feed_ids != () and sources.listed(self._opened.db, SourceKind.FEED):
            self._feeds.add(replace(request, with_mail=False))
        if request.with_mail and accounts.listed(self._opened.db):
            self._mail.add(replace(request, feed_ids=()))

    def close(self) -> None:
        self._closed.set()
        self.timer.stop()
        for lane in self._lanes:
            lane.worker.stop()

    def _set_interval(self) -> None:
        if self.timer.interval() != (wanted := self._opened.settings.refresh_minutes * 60_000):
            self.timer.setInterval(wanted)

    def _report(self) -> None:
        total = self._feeds.progress + self._mail.progress
        if self.busy:
            self.progressed.emit(total)
        else:
            self._feeds.progress = self._mail.progress = SyncProgress()
            self.finished.emit(total)


class _Lane(QObject):
    """Runs syncs one after another."""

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
            errands.sync,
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
