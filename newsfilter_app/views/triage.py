"""What a reader does to items and sources, and the way back from each step."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from newsfilter_app.records.items import Item
from newsfilter_app.records.ratings import Prediction, Rating, RatingContext, Verdict
from newsfilter_app.records.rules import Rule, RuleTarget
from newsfilter_app.records.sources import Source
from newsfilter_app.store import interests, items, ratings, rules, sources, tray
from newsfilter_app.store.database import Database, transaction
from newsfilter_app.sync.accounts.imap import archive as archiving

_RATED = {Verdict.UP: "Thumbs up", Verdict.DOWN: "Thumbs down", None: "Rating cleared"}


@dataclass(frozen=True)
class Step:
    """Something done, in words for the status bar, and how to take it back."""

    summary: str
    take_back: Callable[[Database], object]
    item_id: int | None = None  # where the cursor returns to


def rate(
    db: Database,
    item: Item,
    verdict: Verdict | None,
    prediction: Prediction | None,
    context: RatingContext,
) -> Step:
    with transaction(db):
        rating = Rating(item.id, verdict, datetime.now(UTC), prediction, context)
        event_ids = ratings.record(db, [rating])
        newly_read = _set_stories_read(db, [item.id], True)

    def take_back(db: Database) -> None:
        with transaction(db):
            ratings.undo(db, event_ids, datetime.now(UTC))
            items.set_read(db, newly_read, False)

    return Step(_RATED[verdict], take_back, item.id)


def toggle_read(db: Database, item: Item) -> Step:
    read = not items.get(db, item.id).read
    changed = _set_stories_read(db, [item.id], read)
    summary = "Marked read" if read else "Marked unread"
    return Step(summary, lambda db: items.set_read(db, changed, not read), item.id)


def mark_read(db: Database, item_ids: Iterable[int]) -> Step:
    changed = _set_stories_read(db, item_ids, True)
    summary = f"Marked {len(changed):,} {'item' if len(changed) == 1 else 'items'} read"
    return Step(summary, lambda db: items.set_read(db, changed, False))


def toggle_star(db: Database, item: Item) -> Step:
    starred = not items.get(db, item.id).story_starred
    affected = [item.id] if starred else items.with_their_stories(db, [item.id])
    changed = items.set_starred(db, affected, starred)
    summary = "Starred" if starred else "Star removed"
    return Step(summary, lambda db: items.set_starred(db, changed, not starred), item.id)


def archive(db: Database, item: Item) -> Step:
    run_id = archiving.archive(db, items.with_their_stories(db, [item.id]))
    return Step("Archived", lambda db: archiving.unarchive(db, run_id), item.id)


def skip(db: Database, item: Item) -> Step:
    tray.skip(db, item.id, datetime.now(UTC))
    return Step("Skipped", lambda db: tray.unskip(db, item.id), item.id)


def rename_source(db: Database, source: Source, title: str) -> Step:
    sources.rename(db, source.id, title)
    return Step("Renamed", lambda db: sources.rename(db, source.id, source.title))


def move_source(db: Database, source: Source, folder: str) -> Step:
    sources.move(db, source.id, folder)
    return Step("Moved", lambda db: sources.move(db, source.id, source.folder))


def rename_folder(db: Database, folder: str, new_path: str) -> Step:
    held = sources.in_folder(db, folder)
    sources.rename_folder(db, folder, new_path)

    def take_back(db: Database) -> None:
        with transaction(db):
            for source in held:
                sources.move(db, source.id, source.folder)

    return Step("Folder changed", take_back)


def add_rule(
    db: Database, mutes: bool, target: RuleTarget, value: str, until: datetime | None
) -> Step:
    with transaction(db):
        before = rules.in_force(db, datetime.now(UTC))
        rule_id = rules.add(db, mutes, target, value, until)
        remaining = rules.in_force(db, datetime.now(UTC))

    def take_back(db: Database) -> None:
        with transaction(db):
            rules.remove(db, rule_id)
            for replaced in set(before) - set(remaining):
                rules.put_back(db, replaced)

    return Step("Rule added", take_back)


def remove_rule(db: Database, rule: Rule) -> Step:
    rules.remove(db, rule.id)
    return Step("Rule removed", lambda db: rules.put_back(db, rule))


def keep_interests(db: Database, change_id: int) -> Step:
    interests.set_undone(db, change_id, True)
    return Step(
        "Kept your earlier interests", lambda db: interests.set_undone(db, change_id, False)
    )


def _set_stories_read(db: Database, item_ids: Iterable[int], read: bool) -> list[int]:
    with transaction(db):
        return items.set_read(db, items.with_their_stories(db, item_ids), read)
