"""One whole sync: fetch feeds and mail side by side, then group, expire, index and file."""

import logging
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.locks import one_sync_at_a_time
from newsfilter_app.profile.settings import load_settings
from newsfilter_app.ranking.indexing import Indexer
from newsfilter_app.store.database import open_store, spare_the_disk
from newsfilter_app.sync.accounts.feeds.fetch import sync_feeds
from newsfilter_app.sync.accounts.imap.filing import file_automatically
from newsfilter_app.sync.accounts.imap.run import sync_mail
from newsfilter_app.sync.retention import expire_items
from newsfilter_app.sync.stories import group_new_stories
from newsfilter_app.sync.tally import SyncProgress, Tally

log = logging.getLogger(__name__)


def sync(
    profile: Profile,
    *,
    due_only: bool = False,
    feed_ids: Collection[int] | None = None,
    with_mail: bool = True,
    report: Callable[[SyncProgress], None] = lambda _: None,
) -> SyncProgress:
    """`due_only` is for timers. `feed_ids` names the feeds to fetch; None means all."""
    settings, tally = load_settings(profile), Tally(report)
    with open_store(profile.store_path) as db, ThreadPoolExecutor(max_workers=1) as beside:
        spare_the_disk(db)
        indexer = Indexer(db)

        def catch_up() -> None:
            group_new_stories(db)
            indexer.catch_up()

        mail = with_mail and beside.submit(sync_mail, profile, settings, tally, due_only=due_only)
        if feed_ids is None or feed_ids:
            with one_sync_at_a_time(profile):
                sync_feeds(
                    profile,
                    settings,
                    tally,
                    due_only=due_only,
                    only=feed_ids,
                    catch_up=catch_up,
                    get_ready=indexer.warm_up,
                )
                expire_items(db, settings, datetime.now(UTC))
                catch_up()
        if mail:
            mail.result()
            indexer.catch_up()
    if with_mail:
        for failure in file_automatically(profile, settings).failed:
            tally.failed(failure.source, failure.error)
    done = tally.progress
    log.info("Synced %d sources: %d new, %d failed", done.sources, done.new, len(done.failed))
    return done
