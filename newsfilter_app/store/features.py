"""What the learner derives from items and ratings. All of it can be rebuilt."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import NamedTuple

import numpy as np

from newsfilter_app.records.items import Form
from newsfilter_app.store.columns import Ids, columns
from newsfilter_app.store.database import AMONG_IDS, Database, as_json, transaction

Packed = tuple[int, bytes, bytes, bytes]  # an item's id, terms, counts and embedding

BLOCK = 4096  # ids; the schema's trigger has the same number
TEXT_LIMIT = 20_000  # characters; room for long quotes above a reply
# Cast, or damage that turns one into text would fail as bad UTF-8.
_SELECT_PACKED = """SELECT item_id, CAST(terms AS BLOB), CAST(counts AS BLOB),
    CAST(embedding AS BLOB) FROM features"""
_TEXT_COLUMNS = f"""items.id, shown.title, text_in(packed, {TEXT_LIMIT}),
    address, coalesce(nullif(sender, ''), author)"""
_TEXT_JOINS = """JOIN shown ON shown.item_id = items.id
    JOIN sources ON sources.id = source_id"""


class ItemText(NamedTuple):
    item_id: int
    title: str
    body: str
    source: str  # its address, which outlasts a new title
    sender: str


def texts(db: Database, item_ids: Iterable[int]) -> list[ItemText]:
    rows = db.execute(
        f"""SELECT {_TEXT_COLUMNS} FROM json_each(?) AS wanted
        JOIN items ON items.id = wanted.value {_TEXT_JOINS} ORDER BY wanted.key""",
        [as_json(item_ids)],
    )
    return [ItemText(*row) for row in rows]


def require_version(db: Database, version: int) -> None:
    """Queue every item unless the stored features are of this version."""
    query = "SELECT 1 FROM feature_version WHERE version = ?"
    if db.execute(query, [version]).fetchone():
        return
    with transaction(db):
        if db.execute(query, [version]).fetchone():
            return
        for table in ("feature_version", "features", "unindexed"):
            db.execute(f"DELETE FROM {table}")
        db.execute("INSERT INTO feature_version VALUES (?)", [version])
        db.execute("INSERT INTO unindexed (item_id) SELECT id FROM items")


def queue_end(db: Database) -> int:
    return int(db.execute("SELECT ifnull(max(id), 0) FROM unindexed").fetchone()[0])


def queued(db: Database, end: int, limit: int) -> dict[int, int]:
    """The first items that wait for their features, by their places in the queue, up to `end`."""
    query = "SELECT id, item_id FROM unindexed WHERE id <= ? ORDER BY id LIMIT ?"
    return dict(map(tuple, db.execute(query, [end, limit])))


def save(db: Database, features: Iterable[Packed], last_place: int) -> None:
    """Store the features of the items that were queued up to `last_place`."""
    with transaction(db):
        # Another process may have done some of them, or deleted their items, in the meantime.
        rows = db.execute("DELETE FROM unindexed WHERE id <= ? RETURNING item_id", [last_place])
        waiting = {row["item_id"] for row in rows}
        db.conn.executemany(
            "INSERT OR REPLACE INTO features VALUES (?, ?, ?, ?)",
            (packed for packed in features if packed[0] in waiting),
        )
        restamp(db, waiting)


def restamp(db: Database, item_ids: Iterable[int]) -> None:
    db.conn.executemany(
        "INSERT OR REPLACE INTO feature_blocks VALUES (?, random())",
        {(item_id // BLOCK,) for item_id in item_ids},
    )


def stamps(db: Database) -> dict[int, int]:
    """For each block, in order, a number that changes whenever its features do."""
    return dict(map(tuple, db.execute("SELECT block, stamp FROM feature_blocks ORDER BY block")))


def in_block(db: Database, block: int) -> list[Packed]:
    return _packed(db, "item_id >= ? AND item_id < ?", block * BLOCK, (block + 1) * BLOCK)


def of_items(db: Database, item_ids: Iterable[int]) -> list[Packed]:
    return _packed(db, f"item_id {AMONG_IDS}", as_json(item_ids))


def _packed(db: Database, condition: str, *values: object) -> list[Packed]:
    cursor = db.conn.cursor()
    cursor.row_factory = None  # plain tuples are a third quicker
    return list(cursor.execute(f"{_SELECT_PACKED} WHERE {condition} ORDER BY item_id", values))


def sample(db: Database, size: int) -> list[Packed]:
    """Up to `size` of the items that are ranked, evenly spread."""
    [ids] = columns(db, ["id"], "FROM (SELECT item_id AS id FROM features)")
    return of_items(db, ids[:: 1 + len(ids) // size])


def mail_and_letter_ids(db: Database) -> tuple[Ids, Ids]:
    ids, forms = columns(db, ["id", "form"], "FROM items INDEXED BY mail_by_sender WHERE form")
    return np.sort(ids), np.sort(ids[forms == Form.LETTER])


def newest_item_by(db: Database, seconds: float = inf) -> int:
    """The id of the last item that had arrived by then, or of the last of all. 0 if none."""
    query = "SELECT id FROM items WHERE arrived <= ? ORDER BY id DESC LIMIT 1"
    row = db.execute(query, [seconds]).fetchone()
    return 0 if row is None else int(row["id"])


def trained(db: Database, name: str, digest: bytes) -> bytes | None:
    """The model that was last saved under that name, if it was trained on the same and is whole."""
    query = "SELECT CAST(coefficients AS BLOB) FROM trained WHERE name = ? AND digest = ?"
    for (packed,) in db.execute(query, [name, digest]).fetchall():
        with suppress(zlib.error, TypeError):
            return zlib.decompress(packed)
    return None


def save_trained(db: Database, name: str, digest: bytes, coefficients: bytes) -> None:
    with transaction(db):
        packed = zlib.compress(coefficients, level=0)  # for its checksum
        db.execute("REPLACE INTO trained VALUES (?, ?, ?)", [name, digest, packed])
