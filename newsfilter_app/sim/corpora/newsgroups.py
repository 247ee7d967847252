"""20 Newsgroups: Usenet posts from 1993, a folder to a group."""

import re
from email.parser import HeaderParser
from pathlib import Path

from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.archives import read_files
from newsfilter_app.sim.corpora.documents import Document, in_date_order, parse_date

_FILE_NAME = re.compile(r"(?:^|/)((?:alt|comp|misc|rec|sci|soc|talk)\.[-a-z.]+)/(\d+)$")


def read_newsgroups(path: Path) -> list[Document]:
    files = {(name[1], int(name[2])): content for name, content in read_files(path, _FILE_NAME)}
    return in_date_order(_post(group, content) for (group, _), content in sorted(files.items()))


def _post(group: str, content: bytes) -> Document:
    """Keeps the subject and body only: other headers name the group."""
    head, _, body = content.decode("latin-1").replace("\r\n", "\n").partition("\n\n")
    headers = HeaderParser().parsestr(head)
    entry = Entry(
        title=" ".join(headers.get("Subject", "").split()),
        text=body.strip(),
        published=parse_date(headers.get("Date", "")),
    )
    return Document(entry, group, (group,))
