"""Where items come from."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class SourceKind(StrEnum):
    FEED = "feed"
    MAIL = "mail"
    DEMO = "demo"


@dataclass(frozen=True, slots=True)
class Source:
    """Where items come from: a feed, a mailing list or a mail account's other mail."""

    id: int
    kind: SourceKind
    address: str
    title: str
    folder: str  # "" at the top; nested folders are joined with "/"
    error: str | None
    failing_since: datetime | None
    load_images: bool
    full_text: bool
