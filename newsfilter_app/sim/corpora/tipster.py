"""A user's own TIPSTER discs: SGML that is not valid XML, often compressed, and TREC's qrels."""

import bz2
import gzip
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection
from html import unescape
from io import BytesIO
from itertools import chain
from pathlib import Path

import ncompress

from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.archives import MAX_FILE_BYTES, read_files, read_limited
from newsfilter_app.sim.corpora.documents import CorpusError, Document

_ANY_FILE = re.compile(r".+")
_DOCUMENT_END = re.compile(r"</DOC>", re.I)
_TEXT_TAG = re.compile(r"</?TEXT(?:\s[^<>]*)?>", re.I)
_MARKUP = re.compile(r"<[^<>]*>")


def read_tipster(
    path: Path, qrels: Path, topics: Collection[str]
) -> tuple[list[Document], Counter[str]]:
    """The documents judged relevant to any of the topics, and how many the qrels name for each."""
    topics_of = _judgements(qrels, topics)
    found: dict[str, Document] = {}
    has_documents = False
    for name, content in read_files(path, _ANY_FILE):
        *complete, rest = _DOCUMENT_END.split(_text(content, name[0]))
        if _elements("DOCNO", rest):
            raise CorpusError(f"{name[0]} is truncated: it ends within a document.")
        for sgml in complete:
            number = _elements("DOCNO", sgml)
            has_documents |= bool(number)
            if number in topics_of:
                found[number] = Document(_entry(sgml), topics_of[number][0], topics_of[number])
    if not has_documents:
        raise CorpusError(
            f"{path} is not TIPSTER: it has no <DOC> with a <DOCNO>. "
            "For the Reuters stand-in, give no qrels."
        )
    if not found:
        raise CorpusError(f"{path} has none of the documents that {qrels} judges relevant.")
    return [found[number] for number in sorted(found)], Counter(chain(*topics_of.values()))


def _entry(sgml: str) -> Entry:
    """The Wall Street Journal has its lead in <LP>, and Ziff has a <TITLE> and a <SUMMARY>."""
    # One that stands inside the text must not be read twice.
    outside = "".join(_TEXT_TAG.split(sgml)[::2])
    parts = _elements("LP|LEADPARA|SUMMARY|ABSTRACT", outside), _elements("TEXT", sgml)
    return Entry(_elements("HEADLINE|HEAD|HL|TITLE|TTL", outside), " ".join(filter(None, parts)))


def _judgements(qrels: Path, topics: Collection[str]) -> dict[str, tuple[str, ...]]:
    wanted = {topic.lstrip("0"): topic for topic in topics}
    relevant_to = defaultdict(set)
    for name, content in read_files(qrels, _ANY_FILE):
        for count, line in enumerate(_text(content, name[0]).splitlines(), 1):
            match line.split():
                case []:
                    pass
                case [topic, _, number, grade] if re.fullmatch(r"-?[0-9]{1,3}", grade):
                    if int(grade) > 0 and topic.lstrip("0") in wanted:
                        relevant_to[number].add(wanted[topic.lstrip("0")])
                case _:
                    raise CorpusError(
                        f"{name[0]}, line {count}: a line of qrels must hold a topic, "
                        "an iteration, a document number and a relevance."
                    )
    if not relevant_to:
        raise CorpusError(f"{qrels} judges nothing relevant to topics {', '.join(topics)}.")
    return {number: tuple(sorted(its)) for number, its in relevant_to.items()}


def _text(content: bytes, name: str) -> str:
    """The discs name compressed files .Z, .z, .0z and more, so the first bytes decide."""
    try:
        if content.startswith(b"\x1f\x8b"):
            content = read_limited(gzip.GzipFile(fileobj=BytesIO(content)), name)
        elif content.startswith(b"BZh"):
            content = read_limited(bz2.BZ2File(BytesIO(content)), name)
        elif content.startswith(b"\x1f\x9d"):
            ncompress.decompress(content, unpacked := _LimitedBuffer())
            content = unpacked.getvalue()
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise CorpusError(f"{name} is truncated or damaged: {error}.") from error
    return content.removeprefix(b"\xef\xbb\xbf").decode("latin-1")


class _LimitedBuffer(BytesIO):
    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        if self.tell() > MAX_FILE_BYTES:
            raise ValueError(f"it unpacks to over {MAX_FILE_BYTES // 2**20} MiB")
        return super().write(data)


def _elements(names: str, sgml: str) -> str:
    """The text of every element of these names. One that is never closed has none."""
    pieces = re.split(rf"<(/?)(?:{names})(?:\s[^<>]*)?>", sgml, flags=re.I)
    slashes, texts = pieces[1::2], pieces[2::2]
    inside = [
        text for text, slash, end in zip(texts, slashes, slashes[1:], strict=False) if end > slash
    ]
    return " ".join(unescape(_MARKUP.sub(" ", " ".join(inside))).split())
