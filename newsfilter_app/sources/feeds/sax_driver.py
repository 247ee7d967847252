"""An XML driver for feedparser: Python's own, set to hand over text in one piece.

Left alone it makes a call for every line and every "&lt;", which is slow on escaped HTML.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from xml.sax.expatreader import ExpatParser

import feedparser


class _BufferingParser(ExpatParser):
    def reset(self) -> None:
        super().reset()
        self._parser.buffer_text = True  # type: ignore[attr-defined]


def create_parser() -> ExpatParser:
    return _BufferingParser()


@contextmanager
def preferred() -> Iterator[None]:
    """feedparser takes its choice of driver from a list, which is put back afterwards."""
    usual, feedparser.api.PREFERRED_XML_PARSERS = feedparser.api.PREFERRED_XML_PARSERS, [__name__]
    try:
        yield
    finally:
        feedparser.api.PREFERRED_XML_PARSERS = usual
