from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.learn.examples import Example
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.tray import choose
from newsfilter_app.records.ratings import RatingContext


def picks(scores, count, verdicts=(True, True, False), seed=0):
    history = RatingHistory()
    history.add(Example(n, n, liked, n) for n, liked in enumerate(verdicts))
    votes = np.repeat(np.array(scores, np.float32)[:, None], 4, axis=1)
    return choose(votes, count, history, np.random.default_rng(seed))


@given(st.lists(st.floats(-3, 3), max_size=30), st.integers(0, 40))
def test_it_picks_as_many_as_it_can_and_none_twice(scores, count):
    assert len(dict(picks(scores, count))) == min(count, len(scores))


def test_doubts_lie_at_the_cut_and_top_picks_at_the_top():
    chosen = dict(picks(np.linspace(-1, 1, 1001), 5))
    assert {row for row in chosen if chosen[row] is RatingContext.UNCERTAIN} == {499, 500, 501}
    assert chosen[1000] is RatingContext.TOP


def test_random_picks_are_a_fair_sample():
    drawn = Counter(
        row
        for seed in range(1000)
        for row, context in picks(np.linspace(-1, 1, 5), 5, seed=seed)
        if context is RatingContext.RANDOM
    )
    assert all(160 < drawn[row] < 240 for row in range(5))


def test_with_nothing_liked_it_searches_widely():
    contexts = Counter(context for _, context in picks(np.zeros(50), 5, [False] * 20))
    assert contexts[RatingContext.RANDOM] == 4
