"""A message's attachments and pictures. Large ones are listed here but stay on the server."""

from collections.abc import Iterable
from dataclasses import astuple
from urllib.parse import unquote

from newsfilter_app.records.mail import Attachment
from newsfilter_app.store.database import Database, transaction

_WITHOUT_DATA = "position, name, media_type, size, content_id, section, transfer_encoding"


def add(db: Database, item_id: int, attachments: Iterable[Attachment]) -> None:
    with transaction(db):
        for attachment in attachments:
            db.execute(
                "INSERT INTO mail_attachments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [item_id, *astuple(attachment)],
            )


def listed(db: Database, item_id: int) -> list[Attachment]:
    """Without their data."""
    rows = db.execute(
        f"SELECT {_WITHOUT_DATA} FROM mail_attachments WHERE item_id = ? ORDER BY position",
        [item_id],
    )
    return [Attachment(*row) for row in rows]


def in_thread(db: Database, item_id: int) -> list[tuple[int, Attachment]]:
    """Each with its item's id: the item's own, then the files of the rest of its thread."""
    rows = db.execute(
        f"""SELECT item_id, {_WITHOUT_DATA} FROM items JOIN mail_attachments ON item_id = id
        WHERE group_id = (SELECT group_id FROM items WHERE id = :item)
            AND (id = :item OR content_id = '')
        ORDER BY id != :item, published DESC, id, content_id != '', position""",
        {"item": item_id},
    )
    return [(holder, Attachment(*columns)) for holder, *columns in rows]


def data(db: Database, item_id: int, position: int) -> bytes | None:
    row = db.execute(
        "SELECT data FROM mail_attachments WHERE item_id = ? AND position = ?", [item_id, position]
    ).fetchone()
    return None if row is None else row["data"]


def picture(db: Database, item_id: int, url: str) -> bytes | None:
    """The picture at a `cid:` address in the item's HTML, if it has been downloaded."""
    row = db.execute(
        "SELECT data FROM mail_attachments WHERE item_id = ? AND nullif(content_id, '') = ?",
        [item_id, unquote(url.removeprefix("cid:"))],
    ).fetchone()
    return None if row is None else row["data"]


def keep(db: Database, item_id: int, position: int, downloaded: bytes) -> None:
    with transaction(db):
        db.execute(
            """UPDATE mail_attachments SET data = ?, size = ?, section = ''
            WHERE item_id = ? AND position = ?""",
            [downloaded, len(downloaded), item_id, position],
        )
