"""The SpamAssassin public corpus: mail from 2002, sorted into folders of ham and spam."""

import re
from pathlib import Path

from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.archives import read_files
from newsfilter_app.sim.corpora.documents import Document, in_date_order
from newsfilter_app.sources.mail.message import parse_message

_FILE_NAME = re.compile(r"(?:^|/)((?:easy_|hard_)?(ham|spam)(?:_2)?)/(\d+\.[0-9a-f]{32})$")


def read_spamassassin(path: Path) -> list[Document]:
    files = {name.groups(): content for name, content in read_files(path, _FILE_NAME)}
    return in_date_order(_mail(kind, content) for (_, kind, _), content in sorted(files.items()))


def _mail(kind: str, content: bytes) -> Document:
    """Keeps the subject, sender and body only: other headers tell how it was collected."""
    mail = parse_message(content).entry
    entry = Entry(
        mail.title, mail.text, author=mail.author, sender=mail.sender, published=mail.published
    )
    return Document(entry, kind, (kind,))
