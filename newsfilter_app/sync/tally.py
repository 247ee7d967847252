"""Counts what a sync has done so far."""

import threading
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Failure:
    source: str  # a feed's address, or a mail account's name
    error: str


@dataclass(frozen=True)
class SyncProgress:
    sources: int = 0
    finished: int = 0
    new: int = 0
    failed: tuple[Failure, ...] = ()

    def __add__(self, other: "SyncProgress") -> "SyncProgress":
        return SyncProgress(
            self.sources + other.sources,
            self.finished + other.finished,
            self.new + other.new,
            self.failed + other.failed,
        )

    @property
    def summary(self) -> str:
        return f"{self.new:,} new" + (f", {len(self.failed)} failed" if self.failed else "")


class Tally:
    """Shared by the threads of one sync. Every change is passed to `report`."""

    def __init__(self, report: Callable[[SyncProgress], None] = lambda _: None) -> None:
        self.progress = SyncProgress()
        self._report = report
        self._lock = threading.Lock()

    def expect(self, sources: int) -> None:
        self._add(SyncProgress(sources=sources))

    def stored(self, new_items: int) -> None:
        self._add(SyncProgress(new=new_items))

    def failed(self, source: str, error: str) -> None:
        self._add(SyncProgress(failed=(Failure(source, error),)))

    def finished_source(self) -> None:
        self._add(SyncProgress(finished=1))

    def _add(self, step: SyncProgress) -> None:
        with self._lock:
            self.progress += step
            self._report(self.progress)
