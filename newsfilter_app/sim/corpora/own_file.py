"""The user's own labelled documents, as JSON Lines, a JSON list or CSV."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import TypeAlias
from unicodedata import normalize

import webencodings

from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.archives import MAX_FILE_BYTES, read_limited
from newsfilter_app.sim.corpora.documents import CorpusError

_FIELDS = ("title", "text", "relevant")
_SEPARATORS = ",;\t|"
_LINES_BEFORE_HEADER = 20
_MEANINGS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "up", "relevant"), True),
    **dict.fromkeys(("0", "-1", "false", "f", "no", "n", "down", "irrelevant"), False),
}
_ZEROS_AFTER_A_DIGIT = re.compile(r"(?<=\d)([.,]0*)?(e\+0+)?$")  # 1.0, 1,00 and 1E+00
_JSON_START = re.compile(r"\s*(\[\s*)?\{")

_Record: TypeAlias = tuple[str, Mapping[str, object]]  # where it is, and its fields


def read_own_file(path: Path) -> list[tuple[Entry, bool]]:
    if not path.exists() or path.is_dir():
        raise CorpusError(f"There is no file at {path}. A stream is one JSON Lines or CSV file.")
    with path.open("rb") as file:
        content = read_limited(file, str(path))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise CorpusError(f"{path} is a workbook or an archive. A stream is JSON Lines or CSV.")
    try:
        text, _ = webencodings.decode(content, "utf-8", errors="strict")
        records = list(_json_records(text) if _JSON_START.match(text) else _csv_records(text))
        _check_names({name for _, fields in records for name in fields})
        labelled = [_labelled(*record) for record in records]
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise CorpusError(
            f"Cannot read {path}: line {line} is not UTF-8 text. Save it as CSV UTF-8."
        ) from error
    except (ValueError, RecursionError) as error:
        raise CorpusError(f"Cannot read {path}: {error}.") from error
    if not labelled:
        raise CorpusError(f"Too few documents: {path} has none.")
    return labelled


def _check_names(names: set[str]) -> None:
    """A file may lack titles or texts, but then another field could be the one meant."""
    missing, others = set(_FIELDS) - names, sorted(names - {*_FIELDS, ""})
    if missing and others:
        raise ValueError(
            f"it has no field called {min(missing)}; add one, even if empty, or rename one of "
            + ", ".join(name[:40] for name in others[:8])
        )


def _labelled(place: str, fields: Mapping[str, object]) -> tuple[Entry, bool]:
    if "relevant" not in fields or not ("title" in fields or "text" in fields):
        raise ValueError(f"{place} needs the fields title, text and relevant")
    label = _ZEROS_AFTER_A_DIGIT.sub("", _text(place, "relevant", fields["relevant"]).lower())
    if label not in _MEANINGS:
        written = json.dumps(fields["relevant"], ensure_ascii=False)[:40]
        raise ValueError(f"{place} has {written} for relevant; write true or false, or 1 or 0")
    title, text = (_text(place, name, fields.get(name)) for name in ("title", "text"))
    return Entry(title, text), _MEANINGS[label]


def _text(place: str, name: str, value: object) -> str:
    if isinstance(value, list | dict):
        raise ValueError(f"{place} has a list or object for {name}, which must be text")
    # JSON can spell half a character, which nothing downstream can encode.
    text = "" if value is None else str(value).encode(errors="replace").decode()
    return "\n".join(normalize("NFKC", text).strip().splitlines())


def _json_records(text: str) -> Iterator[_Record]:
    if text.lstrip().startswith("["):
        values = [(f"item {n}", value) for n, value in enumerate(json.loads(text), 1)]
    else:
        lines = enumerate(StringIO(text, newline=None), 1)
        values = [(f"line {n}", _json_line(n, line)) for n, line in lines if line.strip()]
    for place, value in values:
        if not isinstance(value, dict):
            raise ValueError(f"{place} is not a JSON object")
        yield place, {key.strip().lower(): field for key, field in value.items()}


def _json_line(number: int, line: str) -> object:
    try:
        return json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {number} is truncated or not JSON ({error.msg})") from error


def _csv_records(text: str) -> Iterator[_Record]:
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = StringIO(text, newline=None)
    header_line, separator, names = _find_header(lines)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in rows:
            if any(cell.strip() for cell in cells[len(names) :]):
                raise ValueError(
                    f"line {line} has more cells than the header; "
                    f"text with a {separator!r} in it needs quotes"
                )
            if any(cell.strip() for cell in cells) and _names(cells) != names:
                yield f"line {line}", dict(zip(names, cells, strict=False))
            line = header_line + rows.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line} is truncated or has a stray quote ({error})") from error


def _find_header(lines: StringIO) -> tuple[int, str, list[str]]:
    """The header shows which separator is in use. A title may stand above it."""
    for number, line in enumerate(islice(lines, _LINES_BEFORE_HEADER), 1):
        if _JSON_START.match(line):
            raise ValueError(f"its JSON starts at line {number}; remove the text above that")
        for separator in _SEPARATORS:
            names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if "relevant" in names and ("title" in names or "text" in names):
                if repeated := [name for name in _FIELDS if names.count(name) > 1]:
                    raise ValueError(f"line {number} has two columns called {repeated[0]}")
                return number, separator, names
    if not lines.getvalue().strip():
        raise ValueError("it is empty")
    raise ValueError("it is neither JSON Lines nor CSV with the columns title, text and relevant")


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]
