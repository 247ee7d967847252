"""A post or a mail: as it arrives, and as it is stored."""

from dataclasses import dataclass
from datetime import datetime

from newsfilter_app.records.ratings import Verdict
from newsfilter_app.records.sources import SourceKind


@dataclass(frozen=True, slots=True)
class Enclosure:
    url: str
    media_type: str = ""
    size: int | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """What a source published, before it is stored. Only `html` is markup, and it is clean."""

    title: str
    text: str
    html: str
    link: str = ""
    author: str = ""
    sender: str = ""  # a mail's address, in lower case
    published: datetime | None = None
    enclosures: tuple[Enclosure, ...] = ()


@dataclass(frozen=True, slots=True)
class Item:
    """A stored entry, as a row of the list shows it."""

    id: int
    story_id: int  # shared by the copies of one story, and by the messages of one thread
    source_id: int
    source: str
    kind: SourceKind
    title: str
    link: str
    author: str
    sender: str
    snippet: str
    published: datetime
    read: bool
    starred: bool
    personal: bool  # mail from someone the user has written to
    rating: Verdict | None
    story_size: int
    story_starred: bool  # this or any other copy or message


@dataclass(frozen=True, slots=True)
class Body:
    text: str
    html: str
    enclosures: tuple[Enclosure, ...]
    is_full_text: bool
