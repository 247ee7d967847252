"""What every corpus is read into."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.items import Entry


class CorpusError(NewsfilterError):
    """A corpus is missing, damaged or of the wrong kind."""


class WrongCorpusError(CorpusError):
    """None of the expected files is there."""


@dataclass(frozen=True, slots=True)
class Document:
    entry: Entry  # all that a method may see
    topic: str | None  # the one that decides relevance; None keeps the document out of streams
    topics: tuple[str, ...] = ()  # all that the publisher gave it


def in_date_order(documents: Iterable[Document]) -> list[Document]:
    """An undated document stays behind the one that came before it."""
    dated = []
    date = datetime.min.replace(tzinfo=UTC)
    for document in documents:
        date = document.entry.published or date
        dated.append((date, document))
    return [document for _, document in sorted(dated, key=lambda pair: pair[0])]


def parse_date(text: str) -> datetime | None:
    """A date as mail writes it, in UTC if it names no zone."""
    try:
        date = parsedate_to_datetime(text)
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
