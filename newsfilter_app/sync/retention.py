"""Deletes old feed items."""

from datetime import datetime, timedelta

from newsfilter_app.store import items, posts, retention, stories
from newsfilter_app.store.database import Database

_REMEMBER_DROPPED_POSTS = timedelta(days=730)
_LOOK_FOR_COPIES = timedelta(days=30)
_BATCH = 500  # to a transaction, so that a rating never waits long for the store


def expire_items(db: Database, days: int, now: datetime) -> int:
    """Returns how many went."""
    old = retention.expired(db, days, now)
    deleted = sum(
        items.delete_unless_kept(db, old[start : start + _BATCH])
        for start in range(0, len(old), _BATCH)
    )
    if deleted:
        posts.forget_dropped_before(db, now - _REMEMBER_DROPPED_POSTS)
        stories.forget_keys_before(db, now - _LOOK_FOR_COPIES)
    return deleted
