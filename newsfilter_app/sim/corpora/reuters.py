"""Reuters-21578: SGML files of news stories from 1987."""

import re
from html import unescape
from pathlib import Path

from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.archives import read_files
from newsfilter_app.sim.corpora.documents import Document, in_date_order, parse_date

_FILE_NAME = re.compile(r"(?:^|/)(reut2-\d{3})\.sgm$", re.I)
_CONTROL_REFERENCE = re.compile(r"&#(?:[0-9]|[12][0-9]|3[01]|127);")


def read_reuters(path: Path) -> list[Document]:
    files = {name[1].lower(): content for name, content in read_files(path, _FILE_NAME)}
    return in_date_order(
        _story(sgml)
        for _, content in sorted(files.items())
        for sgml in content.decode("latin-1").split("</REUTERS>")[:-1]
    )


def _story(sgml: str) -> Document:
    # Stories that the publisher's software could not split up have bare text and no title.
    text = _element("BODY", sgml) or sgml.partition('"UNPROC">')[2].partition("</TEXT>")[0]
    topics = tuple(re.findall(r"<D>([^<]*)", _element("TOPICS", sgml)))
    entry = Entry(
        title=" ".join(_plain(_element("TITLE", sgml)).split()),
        text=_plain(text),
        published=parse_date(_element("DATE", sgml).partition(".")[0].replace("-", " ")),
    )
    return Document(entry, _main_topic(topics), topics)


def _main_topic(topics: tuple[str, ...]) -> str | None:
    """The 2010 paper's two topics come first, and it has no story with both."""
    chosen = [topic for topic in ("earn", "acq") if topic in topics]
    return None if len(chosen) == 2 else (*chosen, *topics, "")[0]


def _element(name: str, sgml: str) -> str:
    return sgml.partition(f"<{name}>")[2].partition(f"</{name}>")[0]


def _plain(sgml: str) -> str:
    return unescape(_CONTROL_REFERENCE.sub("", sgml)).replace("\r\n", "\n").strip()
