"""Keeps the last scores, so the window can show a ranked list before the ranker has started."""

from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from newsfilter_app.ranking.results import Ranking


def save(path: Path, ranking: Ranking) -> None:
    with suppress(OSError):  # it only makes the next launch quicker
        np.savez(path, item_ids=ranking.item_ids, scores=ranking.scores, votes=ranking.votes)


def load(path: Path) -> Ranking | None:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            return Ranking(saved["item_ids"], saved["scores"], saved["votes"])
    except (OSError, ValueError, EOFError, KeyError, BadZipFile):
        return None
