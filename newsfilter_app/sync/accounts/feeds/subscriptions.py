"""Subscribing to feeds and leaving them, one at a time or by OPML."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from newsfilter_app.errors import SourceError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.sources import Source, SourceKind
from newsfilter_app.sources.feeds.addresses import Address, parse_address, without_password
from newsfilter_app.sources.feeds.discovery import Found, find_feed
from newsfilter_app.sources.feeds.limits import MAX_FEED_BYTES
from newsfilter_app.sources.feeds.opml import Outline, parse_opml, write_opml
from newsfilter_app.sources.http import MIB, BasicAuth
from newsfilter_app.sources.http_errors import PasswordNeededError as PasswordNeededError
from newsfilter_app.sources.http_errors import UnreachableError
from newsfilter_app.store import feeds, sources
from newsfilter_app.store.database import Database, open_store, transaction
from newsfilter_app.store.feeds import FeedLogin
from newsfilter_app.sync.accounts.feeds.logins import forget_password, load_auth, save_password


@dataclass(frozen=True)
class Imported:
    added: int
    already_there: int
    notes: tuple[str, ...]  # what was left out, and why


def subscribe(
    profile: Profile,
    address: str,
    folder: str = "",
    username: str = "",
    password: str = "",
    *,
    password_command: str = "",
) -> Source:
    """Add the feed at the address, or its page's main feed. Its items come with the next sync.

    Subscribing to a feed again changes its login, and revives it if it was gone.
    """
    typed = parse_address(address)
    username, password = username or typed.username, password or typed.password
    account = FeedLogin(typed.url, username, password_command)
    login = BasicAuth(typed.url, username, password) if username or password else None
    if password_command:
        login = load_auth(profile, account)
    found = _find_feed(typed, login)
    if login and not password_command:
        save_password(profile, account, password)
    with open_store(profile.store_path) as db, transaction(db):
        source_id = feeds.find(db, found.url) or feeds.find(db, typed.url)
        if source_id is None:
            source_id = sources.add(db, SourceKind.FEED, found.url, found.title)
            if found.url != typed.url:
                feeds.set_former_address(db, source_id, typed.url)
        if folder:
            sources.move(db, source_id, folder)
        if login:
            feeds.set_login(db, source_id, account)
        feeds.note_check(db, source_id, None)
        return sources.get(db, source_id)


def unsubscribe(profile: Profile, source_id: int) -> None:
    """What the user rated or starred stays. The feed's password leaves the keyring."""
    with open_store(profile.store_path) as db:
        feed = feeds.get(db, source_id)
        sources.remove(db, source_id)
        in_use = {other.login for other in feeds.subscribed(db)}
    if feed and feed.login and feed.login not in in_use:
        forget_password(profile, feed.login)


def import_opml(db: Database, path: Path) -> Imported:
    """Subscribe to all of the file's feeds without fetching any."""
    added, already_there, notes = 0, 0, []
    outlines = _read_opml(path)
    with transaction(db):
        for outline in outlines:
            shown = without_password(outline.address)
            try:
                address = parse_address(outline.address)
            except SourceError:
                address = None
            # Other readers keep saved searches and scripts here, under names such as "vfolder".
            if address is None or (address.scheme_is_guessed and "." not in address.url):
                notes.append(f"Left out {outline.title or shown}: it has no web address.")
            elif feeds.find(db, address.url):
                already_there += 1
            else:
                _add_outline(db, replace(outline, address=address.url))
                added += 1
                if address.username or address.password:
                    notes.append(f"Left out the password of {shown}: add that feed again with it.")
    return Imported(added, already_there, tuple(notes))


def export_opml(db: Database) -> str:
    listed = sources.listed(db, SourceKind.FEED)
    return write_opml(Outline(source.address, source.title, source.folder) for source in listed)


def _find_feed(typed: Address, login: BasicAuth | None) -> Found:
    try:
        return find_feed(typed.url, login)
    except UnreachableError:
        # A password goes unencrypted only to an address that was typed with http.
        if typed.scheme_is_guessed and login is None:
            with suppress(UnreachableError):
                return find_feed(typed.url.replace("https", "http", 1))
        raise


def _read_opml(path: Path) -> list[Outline]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FEED_BYTES + 1)
        if len(content) > MAX_FEED_BYTES:
            raise SourceError(f"It is larger than the limit of {MAX_FEED_BYTES // MIB} MiB.")
        return parse_opml(content)
    except OSError as error:
        raise SourceError(f"Cannot import {path}: {error.strerror}.") from error
    except SourceError as error:
        raise SourceError(f"Cannot import {path}. {error}") from error


def _add_outline(db: Database, outline: Outline) -> None:
    source_id = sources.add(db, SourceKind.FEED, outline.address, "", outline.folder)
    # The file's title may be one that the user chose, so it outranks the publisher's.
    if "://" not in outline.title:
        sources.rename(db, source_id, outline.title)
