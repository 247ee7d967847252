"""Subscribing and unsubscribing, and arranging the sources."""

from collections.abc import Iterable

from newsfilter_app.actions.step import Step
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.sources import FEEDS, Credentials, Source
from newsfilter_app.store import sources
from newsfilter_app.store.database import Database, open_store, transaction
from newsfilter_app.store.purge import purge
from newsfilter_app.sync.accounts.kinds import open_account


def subscribe(profile: Profile, address: str, folder: str, credentials: Credentials) -> Source:
    """Add the feed at the address, or its page's main feed. Its items come with the next sync."""
    with open_store(profile.store_path) as db, open_account(profile, db, FEEDS) as account:
        return account.subscribe(address, folder, credentials)


def unsubscribe(profile: Profile, source_ids: Iterable[int]) -> None:
    """What the user rated or starred stays. It cannot be undone."""
    with open_store(profile.store_path) as db:
        for source_id in source_ids:
            with open_account(profile, db, sources.get(db, source_id).account) as account:
                account.unsubscribe(source_id)
        purge(db)


def remove_account(profile: Profile, key: str) -> None:
    """What the user rated or starred stays, and its server is not touched. It cannot be undone."""
    with open_store(profile.store_path) as db:
        with open_account(profile, db, key) as account:
            account.remove()
        purge(db)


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


def set_load_images(db: Database, source: Source, enabled: bool) -> Step:
    sources.set_load_images(db, source.id, enabled)
    summary = "Its images always load" if enabled else "Its images wait until you ask"
    return Step(summary, lambda db: sources.set_load_images(db, source.id, source.load_images))


def set_full_text(db: Database, source: Source, enabled: bool) -> Step:
    sources.set_full_text(db, source.id, enabled)
    summary = "Its full text is always fetched" if enabled else "Its full text waits until you ask"
    return Step(summary, lambda db: sources.set_full_text(db, source.id, source.full_text))
