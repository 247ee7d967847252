from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from newsfilter_app.profile.settings import Settings
from newsfilter_app.ranking.ranker import Ranker
from newsfilter_app.records.ratings import Rating, Verdict
from newsfilter_app.records.sources import DEMO
from newsfilter_app.sim.methods.app_learner import AppLearner
from newsfilter_app.sim.methods.interface import Oracle
from newsfilter_app.sim.methods.readers import READERS
from newsfilter_app.sim.metrics import mean_measures
from newsfilter_app.sim.protocols.replay import replay
from newsfilter_app.sim.protocols.streams import build_stream
from newsfilter_app.sim.scenarios import Phase, Scenario
from newsfilter_app.store import items, ratings, sources
from tests.support.simulation import small_corpus

PHASES = (Phase(("crude",)), Phase(("acq",), start=0.5))
SHIFT = Scenario("shift", "reuters", PHASES, batch_size=50, first_per_class=10)
STREAM = build_stream(small_corpus(1020), SHIFT)


class NotingOracle(Oracle):
    def ask(self, rows):
        self.rows = list(rows)
        return super().ask(rows)


def test_the_app_method_and_a_real_profile_give_the_same_scores(db):
    method, start = AppLearner(), datetime(2024, 1, 1, tzinfo=UTC)
    source_id = sources.add(db, DEMO, "", "A corpus names no source")

    def rate(item_id, liked, at, prediction=None):
        return Rating(item_id, Verdict.UP if liked else Verdict.DOWN, at, prediction)

    for day, (batch, labels) in enumerate(zip(STREAM.batches, STREAM.labels, strict=True)):
        now = start + timedelta(days=day)
        ids = [items.add(db, source_id, entry, now) for entry in batch.entries]
        if day == 0:
            method.start(batch, labels)
            ratings.record(db, [rate(*each, now) for each in zip(ids, labels, strict=True)])
            continue
        ranking = Ranker(db).rank(Settings(), now)
        assert ranking.scores_of(ids) == pytest.approx(method.score(batch), abs=1e-5)
        assert ranking.window == method.window
        method.learn(oracle := NotingOracle(labels, 15))
        for number, row in enumerate(oracle.rows):
            at, prediction = now + timedelta(seconds=number), ranking.prediction(ids[row])
            ratings.record(db, [rate(ids[row], labels[row], at, prediction)])
    assert len(ranking.changes) == method.notices == 1


@pytest.mark.parametrize("make", [AppLearner, *READERS.values()], ids=["app", *READERS])
def test_changing_later_batches_changes_no_earlier_result(make):
    other = build_stream(small_corpus(1020, seed=1), SHIFT)
    stream = replace(STREAM, batches=STREAM.batches[:9], labels=STREAM.labels[:9])
    changed = replace(
        stream,
        batches=[*stream.batches[:6], *other.batches[6:9]],
        labels=[*stream.labels[:6], *(~labels for labels in other.labels[6:9])],
    )

    def scores(stream):
        method = make(0)
        return [method.votes for _ in replay(stream, method, 15)]

    same = list(map(np.array_equal, scores(stream), scores(changed)))
    assert same == [True] * 5 + [False] * 3


def test_the_thrifty_tray_asks_less_except_at_the_start_and_after_the_change():
    asked = [o.labels_used for o in replay(STREAM, READERS["app-thrifty"](0), 15)]
    assert (asked[0], asked[9], max(asked[11:15]), asked[-1]) == (15, 5, 15, 5)


@pytest.mark.parametrize("name", ["app-casual", "app-thumbs-up"])
def test_readers_who_ignore_the_tray_rate_in_bursts_and_are_served(name):
    method = READERS[name](0)
    outcomes = list(replay(STREAM, method, 15))
    assert {outcome.labels_used for outcome in outcomes} == {0, 15}
    assert mean_measures(outcome.measures for outcome in outcomes[:10])["r_precision"] > 0.9
    later = method.history.examples[20:]
    assert later
    assert all(example.liked for example in later) == (name == "app-thumbs-up")
