"""Keeps the "please rate" tray filled, and still while the user works through it."""

from collections.abc import Sequence
from contextlib import closing
from datetime import datetime, timedelta
from itertools import compress

import numpy as np

from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.tray import HANDFUL, choose, choose_varied, worth_asking
from newsfilter_app.ranking.results import Question, Ranking
from newsfilter_app.records.ratings import RatingContext
from newsfilter_app.store import features, interest_changes, tray
from newsfilter_app.store.coverage import muted_ids
from newsfilter_app.store.database import Database

_POOL = 300  # the newest stories that the tray chooses among
_DAY = timedelta(days=1)
_FIRST_LOOK = "One of a mixed few, to get the filter started"
_BECAUSE = {
    RatingContext.UNCERTAIN: "The filter is unsure about this one",
    RatingContext.TOP: "Ranked near the top: is it still what you want?",
    RatingContext.RANDOM: "Picked at random, to find what the filter misses",
}


def questions(
    db: Database,
    ranking: Ranking,
    history: RatingHistory,
    budget: int,
    now: datetime,
    size: int | None,
) -> tuple[Question, ...]:
    """A handful within the day's budget or, given `size`, that many."""
    midnight = now.astimezone().replace(hour=0, minute=0, second=0)
    allowance = worth_asking(history, budget) - tray.answered_between(db, midnight, midnight + _DAY)
    wanted = min(HANDFUL, allowance) if size is None else size
    if wanted <= 0:
        return ()

    muted, stored = muted_ids(db, now), tray.slots(db)
    last_event = interest_changes.last_event(db)
    basis = f"{features.newest_item_by(db)} {last_event} {ranking.has_news_model}"
    in_use = any(slot.answered for slot in stored)
    waiting: dict[int, tray.Slot] = {}
    for slot in stored:
        is_current = (in_use or slot.basis == basis) and abs(now - slot.drawn_at) < _DAY
        if is_current and not (slot.answered or slot.personal or slot.item_id in muted):
            waiting.setdefault(slot.group_id, slot)
    picks = [(slot.item_id, slot.context) for slot in waiting.values()]

    if len(picks) < wanted and not (picks and in_use and size is None):
        pool = _pool(db, max(_POOL, 4 * wanted), muted, taken=set(waiting))
        generator = np.random.default_rng([last_event, len(picks), *(c.item_id for c in pool[:1])])
        if drawn := _draw(pool, ranking, history, wanted - len(picks), generator):
            picks += drawn
            tray.fill(db, picks, now, basis)
    return tuple(
        Question(item_id, context, _BECAUSE[context] if ranking.has_news_model else _FIRST_LOOK)
        for item_id, context in picks[:wanted]
    )


def _pool(db: Database, size: int, muted: set[int], taken: set[int]) -> list[tray.Candidate]:
    """The newest item of each of the newest stories."""
    by_group: dict[int, tray.Candidate] = {}
    with closing(tray.candidates(db)) as candidates:
        for candidate in candidates:
            if candidate.item_id not in muted and candidate.group_id not in taken:
                by_group.setdefault(candidate.group_id, candidate)
            if len(by_group) == size:
                break
    return list(by_group.values())


def _draw(
    pool: Sequence[tray.Candidate],
    ranking: Ranking,
    history: RatingHistory,
    count: int,
    generator: np.random.Generator,
) -> list[tuple[int, RatingContext]]:
    if ranking.has_news_model:
        # A letter may have no model yet, and an item that arrived a moment ago has no score.
        pool = list(compress(pool, ~np.isnan(ranking.scores_of([c.item_id for c in pool]))))
        rows = ranking.item_ids.searchsorted([c.item_id for c in pool])
        votes = ranking.votes[rows]
        votes = np.where(np.isnan(votes), ranking.scores[rows, None], votes)  # a letter has one
        chosen = choose(votes, count, history, generator)
    else:
        chosen = choose_varied([c.source_id for c in pool], count, generator)
    return [(pool[row].item_id, context) for row, context in chosen]
