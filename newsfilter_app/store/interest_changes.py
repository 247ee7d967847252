"""Each change in the user's interests, noticed or requested."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from newsfilter_app.store.database import Database, as_json, from_seconds, to_seconds, transaction


@dataclass(frozen=True)
class StoredChange:
    id: int
    at: datetime
    first_rating: int
    last_rating: int
    fading: tuple[str, ...]
    rising: tuple[str, ...]
    requested: bool
    undone: bool
    seen: bool
    faded_items: tuple[int, ...] | None = None  # the likes of one interest; None if all changed
    faded_name: str | None = None

    @property
    def span(self) -> tuple[int, int]:
        """Of the ratings that showed it."""
        return self.first_rating, self.last_rating


def last_event(db: Database) -> int:
    """A number that grows with every rating, clearing and undo."""
    return int(db.execute("SELECT ifnull(max(id), 0) FROM ratings").fetchone()[0])


def changes(db: Database) -> list[StoredChange]:
    return [
        StoredChange(
            row["id"],
            from_seconds(row["at"]),
            row["first_rating"],
            row["last_rating"],
            tuple(json.loads(row["fading"])),
            tuple(json.loads(row["rising"])),
            bool(row["requested"]),
            bool(row["undone"]),
            bool(row["seen"]),
            row["faded_items"] and tuple(json.loads(row["faded_items"])),
            row["faded_name"],
        )
        for row in db.execute("SELECT * FROM interest_changes ORDER BY at, id")
    ]


def notice(
    db: Database,
    span: tuple[int, int],
    seconds: float,
    faded_name: str | None = None,
    faded_items: Sequence[int] = (),
) -> int:
    """Record the change that the ratings with ids in `span` showed. Returns its id."""
    with transaction(db):
        [row] = db.execute(
            """INSERT INTO interest_changes (first_rating, last_rating, at, faded_name, faded_items)
            VALUES (?, ?, ?, ?, ?) RETURNING id""",
            [*span, int(seconds), faded_name, as_json(faded_items) if faded_items else None],
        ).fetchall()
    return int(row["id"])


def describe(db: Database, change_id: int, fading: Sequence[str], rising: Sequence[str]) -> None:
    with transaction(db):
        db.execute(
            "UPDATE interest_changes SET fading = ?, rising = ? WHERE id = ?",
            [json.dumps(fading), json.dumps(rising), change_id],
        )


def withdraw(db: Database, change_id: int) -> None:
    """Drop a noticed change that the ratings no longer show."""
    with transaction(db):
        db.execute("DELETE FROM interest_changes WHERE id = ?", [change_id])


def forget(db: Database, now: datetime) -> int:
    """Stop learning from the ratings so far, which all stay stored. Returns the change's id."""
    with transaction(db):
        [row] = db.execute(
            """INSERT INTO interest_changes (at, first_rating, last_rating, requested, seen)
            VALUES (?, 0, ?, 1, 1) RETURNING id""",
            [to_seconds(now), last_event(db)],
        ).fetchall()
    return int(row["id"])


def set_undone(db: Database, change_id: int, undone: bool) -> None:
    """Undoing brings back the ratings that a change, noticed or requested, set aside."""
    with transaction(db):
        db.execute(
            "UPDATE interest_changes SET undone = ?, seen = 1 WHERE id = ?", [undone, change_id]
        )


def mark_seen(db: Database, change_id: int) -> None:
    with transaction(db):
        db.execute("UPDATE interest_changes SET seen = 1 WHERE id = ?", [change_id])
