"""Syncs again and again with no window: on a timer, and when a mail server has news."""

import threading
import time
from collections.abc import Generator

from newsfilter_app.errors import describe
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import load_settings
from newsfilter_app.sync.accounts.imap.watch import watch_mail
from newsfilter_app.sync.run import sync
from newsfilter_app.sync.tally import Failure, SyncProgress


def keep_syncing(profile: Profile) -> Generator[SyncProgress, None, None]:
    """Yields each sync's outcome, until the caller closes it. Only the first may raise."""
    mail_has_news, stop = threading.Event(), threading.Event()
    pause = 60 * load_settings(profile).refresh_minutes
    yield sync(profile)
    feeds_due = time.monotonic() + pause
    threading.Thread(
        target=watch_mail, args=(profile, mail_has_news.set, stop), daemon=True
    ).start()
    try:
        while True:
            mail_has_news.wait(feeds_due - time.monotonic())
            mail_has_news.clear()
            with_feeds = time.monotonic() >= feeds_due
            try:
                pause = 60 * load_settings(profile).refresh_minutes
                done = sync(profile, due_only=True, feed_ids=None if with_feeds else ())
            except Exception as error:  # noqa: BLE001  (a disk may have room again next time)
                done = SyncProgress(failed=(Failure("sync", describe(error)),))
            if with_feeds:
                feeds_due = time.monotonic() + pause
            yield done
    finally:
        stop.set()
