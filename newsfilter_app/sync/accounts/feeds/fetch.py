"""Fetches the feeds, and stores each one's posts as they arrive.

Three things go on at once: a thread fetches, other processes parse, and the caller stores.
"""

import asyncio
import logging
import sys
from collections.abc import Callable, Collection, Iterator, Set
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from queue import Empty, SimpleQueue
from typing import TypeAlias

from newsfilter_app.errors import SourceError, StoreError, describe
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import Settings
from newsfilter_app.records.feeds import Listing
from newsfilter_app.sources.feeds.reading import Reader, open_reader
from newsfilter_app.sources.feeds.requests import feed_request
from newsfilter_app.sources.http import Client, Response, open_client
from newsfilter_app.sources.http_errors import BusyError, GoneError
from newsfilter_app.store import feeds, posts, sources
from newsfilter_app.store.database import Database, open_store, spare_the_disk, transaction
from newsfilter_app.store.feeds import FeedState
from newsfilter_app.sync.accounts.feeds.changes import apply_changes, find_changes
from newsfilter_app.sync.accounts.feeds.full_text import fetch_awaited_full_text
from newsfilter_app.sync.accounts.feeds.logins import load_auth
from newsfilter_app.sync.accounts.feeds.polling import is_due, may_ask
from newsfilter_app.sync.tally import Tally

Download: TypeAlias = Future[tuple[Response, Listing | None]]  # None if nothing has changed

_ITEMS_WORTH_CATCHING_UP = 200
_LULL_SECONDS = 0.5

log = logging.getLogger(__name__)


def sync_feeds(
    profile: Profile,
    settings: Settings,
    tally: Tally,
    *,
    due_only: bool,
    only: Collection[int] | None = None,
    catch_up: Callable[[], None] = lambda: None,
    get_ready: Callable[[], None] = lambda: None,
) -> None:
    """`due_only` is for the timer. Naming a feed in `only` tries it even if it was gone.

    `catch_up` is called when there are new items and nothing else to do but wait for servers,
    and `get_ready` before the first reply, if a new feed makes it certain that items will come.
    """
    started = datetime.now(UTC)
    with open_store(profile.store_path) as db:
        spare_the_disk(db)
        wanted = [
            feed
            for feed in feeds.subscribed(db)
            if (not feed.gone if only is None else feed.source_id in only)
            and may_ask(feed, started)
            and (not due_only or is_due(feed, settings, started))
        ]
        if not wanted:
            return
        tally.expect(len(wanted))
        with _quick_turns(), open_reader() as reader, open_client() as client:
            fetcher = _Fetcher(profile, client, reader)
            downloads = {fetcher.start(f, posts.listed_digests(db, f.source_id)): f for f in wanted}
            if any(feed.checked is None for feed in wanted):
                get_ready()
            for download in _as_they_arrive(downloads, tally, catch_up):
                _finish(db, downloads.pop(download), download, tally, started)
                fetcher.release(download)
                tally.finished_source()
            fetch_awaited_full_text(db, client, reader, {feed.source_id for feed in wanted})


@contextmanager
def _quick_turns() -> Iterator[None]:
    """A request needs the interpreter many times, and by default waits 5 ms for it each time."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


class _Fetcher:
    def __init__(self, profile: Profile, client: Client, reader: Reader) -> None:
        self._profile, self._client, self._reader = profile, client, reader
        self._one_prompt_at_a_time = asyncio.Lock()

    def start(self, feed: FeedState, known: Set[int]) -> Download:
        return self._client.run(self._download, feed, known)

    def release(self, download: Download) -> None:
        if not download.exception():
            self._client.add_to_backlog(-len(download.result()[0].body))

    async def _download(self, feed: FeedState, known: Set[int]) -> tuple[Response, Listing | None]:
        login = None
        if feed.login:
            async with self._one_prompt_at_a_time:
                login = await asyncio.to_thread(load_auth, self._profile, feed.login)
        response = await self._client.fetch(feed_request(feed.address, login, feed.validators))
        self._client.add_to_backlog(len(response.body))
        if response.unchanged:
            return response, None
        try:
            listing = self._reader.feed(response.body, response.url, response.charset, known)
            return response, await asyncio.wrap_future(listing)
        except Exception:
            self._client.add_to_backlog(-len(response.body))
            raise


def _as_they_arrive(
    downloads: Collection[Download], tally: Tally, catch_up: Callable[[], None]
) -> Iterator[Download]:
    arrived: SimpleQueue[Download] = SimpleQueue()
    for download in downloads:
        download.add_done_callback(arrived.put)
    caught_up_to = 0
    for _ in range(len(downloads)):
        if backlog := tally.progress.new - caught_up_to:
            with suppress(Empty):
                yield arrived.get(backlog < _ITEMS_WORTH_CATCHING_UP, _LULL_SECONDS)
                continue
            caught_up_to += backlog
            catch_up()
        yield arrived.get()


def _finish(
    db: Database, feed: FeedState, download: Download, tally: Tally, started: datetime
) -> None:
    try:
        tally.stored(_store(db, feed, *download.result(), started))
        return
    except SourceError as error:
        log.info("Feed %d failed: %s", feed.source_id, error)
        failure = error
    except StoreError:
        raise
    except Exception as bug:  # noqa: BLE001 - a fault of ours on one feed must not cost the others
        failure = SourceError(describe(bug))
    _record_outcome(db, feed, started, failure)
    tally.failed(feed.address, str(failure))


def _store(
    db: Database, feed: FeedState, response: Response, listing: Listing | None, started: datetime
) -> int:
    """Returns the number of new items."""
    if listing is None:
        _record_outcome(db, feed, started)
        return 0
    changes, now = find_changes(db, feed.source_id, listing), datetime.now(UTC)
    with transaction(db):
        if feeds.get(db, feed.source_id) != feed:
            return 0  # the user has removed the feed meanwhile, and perhaps added it again
        apply_changes(db, changes, now)
        # The ETag of a reply that broke off stands for posts that we have not seen.
        feeds.set_validators(db, feed.source_id, response.validators if listing.is_whole else {})
        if changes.new or feed.last_news is None:
            feeds.note_news(db, feed.source_id, now)
        if listing.title and listing.title != feed.published_title:
            sources.set_published_title(db, feed.source_id, listing.title)
        if response.permanent_url != feed.address:
            feeds.move(db, feed.source_id, feed.address, response.permanent_url)
        _record_outcome(db, feed, started)
    return len(changes.new)


def _record_outcome(
    db: Database, feed: FeedState, started: datetime, error: SourceError | None = None
) -> None:
    wait_until = error.until if isinstance(error, BusyError) else None
    gone = isinstance(error, GoneError)
    with transaction(db):
        if feeds.get(db, feed.source_id):
            feeds.note_check(db, feed.source_id, started, wait_until=wait_until, gone=gone)
            sources.record_outcome(db, feed.source_id, str(error) if error else None, started)
