"""Writes the ratings out, in a form that a spreadsheet and `simulate stream` can both read."""

import csv
import json
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TextIO

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.ratings import Verdict
from newsfilter_app.store import features
from newsfilter_app.store.database import Database
from newsfilter_app.store.insights import rated_items

FORMATS = ("csv", "jsonl")
_FIELDS = (
    *("id", "rated_at", "rating", "relevant", "occasion", "score"),
    *("title", "link", "source", "sender", "published", "text"),
)


def save_ratings(db: Database, path: Path, file_format: str | None = None) -> int:
    """Returns how many there are. The format defaults to the one that the file's name ends in."""
    file_format = file_format or path.suffix.lower().removeprefix(".")
    if file_format not in FORMATS:
        raise NewsfilterError(f"Cannot tell the format of {path.name}: end it in .csv or .jsonl.")
    # Spreadsheets need the byte order mark. The file may hold mail, so it is private.
    encoding = "utf-8-sig" if file_format == "csv" else "utf-8"
    with open(path, "w", encoding=encoding, newline="", opener=_privately) as file:
        return write_ratings(db, file, file_format)


def write_ratings(db: Database, file: TextIO, file_format: str) -> int:
    rows = list(_rows(db))
    if file_format == "csv":
        csv.writer(file).writerows([_FIELDS, *(map(_as_cell, row) for row in rows)])
    else:
        file.writelines(json.dumps(dict(zip(_FIELDS, row, strict=True))) + "\n" for row in rows)
    return len(rows)


def _rows(db: Database) -> Iterator[tuple[object, ...]]:
    ratings = rated_items(db)
    texts = features.texts(db, [rating.item_id for rating in ratings])
    for r, text in zip(ratings, texts, strict=True):
        relevant = r.verdict is Verdict.UP
        yield (
            *(r.item_id, _utc(r.rated_at), r.verdict, relevant, r.context, r.score),
            *(r.title, r.link, r.source, text.sender, _utc(r.published), text.body),
        )


def _as_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def _utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
