"""The posts that each feed has listed, and the items they became."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from newsfilter_app.records.feeds import Fingerprint
from newsfilter_app.store.database import Database, to_seconds, transaction


class KnownPost(NamedTuple):
    id: int
    item_id: int | None  # None once the item is deleted
    listed: bool  # in the last fetch
    fingerprint: Fingerprint


_PARTS = ", ".join(Fingerprint._fields)
_BLANKS = ", ".join("?" * len(Fingerprint._fields))


def listed_digests(db: Database, source_id: int) -> set[int]:
    """Those of the posts in the feed's last fetch."""
    query = "SELECT digest FROM posts WHERE source_id = ? AND dropped IS NULL AND digest"
    return {row[0] for row in db.execute(query, [source_id])}


def resembling(db: Database, source_id: int, fetched: Iterable[Fingerprint]) -> list[KnownPost]:
    """The posts of the last fetch, and older ones that have a part in common with this one."""
    hashes = {part for post in fetched for part in (post.guid, post.link, post.title, post.text)}
    rows = db.execute(
        f"""WITH fetched AS (SELECT value FROM json_each(?))
        SELECT id, item_id, dropped IS NULL, {_PARTS} FROM posts WHERE source_id = ?
        AND (dropped IS NULL OR guid IN fetched OR link IN fetched OR title IN fetched
            OR text IN fetched)""",
        [json.dumps(list(hashes - {0})), source_id],
    )
    return [KnownPost(row[0], row[1], bool(row[2]), Fingerprint(*row[3:])) for row in rows]


def add(db: Database, source_id: int, posts: Iterable[tuple[int, Fingerprint]]) -> None:
    """Each post comes with the id of its item."""
    with transaction(db):
        db.conn.executemany(
            f"INSERT INTO posts (source_id, item_id, {_PARTS}) VALUES (?, ?, {_BLANKS})",
            [(source_id, item_id, *fingerprint) for item_id, fingerprint in posts],
        )


def mark_listed(db: Database, post_id: int, fingerprint: Fingerprint) -> None:
    with transaction(db):
        db.execute(
            f"UPDATE posts SET dropped = NULL, ({_PARTS}) = ({_BLANKS}) WHERE id = ?",
            [*fingerprint, post_id],
        )


def mark_dropped(db: Database, post_ids: Iterable[int], now: datetime) -> None:
    with transaction(db):
        db.conn.executemany(
            "UPDATE posts SET dropped = ? WHERE id = ?",
            [(to_seconds(now), post_id) for post_id in post_ids],
        )


def forget_dropped_before(db: Database, moment: datetime) -> None:
    """Only posts whose item is deleted are forgotten."""
    with transaction(db):
        db.execute("DELETE FROM posts WHERE item_id IS NULL AND dropped < ?", [to_seconds(moment)])


def awaiting_full_text(
    db: Database, source_id: int, most_attempts: int, limit: int
) -> list[tuple[int, str]]:
    """The id and link of the newest unread items that have only their teaser."""
    rows = db.execute(
        """SELECT id, link FROM items
        JOIN contents ON contents.item_id = id
        LEFT JOIN full_text_attempts AS tried ON tried.item_id = id
        WHERE source_id = ? AND NOT read AND link LIKE 'http%'
            AND NOT EXISTS (SELECT 1 FROM versions WHERE item_id = id AND is_full_text)
            AND ifnull(attempts, 0) < ?
        ORDER BY id DESC LIMIT ?""",
        [source_id, most_attempts, limit],
    )
    return [(row["id"], row["link"]) for row in rows]


def count_full_text_attempt(db: Database, item_id: int) -> None:
    with transaction(db):
        db.execute(
            """INSERT INTO full_text_attempts SELECT id, 1 FROM items WHERE id = ?
            ON CONFLICT DO UPDATE SET attempts = attempts + 1""",
            [item_id],
        )
