"""What the Insights page has done off the GUI thread. Each step can be undone."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from newsfilter_app.profile.folders import Profile
from newsfilter_app.ranking.export import save_ratings
from newsfilter_app.records.ratings import Rating, Verdict
from newsfilter_app.store import interests, ratings
from newsfilter_app.store.database import Database, open_store
from newsfilter_app.views.triage import Step


def export(profile: Profile, path: Path, file_format: str | None) -> int:
    profile.refuse_inside(path)
    with open_store(profile.store_path) as db:
        return save_ratings(db, path, file_format)


def rerate(db: Database, item_ids: Iterable[int], verdict: Verdict | None) -> Step:
    """With no prediction: the filter has already learned from these items."""
    now = datetime.now(UTC)
    events = ratings.record(db, [Rating(item_id, verdict, now) for item_id in item_ids])
    summary = f"{'Changed' if verdict else 'Cleared'} {len(events):,} of your ratings"
    return Step(summary, lambda db: ratings.undo(db, events, datetime.now(UTC)))


def forget(db: Database) -> Step:
    change_id = interests.forget(db, datetime.now(UTC))
    return Step("The filter starts afresh", lambda db: interests.set_undone(db, change_id, True))


def set_undone(db: Database, change_id: int, undone: bool) -> Step:
    interests.set_undone(db, change_id, undone)
    summary = "Your earlier ratings count again" if undone else "Your earlier ratings are set aside"
    return Step(summary, lambda db: interests.set_undone(db, change_id, not undone))
