"""Works out what one fetch of a feed changes in the store, and then changes it."""

from dataclasses import dataclass
from datetime import datetime

from newsfilter_app.records.feeds import Fingerprint, Listing
from newsfilter_app.records.items import Entry
from newsfilter_app.store import posts, stories
from newsfilter_app.store.database import Database, transaction
from newsfilter_app.store.posts import KnownPost
from newsfilter_app.sync.identity import distinct, recognise
from newsfilter_app.sync.ingest import Ingest
from newsfilter_app.sync.likeness import is_revision


@dataclass(frozen=True)
class Changes:
    source_id: int
    new: dict[Fingerprint, Entry]
    edited: dict[int, Entry]  # by item id
    relisted: dict[int, Fingerprint]  # by post id
    dropped: list[int]  # post ids


def find_changes(db: Database, source_id: int, listing: Listing) -> Changes:
    """It only reads, so a rating never has to wait for it."""
    entries = listing.posts

    def revises(fetched: Fingerprint, post: KnownPost) -> bool:
        stored = stories.get_many(db, [post.item_id] if post.item_id else [])
        return any(is_revision(entries[fetched], copy) for copy in stored)

    # An empty feed is more often a hiccup than the truth, so the last listing stands.
    known = posts.resembling(db, source_id, entries) if entries or listing.unchanged else []
    unchanged = [
        post.fingerprint
        for post in known
        if post.listed and post.fingerprint.digest in listing.unchanged
    ]
    fetched = distinct([*unchanged, *entries])
    pairs = recognise(fetched, known, revises)
    still_listed = {post.id for post in pairs.values()}
    return Changes(
        source_id,
        # Feeds list the newest first. Adding from the end gives that order to undated items too.
        new={parts: entries[parts] for parts in reversed(fetched) if parts not in pairs},
        edited={
            post.item_id: entries[parts]
            for parts, post in pairs.items()
            if post.item_id and parts.whole != post.fingerprint.whole
        },
        relisted={
            post.id: parts
            for parts, post in pairs.items()
            if parts != post.fingerprint or not post.listed
        },
        # A reply that breaks off says nothing of the posts that it did not reach.
        dropped=[
            post.id
            for post in known
            if listing.is_whole and post.listed and post.id not in still_listed
        ],
    )


def apply_changes(db: Database, ingest: Ingest, changes: Changes, now: datetime) -> None:
    with transaction(db):
        for item_id, entry in changes.edited.items():
            ingest.edit(item_id, entry)
        for post_id, parts in changes.relisted.items():
            posts.mark_listed(db, post_id, parts)
        posts.mark_dropped(db, changes.dropped, now)
        item_ids = ingest.add([(changes.source_id, entry) for entry in changes.new.values()], now)
        posts.add(db, changes.source_id, zip(item_ids, changes.new, strict=True))
