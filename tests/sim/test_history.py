from datetime import UTC, datetime, timedelta

import pytest

from newsfilter_app.records.items import Entry
from newsfilter_app.records.ratings import Prediction, Rating, RatingContext, Verdict
from newsfilter_app.records.sources import DEMO
from newsfilter_app.store import items, ratings, sources
from newsfilter_app.store.database import transaction
from tests.support import stock
from tests.support.simulation import stories


def test_the_live_filter_is_judged_by_its_stored_scores_on_the_random_picks(cli, db):
    """It is right about 9 in 10 of each class of random picks, and wrong about every hard item."""
    source_id, start = sources.add(db, DEMO, "", "News"), datetime(2024, 1, 1, tzinfo=UTC)
    with transaction(db):
        for n, (topic, text) in enumerate(stories(210)):
            now, liked = start + timedelta(hours=n), topic == "crude"
            items.add(db, source_id, Entry("Unrated", text), now)
            item_id = items.add(db, source_id, Entry("", text), now)
            at_random = n % 2 == 0
            is_right = at_random and n // 10 % 10 != 3
            prediction = Prediction(1.0 if liked == is_right else -1.0) if n >= 10 else None
            context = RatingContext.RANDOM if at_random else RatingContext.UNCERTAIN
            verdict = Verdict.UP if liked else Verdict.DOWN
            ratings.record(db, [Rating(item_id, verdict, now, prediction, context)])

    result = cli("simulate", "history", "--json").json
    live, *others = result["runs"]
    assert [run["method"] for run in others] == ["app", "all", "keep-all", "joachims"]
    assert (live["class_accuracy"], live["rated_class_accuracy"]) == pytest.approx((0.9, 0.45))
    assert "the 100 that the tray picked at random" in result["notes"][0]
    assert {run["labels_used"] for run in others} == {204}
    assert all(run["r_precision"] > 0.9 for run in others)
    assert all(each["pairs"] == 5 for each in result["comparisons"])
    assert ratings.count(db) == 210


def test_without_stored_scores_or_random_picks_the_others_are_still_compared(cli, db, tmp_path):
    with transaction(db):
        for topic, text in stories(100):
            stock.rate(db, "up" if topic == "grain" else "down", stock.add(db, text))
    result = cli("simulate", "history", "--out", tmp_path, "--json").json
    live, app, *_ = result["runs"]
    assert live["class_accuracy"] is None
    assert app["r_precision"] == app["rated_r_precision"] > 0.8
    assert "Only 0 were picked at random" in result["notes"][0]


def test_history_needs_enough_ratings(cli):
    run = cli("simulate", "history")
    assert run.status == 1
    assert "0 up and 0 down" in run.err
