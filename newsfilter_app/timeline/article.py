"""Composes the reading pane's page from an item, the rest of its story and its pictures."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape
from itertools import islice
from pathlib import PurePosixPath
from typing import Self

from newsfilter_app.records.items import Body, Enclosure, Item, Markup
from newsfilter_app.sources.html import to_html
from newsfilter_app.store import items, versions
from newsfilter_app.store.database import Database

ITEM_SCHEME, MORE_SCHEME, PICTURE_SCHEME, VERSION_SCHEME = "item", "more", "picture", "version"

_FIRST_PART = 40_000  # characters of markup; Qt lays out this many within a key's time
_FIRST_PART_CLEANED = 400_000  # characters as they arrived, most of which may be styles
# Qt's time grows with the square of a paragraph's changes of writing direction.
_TURNS_IN_FIRST_PART = 1500
_LEFTWARD = "\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc"
_TURN_TO_THE_RIGHT = re.compile(rf"[{_LEFTWARD}][^\w{_LEFTWARD}]*+[^{_LEFTWARD}]")
_MOST_OTHERS = 20
_MOST_PICTURES = 60
_LONGEST_LINE = 500
# These match cleaned markup, in which a "<" or a quote is always a real one.
_IMAGE = re.compile(r"<img\b[^>]*>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_PAIRED_TAG = re.compile(r"<(/?)(?!(?:br|hr|img)\b)(\w+)[^>]*>")
_INDENTING = ("blockquote", "ul", "ol", "dl")
_DEEPEST_INDENT = 6
_DEEPEST_TAG = 100  # Qt's time grows with the square of the depth

Picture = tuple[int, str]  # an item's id, and the address of a picture in it


@dataclass(frozen=True)
class Article:
    item: Item
    body: Body
    others: tuple[Item, ...]  # the other copies of the story, or messages of the thread
    thread: tuple[tuple[Item, Body], ...]  # the earlier messages, newest first
    parts_shown: int = 1

    @classmethod
    def load(cls, db: Database, item: Item) -> Self:
        story = items.in_group(db, item.group_id)[::-1] if item.group_size > 1 else []
        others = tuple(other for other in story if other.id != item.id)
        quoted = others[:_MOST_OTHERS] if item.in_thread else ()
        thread = tuple((other, versions.body(db, other.id)) for other in quoted)
        return cls(item, versions.body(db, item.id), others, thread)

    @property
    def pictures(self) -> list[Picture]:
        found = (
            (item.id, unescape(address))
            for item, body in ((self.item, self.body), *self.thread)
            for tag in _IMAGE.findall(self._cleaned(body), 0, self._length_shown)
            if (address := dict(_ATTRIBUTE.findall(tag)).get("src"))
        )
        return list(dict.fromkeys(found))[:_MOST_PICTURES]

    @property
    def _scale(self) -> int:
        return int(4 ** (self.parts_shown - 1))

    def _cleaned(self, body: Body) -> str:
        return _clean_start(body.shown.markup, _FIRST_PART_CLEANED * self._scale)

    def _has_more(self, body: Body, room: int) -> bool:
        arrived = sum(len(piece.content) for piece in body.shown.markup)
        return len(self._cleaned(body)) > room or arrived > _FIRST_PART_CLEANED * self._scale

    @property
    def _length_shown(self) -> int:
        scale = self._scale
        turns = _TURN_TO_THE_RIGHT.finditer(self._cleaned(self.body), 0, _FIRST_PART * scale)
        too_many = next(islice(turns, _TURNS_IN_FIRST_PART * scale, None), None)
        return too_many.start() if too_many else _FIRST_PART * scale

    def html(self, widths: Mapping[Picture, int]) -> str:
        """`widths` has the pictures that are loaded, which are named by their place in it."""
        item, room = self.item, self._length_shown
        parts = [f"<h1>{_text(item.title)}</h1>", _byline(item)]
        if len(self.body.versions) > 1:
            parts.append(_versions(self.body))
        if self.others and not self.thread:
            parts.append(_list_of("Also in", self.others))
        for message, body in ((item, self.body), *self.thread):
            if message is not item:
                parts += ["<hr>", _byline(message, linked=True)]
            shown = self._cleaned(body)[:room]
            if is_cut := self._has_more(body, room):
                shown = re.sub(r"<[^>]{0,4000}$|&\w{0,8}$", "", shown) + " …"
            parts.append(f"<div>{_with_pictures(_shallow(shown), message.id, widths)}</div>")
            if is_cut:
                parts.insert(
                    2, _note(_link(f"{MORE_SCHEME}:", "Only the start is shown. Show more"))
                )
                break
            room -= len(shown)
        if self.thread and self.others[_MOST_OTHERS:]:
            parts += ["<hr>", _list_of("Earlier", self.others[_MOST_OTHERS:])]
        if self.body.enclosures:
            parts.insert(2, "".join(map(_enclosure, self.body.enclosures[:_MOST_OTHERS])))
        return "".join(parts)


def _byline(item: Item, linked: bool = False) -> str:
    names = dict.fromkeys(filter(None, (item.source, item.author, item.sender)))
    when = f"{item.published.astimezone():%d %b %Y, %H:%M}".lstrip("0")
    when = _link(f"{ITEM_SCHEME}:{item.id}", when) if linked else when
    # Isolated, so that a right-to-left name does not pull the day away from its month.
    return _note(" · ".join(f"\u2068{part}\u2069" for part in (*map(_text, names), when)))


def _list_of(lead: str, others: tuple[Item, ...]) -> str:
    links = (
        _link(f"{ITEM_SCHEME}:{other.id}", other.author if other.in_thread else other.source)
        for other in others[: 10 * _MOST_OTHERS]
    )
    return _note(f"{lead}: {', '.join(links)}")


def _versions(body: Body) -> str:
    names = (
        f"<b>{v.name}</b>" if v is body.shown else _link(f"{VERSION_SCHEME}:{v.number}", v.name)
        for v in body.versions[-_MOST_OTHERS:]
    )
    return _note(" · ".join(names))


@lru_cache(maxsize=_MOST_OTHERS + 1)
def _clean_start(markup: tuple[Markup, ...], characters: int) -> str:
    start = []
    for piece in markup:
        start.append(piece._replace(content=piece.content[: max(characters, 0)]))
        characters -= len(piece.content)
    return to_html(start)


def _enclosure(enclosure: Enclosure) -> str:
    name = PurePosixPath(enclosure.url.partition("?")[0]).name or enclosure.url
    size = f"{enclosure.size / 1e6:.1f} MB" if enclosure.size else ""
    details = (_text(detail) for detail in (enclosure.media_type, size) if detail)
    return _note(" · ".join([f"Enclosure: {_link(enclosure.url, name)}", *details]))


def _with_pictures(html: str, item_id: int, widths: Mapping[Picture, int]) -> str:
    numbers = {picture: number for number, picture in enumerate(widths)}

    def shown(tag: re.Match[str]) -> str:
        attributes = dict(_ATTRIBUTE.findall(tag[0]))
        picture = item_id, unescape(attributes.get("src", ""))
        if picture not in widths:
            alt = attributes.get("alt", "").strip()
            return f'<span class="note">[{alt}]</span>' if alt else ""
        width = min(widths[picture], int(attributes.get("width", 0)) or widths[picture])
        # After a block, Qt starts a new line for text but not for a picture.
        return f'\u2060<img src="{PICTURE_SCHEME}:{numbers[picture]}" width="{width}">'

    return _IMAGE.sub(shown, html)


def _shallow(html: str) -> str:
    """Stop indenting where the text would have no room left, and nesting where it gets slow."""
    depth = indent = 0

    def limited(tag: re.Match[str]) -> str:
        nonlocal depth, indent
        closes, name = bool(tag[1]), tag[2]
        step, indents = -1 if closes else 1, name in _INDENTING
        depth, indent = depth + step, indent + step * indents
        if depth + closes > _DEEPEST_TAG:
            return "<br>" if name in ("div", "p", "li") and not closes else " "
        return f"<{tag[1]}div>" if indents and indent + closes > _DEEPEST_INDENT else tag[0]

    return _PAIRED_TAG.sub(limited, html)


def _note(html: str) -> str:
    return f'<p class="note">{html}</p>'


def _link(address: str, text: str) -> str:
    return f'<a href="{escape(address)}">{_text(text)}</a>'


def _text(text: str) -> str:
    return escape(text[:_LONGEST_LINE])
