"""Keeps the last scores, so the window can show a ranked list before the ranker has started."""

from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from newsfilter_app.ranking.results import Ranking

_KEPT = (
    "item_ids",
    "scores",
    "votes",
    "surely_disliked",
    "surely_junk",
    "subjects",
    "interest_ids",
    "exploring",
)
_SINGLE = ("knows_junk", "rows_between_explorations")


def save(path: Path, ranking: Ranking) -> None:
    with suppress(OSError):  # it only makes the next launch quicker
        np.savez(path, **{name: getattr(ranking, name) for name in _KEPT + _SINGLE})


def load(path: Path) -> Ranking | None:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            arrays = {name: saved[name] for name in _KEPT}
            return Ranking(**arrays, **{name: saved[name].item() for name in _SINGLE})
    except (OSError, ValueError, EOFError, KeyError, BadZipFile):
        return None
