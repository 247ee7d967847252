"""Encodes a sync's new items while it waits for its servers, so that the next list need not."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile import text_models
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import load_settings
from newsfilter_app.ranking import encoding
from newsfilter_app.records.sync import SyncProgress
from newsfilter_app.store import embeddings, evidence, features, items
from newsfilter_app.store.database import open_store

_MOST_NEW = 1500  # items; after more, the sync would end much later
_BATCH = 20
_PAUSE_SECONDS = 0.05


@contextmanager
def encoding_ahead(profile: Profile) -> Iterator[Callable[[SyncProgress], None]]:
    """Yields a sync's `report`. It does nothing unless a ranking has used the text model before."""
    with open_store(profile.store_path) as db:
        is_in_use = embeddings.encoder_name(db) and evidence.is_any(db)
        ahead = _Ahead(profile, features.newest_item_by(db))
    if not is_in_use:
        yield lambda _: None
        return
    with ThreadPoolExecutor(1) as thread:
        reading = thread.submit(ahead.read)
        try:
            yield ahead.report
        finally:
            ahead.end()
    with suppress(NewsfilterError):  # the next ranking says what is wrong with the model
        reading.result()
        ahead.store()


class _Ahead:
    """The encoder remembers what it has read. Nothing is stored before the end, because an
    embedding is blended with those of its batch, and must not depend on the servers' pace."""

    def __init__(self, profile: Profile, last_id: int) -> None:
        self._profile, self._last_id, self._new = profile, last_id, 0
        self._woken, self._ended = threading.Event(), threading.Event()
        self._files: text_models.ModelFiles | None = None

    def report(self, progress: SyncProgress) -> None:
        if progress.new > self._new:
            self._new = progress.new
            self._woken.set()

    def end(self) -> None:
        self._ended.set()
        self._woken.set()

    def read(self) -> None:
        self._woken.wait()
        self._files = text_models.find(load_settings(self._profile)) if self._new else None
        with open_store(self._profile.store_path) as db:
            while self._files and self._new <= _MOST_NEW and not self._ended.is_set():
                if ids := items.unread_news_after(db, self._last_id, _BATCH):
                    encoding.embed(self._files, features.texts(db, ids))
                    self._last_id = ids[-1]
                else:
                    self._ended.wait(_PAUSE_SECONDS)

    def store(self) -> None:
        if self._files and self._new <= _MOST_NEW:
            with open_store(self._profile.store_path) as db:
                if len(due := encoding.backlog(db, self._files, [])) <= _MOST_NEW:
                    encoding.encode(db, due)
