"""Chooses what to ask the user about, and how much to ask."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn.examples import SCORE, VOTERS
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.records.ratings import RatingContext

# Top items reveal a lost interest. Random ones find a new one, and measure accuracy fairly.
_MIX = (
    RatingContext.UNCERTAIN,
    RatingContext.TOP,
    RatingContext.UNCERTAIN,
    RatingContext.RANDOM,
    RatingContext.UNCERTAIN,
)
# Near the boundary of an interest that has gone there is nothing to find.
_SEARCHING_MIX = (
    RatingContext.RANDOM,
    RatingContext.TOP,
    RatingContext.RANDOM,
    RatingContext.RANDOM,
    RatingContext.RANDOM,
)
HANDFUL = len(_MIX)
_DOUBT = 0.35  # the most telling items lie this far from the cut toward the hyperplane
_CALM_SHARE = 1 / 3


def worth_asking(history: RatingHistory, budget: int) -> int:
    """How much of the user's budget to spend."""
    return budget if history.unsettled else math.ceil(budget * _CALM_SHARE)


def choose(
    votes: NDArray[np.floating], count: int, history: RatingHistory, generator: np.random.Generator
) -> list[tuple[int, RatingContext]]:
    """Up to `count` rows of `votes`, each with the reason for asking."""
    scores, margins = votes[:, SCORE], votes[:, VOTERS] @ history.weights
    mix = _MIX[:1] if not history.options.mixed_tray else _SEARCHING_MIX if history.lost else _MIX
    # Turning the mix keeps its shares even if only one or two are asked at a time.
    turn = len(history.examples)
    contexts = [mix[(turn + n) % len(mix)] for n in range(min(count, len(scores)))]
    orders = {
        RatingContext.RANDOM: generator.permutation(
            len(scores)
        ),  # drawn first, to stay a fair sample
        RatingContext.TOP: np.argsort(-scores, kind="stable"),
        RatingContext.UNCERTAIN: np.argsort(
            np.abs(scores + _DOUBT * (margins - scores)), kind="stable"
        ),
    }
    is_free, picks = np.ones(len(scores), bool), {}
    for context, order in orders.items():
        rows = order[is_free[order]][: contexts.count(context)]
        is_free[rows] = False
        picks[context] = iter(rows.tolist())
    return [(next(picks[context]), context) for context in contexts]


def choose_varied(
    source_ids: Sequence[int], count: int, generator: np.random.Generator
) -> list[tuple[int, RatingContext]]:
    """Without a model: at random, but from every source before a second from any."""
    drawn: Counter[int] = Counter()
    turns = {}
    for row in generator.permutation(len(source_ids)).tolist():
        turns[row] = drawn[source_ids[row]]
        drawn[source_ids[row]] += 1
    return [(row, RatingContext.RANDOM) for row in sorted(turns, key=turns.__getitem__)[:count]]
