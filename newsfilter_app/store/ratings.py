"""Ratings, kept as events that are only ever added to. Clearing and undoing are events too."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from newsfilter_app.records.ratings import Prediction, Rating, RatingContext, Verdict
from newsfilter_app.store import items
from newsfilter_app.store.database import Database, from_seconds, transaction


def record(db: Database, ratings: Iterable[Rating]) -> list[int]:
    """Store all of the ratings or none. Returns the ids of the new events, for `undo`."""
    event_ids = []
    with transaction(db):
        for rating in ratings:
            items.get(db, rating.item_id)  # names a missing item
            event_ids += [_append(db, event) for event in _events_for(db, rating)]
    return event_ids


def undo(db: Database, event_ids: Iterable[int], now: datetime) -> None:
    """Cancel events, so that whatever stood before them stands again."""
    with transaction(db):
        for event_id in event_ids:
            db.execute(
                """INSERT OR IGNORE INTO ratings (item_id, rated_at, undoes)
                SELECT item_id, ?, id FROM ratings WHERE id = ?""",
                [now.timestamp(), event_id],
            )


def standing(db: Database) -> list[Rating]:
    """Each rated item's current rating, in the order they were given."""
    return [_rating(row) for row in db.execute("SELECT * FROM standing_ratings ORDER BY id")]


def count(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM standing_ratings").fetchone()[0])


def _events_for(db: Database, rating: Rating) -> list[Rating]:
    rows = db.execute(
        "SELECT rated_item_id, verdict FROM covering_ratings WHERE item_id = ?", [rating.item_id]
    )
    covering = {row["rated_item_id"]: row["verdict"] for row in rows}
    if rating.verdict is None:
        return [replace(rating, item_id=item_id) for item_id in covering]
    # A repeat would be judged against a model that has already learned from it.
    if covering.get(rating.item_id) == rating.verdict:
        return []
    # The messages of a thread may deserve different ratings. The copies of a story cannot.
    is_story = len(covering) and not items.get(db, rating.item_id).in_thread
    overruled = [
        replace(rating, item_id=item_id, verdict=None)
        for item_id, verdict in covering.items()
        if is_story and item_id != rating.item_id and verdict != rating.verdict
    ]
    return [*overruled, rating]


def _append(db: Database, rating: Rating) -> int:
    prediction = rating.prediction
    event_id = db.execute(
        """INSERT INTO ratings (item_id, verdict, rated_at, score, votes, context, newest_item)
        VALUES (?, ?, ?, ?, ?, ?, (SELECT max(id) FROM items))""",
        [
            rating.item_id,
            rating.verdict,
            rating.rated_at.timestamp(),
            prediction and prediction.score,
            prediction and json.dumps(prediction.votes),
            rating.context,
        ],
    ).lastrowid
    assert event_id is not None
    return event_id


def _rating(row: sqlite3.Row) -> Rating:
    scored = row["score"] is not None
    return Rating(
        item_id=row["item_id"],
        verdict=Verdict(row["verdict"]),
        rated_at=from_seconds(row["rated_at"]),
        prediction=Prediction(row["score"], tuple(json.loads(row["votes"]))) if scored else None,
        context=RatingContext(row["context"]),
    )
