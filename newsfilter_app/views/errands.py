"""Jobs that the window hands to a child process. Only the child pays for their imports."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.sources import Source
from newsfilter_app.store.database import open_store
from newsfilter_app.sync.tally import SyncProgress


@dataclass(frozen=True)
class PasswordWanted:
    message: str


@dataclass(frozen=True)
class SyncRequest:
    due_only: bool = False
    feed_ids: Collection[int] | None = None
    with_mail: bool = True


def sync(
    profile: Profile, request: SyncRequest, report: Callable[[SyncProgress], None]
) -> SyncProgress:
    from newsfilter_app.sync import run

    return run.sync(profile, **vars(request), report=report)


def subscribe(
    profile: Profile, address: str, folder: str, username: str, password: str
) -> Source | PasswordWanted:
    from newsfilter_app.sync.accounts.feeds import subscriptions

    try:
        return subscriptions.subscribe(profile, address, folder, username, password)
    except subscriptions.PasswordNeededError as error:
        return PasswordWanted(str(error))


def unsubscribe(profile: Profile, source_ids: Collection[int]) -> None:
    from newsfilter_app.sync.accounts.feeds import subscriptions

    for source_id in source_ids:
        subscriptions.unsubscribe(profile, source_id)


def remove_account(profile: Profile, account_id: int) -> None:
    from newsfilter_app.sync.accounts.imap import setup

    setup.remove_account(profile, account_id)


def import_opml(profile: Profile, path: Path) -> tuple[str, tuple[str, ...]]:
    """Returns a summary, and a note on each thing that was left out."""
    from newsfilter_app.sync.accounts.feeds import subscriptions

    with open_store(profile.store_path) as db:
        done = subscriptions.import_opml(db, path)
    return f"Feeds added: {done.added}. Already there: {done.already_there}.", done.notes


def export_opml(profile: Profile, path: Path) -> None:
    from newsfilter_app.sync.accounts.feeds import subscriptions

    profile.refuse_inside(path)
    with open_store(profile.store_path) as db:
        path.write_text(subscriptions.export_opml(db), encoding="utf-8")


def fetch_full_text(profile: Profile, item_id: int) -> None:
    from newsfilter_app.sync.accounts.feeds import full_text

    full_text.fetch_full_text(profile, item_id)
