from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.learn.window_rule import BatchScore, Indicator, Spread, Trend, WindowRule

BATCHES = st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=15)
OUTCOMES = BATCHES.map(lambda batch: BatchScore.of(*zip(*batch, strict=True)))
HISTORIES = st.lists(OUTCOMES, min_size=5, max_size=14)
SHARES = st.floats(0.1, 0.9)
RULES = st.builds(WindowRule, st.floats(0, 8), SHARES, SHARES, st.sampled_from(Spread))
GRAVITY = list(Trend).index


def scoring(*hits, cases=100):
    return [BatchScore(*[Indicator(each, cases)] * 3) for each in hits]


def test_the_indicators_of_a_batch():
    outcome = BatchScore.of([1, 1, 1, 0, 0], [1, 0, 0, 1, 0])
    assert outcome == BatchScore(Indicator(2, 5), Indicator(1, 2), Indicator(1, 3))


# The earlier values have a mean of 0.90 and s = 0.02, so five standard errors are 0.045.
@pytest.mark.parametrize(("newest", "size"), [(86, 700), (85, 300), (46, 300), (44, 100)])
def test_the_papers_three_cases(newest, size):
    assert WindowRule().resize(600, 100, scoring(88, 92, 88, 92, 90, newest)) == size


def test_the_window_stops_at_three_batches_during_the_warm_up():
    assert [WindowRule().resize(size, 100, scoring(90, 10)) for size in (100, 300)] == [200, 300]


def test_among_few_labels_a_slip_or_an_absent_class_is_no_sign_of_change():
    rule, perfect = WindowRule(2.5, spread=Spread.BINOMIAL), scoring(*[15] * 6, cases=15)
    absent = BatchScore.of([0] * 15, [0] * 15)
    assert rule.trend([*perfect, absent]) is Trend.STABLE
    assert rule.trend(perfect + scoring(13, cases=15)) is Trend.STABLE
    assert rule.trend(perfect + scoring(11, cases=15)) is Trend.DRIFT


@given(RULES, HISTORIES, st.integers(1, 130), st.integers(0, 2000))
def test_the_window_keeps_the_newest_batch_and_grows_by_at_most_that(rule, outcomes, batch, older):
    size = rule.resize(batch + older, batch, outcomes)
    assert batch <= size <= older + 2 * batch
    assert (size > batch + older) == (rule.trend(outcomes) is Trend.STABLE)


@given(RULES, OUTCOMES, st.integers(1, 20))
def test_steady_results_never_shrink_it(rule, outcome, count):
    assert rule.trend([outcome] * count) is Trend.STABLE


@given(RULES, HISTORIES)
def test_a_perfect_batch_never_shrinks_it(rule, outcomes):
    assert rule.trend([*outcomes, BatchScore.of([1, 0], [1, 0])]) is Trend.STABLE


@given(RULES, HISTORIES, st.integers(0, 14))
def test_a_worse_batch_is_never_judged_more_mildly(rule, outcomes, hits):
    worse, better = (rule.trend(outcomes + scoring(n, cases=15)) for n in (hits, hits + 1))
    assert GRAVITY(worse) >= GRAVITY(better)


@given(RULES, HISTORIES)
def test_a_wider_interval_never_judges_more_gravely(rule, outcomes):
    wider = replace(rule, alpha=rule.alpha + 1)
    assert GRAVITY(wider.trend(outcomes)) <= GRAVITY(rule.trend(outcomes))


@given(RULES, HISTORIES, st.lists(OUTCOMES, min_size=11, max_size=11))
def test_only_the_last_m_batches_are_remembered(rule, older, newer):
    assert rule.trend(older + newer) is rule.trend(newer)
