"""Telling the filter that one's interests have changed, or have not."""

from datetime import UTC, datetime

from newsfilter_app.actions.step import Step
from newsfilter_app.store import interests
from newsfilter_app.store.database import Database


def forget(db: Database) -> Step:
    change_id = interests.forget(db, datetime.now(UTC))
    return Step(
        "The filter starts afresh",
        lambda db: interests.set_undone(db, change_id, True),
        result=change_id,
    )


def set_undone(db: Database, change_id: int, undone: bool) -> Step:
    """Bring back the ratings that a change set aside, or set them aside again."""
    interests.set_undone(db, change_id, undone)
    summary = "Your earlier ratings count again" if undone else "Your earlier ratings are set aside"
    return Step(summary, lambda db: interests.set_undone(db, change_id, not undone))
