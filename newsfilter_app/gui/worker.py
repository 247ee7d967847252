"""Keeps slow work off the GUI thread, and hands its results back on that thread."""

import logging
import multiprocessing
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from newsfilter_app.gui.child import Reply, end_with_its_children, outcome, serve

Callback = Callable[[Any], object] | None

_DIED = "A background process ended unexpectedly. Nothing was lost; try again."


class GuiCaller(QObject):
    """Carries calls from any thread to the GUI thread, for as long as its parent lives."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the parent has gone, so nobody is waiting
            self._posted.emit(call)

    def _call(self, call: Callable[[], object]) -> None:
        call()


@dataclass(frozen=True)
class _Job:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    callbacks: dict[Reply, Callback]


class _Child:
    """One child process, and the thread that feeds it jobs in order."""

    def __init__(self, deliver: Callable[["_Child", _Job, Reply, Any], None]) -> None:
        self.jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._deliver = deliver
        self._process: BaseProcess | None = None
        self._ended = False
        self._changing = threading.Lock()
        threading.Thread(target=self._feed, daemon=True).start()

    def end(self) -> None:
        with self._changing:
            self._ended = True
            self._reap()
        self.jobs.put(None)

    def _feed(self) -> None:
        while job := self.jobs.get():
            with self._changing:
                if self._ended:
                    return
                if self._process is None or not self._process.is_alive():
                    pipe = self._start()
            try:
                self._converse(pipe, job)
            except (EOFError, OSError):
                with self._changing:
                    self._reap()
                self._deliver(self, job, Reply.FAILED, _DIED)

    def _start(self) -> "Connection[Any, Any]":
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        return ours

    def _reap(self) -> None:
        process, self._process = self._process, None
        if process and process.pid and process.is_alive():
            end_with_its_children(process.pid)

    def _converse(self, pipe: "Connection[Any, Any]", job: _Job) -> None:
        pipe.send((job.function, job.arguments, job.callbacks[Reply.PROGRESS] is not None))
        kind = None
        while kind not in (Reply.DONE, Reply.FAILED):
            kind, value = pipe.recv()
            if kind is Reply.LOG:
                name, level, text = value
                logging.getLogger(name).log(level, "%s", text)
            else:
                self._deliver(self, job, kind, value)


class Worker(QObject):
    """Runs module-level functions one after another in a child process, started on demand."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._caller = GuiCaller(self)
        self._child: _Child | None = None
        self._unfinished = 0

    @property
    def busy(self) -> bool:
        return self._unfinished > 0

    def run(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        on_done: Callback = None,
        on_error: Callback = None,
        on_progress: Callback = None,
    ) -> None:
        """With `on_progress`, the function is also given `report`, to call with each step."""
        self._child = self._child or _Child(self._post)
        self._unfinished += 1
        callbacks = {Reply.DONE: on_done, Reply.FAILED: on_error, Reply.PROGRESS: on_progress}
        self._child.jobs.put(_Job(function, arguments, callbacks))

    def stop(self) -> None:
        """End the child. The jobs that it had are dropped without a call back."""
        if self._child:
            self._child.end()
        self._child, self._unfinished = None, 0

    def _post(self, child: _Child, job: _Job, kind: Reply, value: Any) -> None:
        self._caller.post(partial(self._answer, child, job, kind, value))

    def _answer(self, child: _Child, job: _Job, kind: Reply, value: Any) -> None:
        if child is not self._child:
            return
        self._unfinished -= kind is not Reply.PROGRESS
        if callback := job.callbacks[kind]:
            callback(value)


def in_process(
    parent: QObject,
    function: Callable[..., Any],
    *arguments: Any,
    on_done: Callable[[Any], object],
    on_error: Callable[[str], object],
) -> Worker:
    """Run one job in a child process of its own, so that it waits for no other."""
    worker = Worker(parent)

    def finish(callback: Callable[[Any], object], value: Any) -> None:
        worker.stop()
        worker.deleteLater()
        callback(value)

    done, failed = partial(finish, on_done), partial(finish, on_error)
    worker.run(function, *arguments, on_done=done, on_error=failed)
    return worker


def in_thread(
    parent: QObject,
    function: Callable[..., Any],
    *arguments: Any,
    on_done: Callback = None,
    on_error: Callback = None,
) -> None:
    """For work that waits rather than computes: the network, the keyring, a query."""
    caller = GuiCaller(parent)

    def answer(kind: Reply, value: Any) -> None:
        caller.deleteLater()
        if callback := on_done if kind is Reply.DONE else on_error:
            callback(value)

    def work() -> None:
        caller.post(partial(answer, *outcome(partial(function, *arguments))))

    threading.Thread(target=work, daemon=True).start()
