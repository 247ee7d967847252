"""Keeps the last scores, so the window can show a ranked list before the ranker has started."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from newsfilter_app.ranking.results import Ranking

_KEPT = ("item_ids", "scores", "votes", "surely_disliked", "surely_junk", "knows_junk")


def save(path: Path, ranking: Ranking) -> None:
    with suppress(OSError):  # it only makes the next launch quicker
        np.savez(path, **{name: getattr(ranking, name) for name in _KEPT})


def load(path: Path) -> Ranking | None:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            return replace(
                Ranking(*(saved[name] for name in _KEPT[:-1])), knows_junk=bool(saved["knows_junk"])
            )
    except (OSError, ValueError, EOFError, KeyError, BadZipFile):
        return None
