"""Reads feeds and pages in other processes.

There the parsing runs beside the fetching and storing, and can be ended if it takes too long.
Only those processes import the parsers.
"""

import gc
import multiprocessing
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Set
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from newsfilter_app.errors import SourceError
from newsfilter_app.records.feeds import Listing

# A document has this long, and a second more for each 250 kB.
READING_SECONDS = 20
_BYTES_FOR_A_SECOND = 250_000
_PROCESSES = 2  # so that one slow document holds up no other

Result = TypeVar("Result")


class NotAFeedError(SourceError):
    pass


class Reader:
    """Made by `open_reader`. Its futures raise `SourceError`."""

    def __init__(self) -> None:
        self._jobs = ThreadPoolExecutor(_PROCESSES)
        self._children = [_Child() for _ in range(_PROCESSES)]
        self._idle = list(self._children)

    def feed(
        self, body: bytes, url: str, charset: str, known: Set[int] = frozenset()
    ) -> Future[Listing]:
        """Posts whose digest is `known` are passed over."""
        return self._jobs.submit(self._call, _read_feed, body, url, charset, known)

    def article(self, body: bytes, url: str, charset: str) -> Future[tuple[str, str]]:
        """The text and the clean HTML of a page's article."""
        return self._jobs.submit(self._call, _read_article, body, url, charset)

    def close(self) -> None:
        self._jobs.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.interrupt()
        self._jobs.shutdown()
        for child in self._children:
            child.end()

    def _call(self, read: Callable[..., Result], body: bytes, *arguments: object) -> Result:
        child = self._idle.pop()  # the one used last, so a second starts only when it is needed
        try:
            seconds = READING_SECONDS + len(body) // _BYTES_FOR_A_SECOND
            outcome: Result | Exception = child.call(seconds, read, body, *arguments)
        finally:
            self._idle.append(child)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


class _Child:
    """A process that is started when needed, and started anew after it has ended."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection[Any, Any]] | None = None

    def call(self, seconds: int, *job: object) -> Any:
        if self._running and not self._running[0].is_alive():
            self.end()
        _, pipe = self._running = self._running or _start_child()
        try:
            pipe.send(job)
            if pipe.poll(seconds):
                return pipe.recv()
            fault = f"Reading it took longer than the limit of {seconds} seconds."
        except (EOFError, OSError):
            fault = "The process that was reading it stopped."
        self.end()
        raise SourceError(fault)

    def interrupt(self) -> None:
        """Safe to call from any thread."""
        if running := self._running:
            running[0].kill()

    def end(self) -> None:
        if self._running:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.join()
            pipe.close()


@contextmanager
def open_reader() -> Iterator[Reader]:
    """No process starts before the first document. Leaving the block drops unfinished work."""
    reader = Reader()
    try:
        yield reader
    finally:
        reader.close()


def _start_child() -> "tuple[BaseProcess, Connection[Any, Any]]":
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with theirs:
        process = context.Process(target=_serve, args=[theirs], daemon=True)
        process.start()
    return process, ours


def _serve(parent: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    gc.set_threshold(50_000)
    if sys.platform != "win32":
        os.nice(3)  # fetching and storing have one thread between them, which sets the pace
    warnings.simplefilter("ignore")  # the libraries' advice is not for our users
    with suppress(EOFError, OSError):
        while True:
            read, *arguments = parent.recv()
            try:
                outcome = read(*arguments)
            except Exception as error:  # noqa: BLE001 - the parent raises it
                error.add_note("".join(traceback.format_tb(error.__traceback__)))
                outcome = error
            parent.send(outcome)


def _read_feed(body: bytes, url: str, charset: str, known: Set[int]) -> Listing:
    from newsfilter_app.sources.feeds.parse import parse_feed

    return parse_feed(body, url, charset, known)


def _read_article(body: bytes, url: str, charset: str) -> tuple[str, str]:
    from newsfilter_app.sources.feeds.article import extract_article

    return extract_article(body, url, charset)
