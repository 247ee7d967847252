"""When a feed may be asked for again."""

from datetime import datetime, timedelta

from newsfilter_app.profile.settings import Settings
from newsfilter_app.store.feeds import FeedState

_LONGEST_PAUSE_WHEN_QUIET = timedelta(hours=6)
_LONGEST_PAUSE_WHEN_FAILING = timedelta(hours=12)


def may_ask(feed: FeedState, now: datetime) -> bool:
    """False while the server's `Retry-After` lasts."""
    return feed.wait_until is None or feed.wait_until <= now


def is_due(feed: FeedState, settings: Settings, now: datetime) -> bool:
    """The longer a feed has been failing or quiet, the longer the timer leaves it alone."""
    if feed.checked is None or feed.checked > now:
        return True
    pause = timedelta()
    if feed.failing_since:
        pause = min((feed.checked - feed.failing_since) / 2, _LONGEST_PAUSE_WHEN_FAILING)
    elif feed.last_news:
        pause = min((feed.checked - feed.last_news) / 24, _LONGEST_PAUSE_WHEN_QUIET)
    # To the nearest tick, since the timer is not exact.
    interval = timedelta(minutes=settings.refresh_minutes)
    return now - feed.checked >= max(interval, pause) - interval / 2
