"""The far end of a `Worker`: runs jobs in a child process. Imports no Qt."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from newsfilter_app.errors import describe
from newsfilter_app.gui.idle import IDLE_AFTER_SECONDS, give_memory_back
from newsfilter_app.profile.logs import log_through


class Reply(Enum):
    PROGRESS = auto()
    LOG = auto()
    DONE = auto()
    FAILED = auto()


class _LogToParent(logging.Handler):
    def __init__(self, send: Callable[[Reply, Any], None]) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send(Reply.LOG, (record.name, record.levelno, self.format(record)))


def serve(parent: "Connection[Any, Any]") -> None:
    sending = threading.Lock()

    def send(kind: Reply, value: Any) -> None:
        with sending:
            parent.send((kind, value))

    log_through(_LogToParent(send))
    multiprocessing.current_process().daemon = False  # a daemon may not have children
    if sys.platform != "win32":
        os.setpgrp()
        os.nice(5)  # drawing comes first
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            if not parent.poll(IDLE_AFTER_SECONDS):
                give_memory_back()
            function, arguments, reports = parent.recv()
            keywords = {"report": partial(send, Reply.PROGRESS)} if reports else {}
            send(*outcome(partial(function, *arguments, **keywords)))


def outcome(job: Callable[[], Any]) -> tuple[Reply, Any]:
    try:
        return Reply.DONE, job()
    except Exception as error:  # noqa: BLE001  (the window must hear of every failure)
        return Reply.FAILED, describe(error)


def end_with_its_children(pid: int) -> None:
    if sys.platform == "win32":
        with suppress(OSError):
            os.kill(pid, signal.SIGTERM)
        return
    for kill in (os.killpg, os.kill):  # a child that is still starting leads no group yet
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        end_with_its_children(os.getpid())
