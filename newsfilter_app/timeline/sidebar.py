"""The tree of the sidebar: views, folders, feeds and accounts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.interests import Interest
from newsfilter_app.records.sources import AccountState, Source
from newsfilter_app.store import accounts, interests, sources
from newsfilter_app.store.database import Database
from newsfilter_app.timeline.views import FOR_YOU, INTEREST, SIDEBAR_VIEWS, SOURCES, Query, View


@dataclass(frozen=True)
class SidebarEntry:
    key: str  # the same from one run to the next
    title: str
    icon: str
    query: Query
    children: tuple["SidebarEntry", ...] = ()
    error: str | None = None
    # What it stands for, unless that is a view:
    source: Source | None = None
    folder: str | None = None
    account: AccountState | None = None
    interest: Interest | None = None
    is_feed: bool = False  # a source that can be moved and removed


def entry_for(view: View) -> SidebarEntry:
    return SidebarEntry(view.key, view.title, view.key, Query.of(view))


def sidebar(db: Database) -> tuple[SidebarEntry, ...]:
    listed = sources.listed(db)
    on_servers = {account.key: account for account in accounts.listed(db) if account.has_server}
    liked = [interest for interest in interests.listed(db) if interest.liked]
    has_mail = not all(account.holds_feeds for account in on_servers.values())
    return (
        replace(entry_for(FOR_YOU), children=tuple(map(_interest_entry, liked))),
        *(entry_for(view) for view in SIDEBAR_VIEWS[1:] if has_mail or not view.needs_mail),
        *_inside("", [source for source in listed if source.account not in on_servers]),
        *(_account_entry(account, listed) for account in on_servers.values()),
    )


def flattened(tree: Iterable[SidebarEntry]) -> Iterator[SidebarEntry]:
    for entry in tree:
        yield entry
        yield from flattened(entry.children)


def entry_named(db: Database, name: str) -> SidebarEntry:
    """By its key, or else by its title or a folder's path, in any letter case."""
    entries = {e.key: e for e in (*map(entry_for, SIDEBAR_VIEWS), *flattened(sidebar(db)))}
    if (key := "-".join(name.lower().replace("_", " ").split())) in entries or name in entries:
        return entries.get(name) or entries[key]
    for named in (
        [e for e in entries.values() if (e.folder or "").casefold() == name.casefold() != ""],
        [e for e in entries.values() if e.title.casefold().replace(" ", "-") == key],
    ):
        if named and (len(named) == 1 or named[0].source is None):
            return named[0]
        if named:
            keys = ", ".join(entry.key for entry in named)
            raise NewsfilterError(f"Several sources are called {name!r}. Name one of: {keys}")
    views = ", ".join(view.key for view in SIDEBAR_VIEWS)
    raise NewsfilterError(f"There is no view {name!r}. Name a folder, a source, or one of: {views}")


def _inside(prefix: str, feeds: list[Source]) -> Iterator[SidebarEntry]:
    folders: dict[str, list[Source]] = {}
    for feed in feeds:
        below = f"{feed.folder}/".removeprefix(prefix)
        folders.setdefault(below.partition("/")[0], []).append(feed)
    loose = folders.pop("", [])
    for name, held in folders.items():
        path, children = prefix + name, tuple(_inside(f"{prefix}{name}/", held))
        yield SidebarEntry(f"folder:{path}", name, "folder", _query(held), children, folder=path)
    yield from (_source_entry(feed, is_feed=True) for feed in loose)


def _interest_entry(interest: Interest) -> SidebarEntry:
    query = replace(Query.of(INTEREST), interest_id=interest.id)
    icon = "paused" if interest.paused else "interest"
    return SidebarEntry(f"interest:{interest.id}", interest.name, icon, query, interest=interest)


def _account_entry(account: AccountState, listed: list[Source]) -> SidebarEntry:
    own = [source for source in listed if source.account == account.key]
    children = [_source_entry(source, is_feed=account.holds_feeds) for source in own]
    return SidebarEntry(
        f"account:{account.key}",
        account.title,
        "folder" if account.holds_feeds else "mail",
        _query(own),
        children=tuple(children) if len(own) > 1 or account.holds_feeds else (),
        error=account.error,
        account=account,
    )


def _source_entry(source: Source, *, is_feed: bool) -> SidebarEntry:
    key, icon = f"source:{source.id}", "feed" if is_feed else "mail"
    return SidebarEntry(
        key,
        source.title,
        icon,
        _query([source]),
        error=source.error,
        source=source,
        is_feed=is_feed,
    )


def _query(held: list[Source]) -> Query:
    return Query.of(SOURCES, tuple(source.id for source in held))
