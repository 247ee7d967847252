"""Stored items: their content, and whether they are read or starred."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from datetime import datetime

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.items import Body, Enclosure, Entry, Item
from newsfilter_app.records.ratings import Verdict
from newsfilter_app.records.sources import SourceKind
from newsfilter_app.store.database import Database, from_seconds, to_seconds, transaction

_ROWS_TO_A_STATEMENT = 500
_AMONG_IDS = "IN (SELECT value FROM json_each(?))"
_SELECT_ITEMS = """
SELECT items.*, contents.title, link, substr(text, 1, 400) AS snippet, kind,
    coalesce(custom_title, nullif(sources.title, ''), address) AS source,
    ifnull(
        (SELECT verdict FROM standing_ratings WHERE item_id = items.id),
        (SELECT verdict FROM covering_ratings WHERE item_id = items.id ORDER BY rating_id DESC)
    ) AS rating,
    (SELECT count(*) FROM items AS other WHERE other.story_id = items.story_id) AS story_size,
    (SELECT max(starred) FROM items AS other WHERE other.story_id = items.story_id) AS story_starred
FROM items
JOIN contents ON contents.item_id = items.id
JOIN sources ON sources.id = source_id
"""


def add(db: Database, source_id: int, entry: Entry, arrived: datetime) -> int:
    return add_many(db, source_id, [entry], arrived)[0]


def add_many(
    db: Database, source_id: int, entries: Iterable[Entry], arrived: datetime
) -> list[int]:
    """Store new items and return their ids. None can be dated later than its arrival."""
    with transaction(db):
        added = [(_add_without_content(db, source_id, entry, arrived), entry) for entry in entries]
        # Many to a statement, since the search index writes a segment at the end of each.
        for start in range(0, len(added), _ROWS_TO_A_STATEMENT):
            rows = [_content_columns(*each) for each in added[start : start + _ROWS_TO_A_STATEMENT]]
            places = f"({', '.join('?' * len(rows[0]))})"
            db.execute(
                f"INSERT INTO contents ({', '.join(rows[0])}) "
                f"VALUES {', '.join([places] * len(rows))}",
                [value for row in rows for value in row.values()],
            )
    return [item_id for item_id, _ in added]


def edit(db: Database, item_id: int, entry: Entry) -> None:
    """Take a publisher's edit. Date, rating, read state and fetched full text stay."""
    with transaction(db):
        db.execute("UPDATE items SET author = ? WHERE id = ?", [entry.author, item_id])
        db.execute(
            """UPDATE contents
            SET title = :title, link = :link, byline = :byline, enclosures = :enclosures,
                text = iif(is_full_text, text, :text), html = iif(is_full_text, html, :html)
            WHERE item_id = :item_id""",
            _content_columns(item_id, entry),
        )


def set_full_text(db: Database, item_id: int, text: str, html: str) -> None:
    with transaction(db):
        db.execute(
            "UPDATE contents SET text = ?, html = ?, is_full_text = 1 WHERE item_id = ?",
            [text, html, item_id],
        )


def delete_unless_kept(db: Database, item_ids: Iterable[int]) -> int:
    """Delete those of the items that were never rated and are not starred. Returns how many."""
    with transaction(db):
        return db.execute(
            f"""DELETE FROM items WHERE id {_AMONG_IDS}
            AND NOT starred AND id NOT IN (SELECT item_id FROM ratings)""",
            [_as_json(item_ids)],
        ).rowcount


def count(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM items").fetchone()[0])


def get_many(db: Database, item_ids: Sequence[int]) -> list[Item]:
    """The items in the order given, leaving out any that are gone."""
    rows = db.execute(f"{_SELECT_ITEMS} WHERE items.id {_AMONG_IDS}", [_as_json(item_ids)])
    by_id = {row["id"]: _item(row) for row in rows}
    return [by_id[item_id] for item_id in item_ids if item_id in by_id]


def get(db: Database, item_id: int) -> Item:
    for item in get_many(db, [item_id]):
        return item
    raise NewsfilterError(f"There is no item {item_id}.")


def in_story(db: Database, story_id: int) -> list[Item]:
    """The copies of a story or the messages of a thread, oldest first."""
    query = f"{_SELECT_ITEMS} WHERE story_id = ? ORDER BY published, items.id"
    return [_item(row) for row in db.execute(query, [story_id])]


def body(db: Database, item_id: int) -> Body:
    row = db.execute("SELECT * FROM contents WHERE item_id = ?", [item_id]).fetchone()
    if row is None:
        raise NewsfilterError(f"There is no item {item_id}.")
    enclosures = tuple(Enclosure(*fields) for fields in json.loads(row["enclosures"]))
    return Body(row["text"], row["html"], enclosures, bool(row["is_full_text"]))


def with_their_stories(db: Database, item_ids: Iterable[int]) -> list[int]:
    """The items, and every other item that shares a story or thread with one of them."""
    rows = db.execute(
        f"""SELECT id FROM items
        WHERE story_id IN (SELECT story_id FROM items WHERE id {_AMONG_IDS})""",
        [_as_json(item_ids)],
    )
    return [row["id"] for row in rows]


def set_read(db: Database, item_ids: Iterable[int], read: bool) -> list[int]:
    """Returns the ids that changed, which is what an undo needs."""
    return _set_flag(db, "read", item_ids, read)


def set_starred(db: Database, item_ids: Iterable[int], starred: bool) -> list[int]:
    """Returns the ids that changed, which is what an undo needs."""
    return _set_flag(db, "starred", item_ids, starred)


def _add_without_content(db: Database, source_id: int, entry: Entry, arrived: datetime) -> int:
    published = min(entry.published or arrived, arrived)
    item_id = db.execute(
        "INSERT INTO items (source_id, published, arrived, sender, author) VALUES (?, ?, ?, ?, ?)",
        [source_id, to_seconds(published), to_seconds(arrived), entry.sender, entry.author],
    ).lastrowid
    assert item_id is not None
    return item_id


def _set_flag(db: Database, column: str, item_ids: Iterable[int], value: bool) -> list[int]:
    with transaction(db):
        rows = db.execute(
            f"UPDATE items SET {column} = ? WHERE id {_AMONG_IDS} AND {column} != ? RETURNING id",
            [value, _as_json(item_ids), value],
        ).fetchall()
    return [row["id"] for row in rows]


def _as_json(item_ids: Iterable[int]) -> str:
    return json.dumps(list(map(int, item_ids)))


def _content_columns(item_id: int, entry: Entry) -> dict[str, object]:
    return {
        "item_id": item_id,
        "title": entry.title,
        "link": entry.link,
        "byline": f"{entry.author} {entry.sender}".strip(),
        "enclosures": json.dumps([astuple(enclosure) for enclosure in entry.enclosures]),
        "text": entry.text,
        "html": entry.html,
    }


def _item(row: sqlite3.Row) -> Item:
    return Item(
        id=row["id"],
        story_id=row["story_id"],
        source_id=row["source_id"],
        source=row["source"],
        kind=SourceKind(row["kind"]),
        title=row["title"],
        link=row["link"],
        author=row["author"],
        sender=row["sender"],
        snippet=" ".join(row["snippet"].split()),
        published=from_seconds(row["published"]),
        read=bool(row["read"]),
        starred=bool(row["starred"]),
        personal=bool(row["personal"]),
        rating=row["rating"] and Verdict(row["rating"]),
        story_size=row["story_size"],
        story_starred=bool(row["story_starred"]),
    )
