"""The tree of the sidebar: shelves, folders, feeds and accounts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from newsfilter_app.records.sources import Source, SourceKind
from newsfilter_app.store import sources
from newsfilter_app.store.database import Database
from newsfilter_app.store.mail import accounts
from newsfilter_app.timeline.arrange import Shelf, View

_SHELVES = {
    Shelf.FOR_YOU: True,  # whether it opens on unread items only
    Shelf.TRAY: True,
    Shelf.PEOPLE: False,
    Shelf.ALL: False,
    Shelf.STARRED: False,
    Shelf.FILTERED_OUT: True,
}


@dataclass(frozen=True)
class SidebarEntry:
    key: str  # the same from one run to the next
    title: str
    icon: str
    view: View
    children: tuple["SidebarEntry", ...] = ()
    error: str | None = None
    source: Source | None = None
    folder: str | None = None
    account_id: int | None = None
    password_refused: bool = False


def shelf_place(shelf: Shelf) -> SidebarEntry:
    name = shelf.name.lower().replace("_", "-")
    return SidebarEntry(
        name,
        shelf.value,
        "star" if shelf is Shelf.STARRED else name,
        View(shelf, unread_only=_SHELVES.get(shelf, False)),
    )


def places(db: Database) -> tuple[SidebarEntry, ...]:
    listed = sources.listed(db)
    mail = tuple(_accounts(db, listed))
    shelves = [shelf_place(shelf) for shelf in _SHELVES if mail or shelf is not Shelf.PEOPLE]
    feeds = [source for source in listed if source.kind is not SourceKind.MAIL]
    return (*shelves, *_inside("", feeds), *mail)


def flattened(tree: Iterable[SidebarEntry]) -> Iterator[SidebarEntry]:
    for place in tree:
        yield place
        yield from flattened(place.children)


def _inside(prefix: str, feeds: list[Source]) -> Iterator[SidebarEntry]:
    folders: dict[str, list[Source]] = {}
    for feed in feeds:
        below = f"{feed.folder}/".removeprefix(prefix)
        folders.setdefault(below.partition("/")[0], []).append(feed)
    loose = folders.pop("", [])
    for name, held in folders.items():
        path, children = prefix + name, tuple(_inside(f"{prefix}{name}/", held))
        yield SidebarEntry(f"folder:{path}", name, "folder", _view_of(held), children, folder=path)
    yield from map(_source_place, loose)


def _accounts(db: Database, listed: list[Source]) -> Iterator[SidebarEntry]:
    for account in accounts.listed(db):
        own_ids = set(accounts.source_ids(db, account.id))
        own = [source for source in listed if source.id in own_ids]
        yield SidebarEntry(
            f"account:{account.id}",
            account.name,
            "mail",
            _view_of(own),
            children=tuple(map(_source_place, own)) if len(own) > 1 else (),
            error=account.error,
            account_id=account.id,
            password_refused=account.password_refused,
        )


def _source_place(source: Source) -> SidebarEntry:
    icon = "mail" if source.kind is SourceKind.MAIL else "feed"
    view = _view_of([source])
    return SidebarEntry(
        f"source:{source.id}", source.title, icon, view, error=source.error, source=source
    )


def _view_of(held: list[Source]) -> View:
    return View(Shelf.SOURCES, tuple(source.id for source in held))
