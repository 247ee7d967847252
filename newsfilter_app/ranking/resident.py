"""The jobs of the window's ranking process, which keeps one ranker warm between them."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from newsfilter_app.profile.settings import Settings
from newsfilter_app.ranking.ranker import Encodes, Ranker
from newsfilter_app.ranking.results import Explanation, Ranking
from newsfilter_app.store.database import commit_without_waiting, connect, explaining_faults


def rank(store: Path, settings: Settings) -> Ranking:
    with explaining_faults(store):
        return _ranker(store).rank(settings, datetime.now(UTC))


def explain(store: Path, item_id: int) -> Explanation:
    with explaining_faults(store):
        return _ranker(store).explain(item_id)


def warm_up(store: Path) -> None:
    _ranker(store).warm_up()


@cache
def _ranker(store: Path) -> Ranker:
    commit_without_waiting(db := connect(store))  # it writes only what follows from the evidence
    return Ranker(db, encodes=Encodes.LATER)
