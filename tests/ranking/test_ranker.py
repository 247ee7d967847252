import subprocess
import sys
from dataclasses import replace
from itertools import compress

import numpy as np
import pytest

from newsfilter_app.learn import versions
from newsfilter_app.ranking.ranker import Ranker
from newsfilter_app.records.items import Entry, Form
from newsfilter_app.store import items, ratings
from newsfilter_app.sync.edits import apply_edit
from tests.support import stock
from tests.support.learning import TOPICS


def test_without_ratings_there_are_no_scores_but_there_is_a_tray(reader):
    [first, *_] = reader.receive()
    ranking = reader.rank()
    assert not ranking.has_model
    assert ranking.prediction(first) is None
    assert len(ranking.tray) == 5
    assert reader.ranker.explain(first).reasons == ()


def test_thumbs_up_alone_give_a_ranking(reader):
    ids = reader.receive(200)
    reader.rate(ids[:15:5], {"space"})
    assert reader.r_precision(reader.rank(), ids[15:], {"space"}) >= 0.7  # chance is 0.2


def test_thumbs_down_alone_sink_their_subject_and_leave_the_rest_wanted(reader):
    ids = reader.receive(200)
    reader.rate(ids[:15:5], set())
    ranking, rest = reader.rank(), set(TOPICS) - {"space"}
    assert reader.r_precision(ranking, ids[15:], rest) >= 0.9
    assert (ranking.scores_of([i for i in ids if reader.topics[i] in rest]) > 0).mean() > 0.8


@pytest.mark.parametrize("verdict", ["up", "down"])
@pytest.mark.parametrize("title", ["", "Rocket"])
def test_a_lone_rated_item_with_few_words_or_none_gets_a_score(reader, db, verdict, title):
    stock.rate(db, verdict, item_id := stock.add(db, title))
    assert np.isfinite(reader.rank().scores).all()
    assert reader.ranker.explain(item_id).resembles == ()


def test_most_of_what_is_wanted_is_called_wanted_after_twenty_ratings(reader):
    ids = reader.receive(200)
    reader.rate(ids[:20], {"space", "baking"})
    called = reader.rank().scores_of(ids[20:]) > 0
    wanted = np.array([reader.topics[i] in ("space", "baking") for i in ids[20:]])
    assert called[wanted].mean() >= 0.9
    assert called[~wanted].mean() <= 0.2


def test_a_source_counts_even_when_its_words_are_like_any_other(reader):
    good, bad = (reader.receive(30, name, topics=["space"]) for name in ("Good", "Bad"))
    reader.rate(good[:15], {"space"})
    reader.rate(bad[:15], set())
    ranking = reader.rank()
    assert ranking.scores_of(good[15:]).min() > ranking.scores_of(bad[15:]).max()
    assert reader.ranker.explain(good[20]).reasons[0].term == "Good"
    assert reader.ranker.explain(bad[20]).reasons[-1].term == "Bad"


def test_reasons_are_the_items_own_words_and_it_resembles_liked_items(reader, db):
    ids = reader.receive(100)
    reader.rate(ids[:40], {"space"})
    item_id = stock.add(db, "Telescopes spot a comet", "The striker missed a penalty.")
    reader.rank()
    explanation = reader.ranker.explain(item_id)
    weights = {reason.term: reason.weight for reason in explanation.reasons}
    assert weights["telescopes"] > 0 < weights["comet"]
    assert min(weights, key=weights.get) in ("striker", "penalty")
    assert list(weights.values()) == sorted(weights.values(), reverse=True)
    assert {reader.topics[i] for i in explanation.resembles} == {"space"}
    assert set(explanation.resembles) <= set(ids[:40])


def test_a_warm_ranker_follows_arrivals_edits_and_deletions_like_a_new_one(reader, db):
    ids = reader.receive()
    reader.rate(ids[:10], {"space"})
    before, edited = reader.rank(), ids[11]
    reader.receive()
    assert np.array_equal(reader.rank().scores_of(ids), before.scores)

    apply_edit(db, edited, Entry("Rocket in orbit", TOPICS["space"] * 2))
    items.delete_unless_kept(db, ids[20:25])
    warm, cold = reader.rank(), Ranker(db).rank(reader.settings, reader.now)
    assert before.scores_of([edited]) < 0 < warm.scores_of([edited])
    assert len(warm.item_ids) == 95
    assert np.array_equal(warm.scores, cold.scores)


def test_undoing_a_rating_gives_back_the_scores(reader, db):
    ids = reader.receive()
    reader.rate(ids[:10], {"space"})
    before = reader.rank().scores
    events = reader.rate(ids[11:12], {"baking"})
    assert not np.array_equal(reader.rank().scores, before)
    ratings.undo(db, events, reader.now)
    assert np.array_equal(reader.rank().scores, before)


def test_features_of_another_version_are_redone(reader, db, monkeypatch):
    reader.rate(reader.receive()[:10], {"space"})
    before = reader.rank().scores
    db.execute("UPDATE features SET embedding = x'00'")
    monkeypatch.setattr(versions, "FEATURES", versions.FEATURES + 1)
    assert np.array_equal(Ranker(db).rank(reader.settings, reader.now).scores, before)


def test_leaning_changes_how_many_are_wanted_but_not_the_order(reader):
    reader.rate(reader.receive(200)[:10], {"space"})
    rankings = []
    for leaning in (-2, 0, 2):
        reader.settings = replace(reader.settings, leaning=leaning)
        rankings.append(reader.rank().scores)
    fewer, usual, more = ((scores > 0).sum() for scores in rankings)
    assert fewer < usual < more
    assert np.allclose(rankings[2] - rankings[0], 0.4, atol=1e-6)


@pytest.mark.parametrize("form", list(Form))
def test_only_ratings_of_mail_make_the_filter_sure_of_junk(reader, form):
    liked, ids = {"space", "baking"}, reader.receive(200, form=form)
    letters = reader.receive(100, form=Form.LETTER)
    reader.rate(ids[:45], liked)
    assert not reader.rank().surely_junk.any()  # 18 likes are too few
    reader.rate(ids[45:100], liked)
    ranking = reader.rank()
    junk = [reader.topics[i] for i in compress(letters, ranking.surely_junk[-100:])]
    assert not liked & set(junk)
    assert not junk if form is Form.POST else len(junk) >= 45
    assert np.isnan(ranking.scores_of(letters)).all() == (form is Form.POST)
    assert np.isnan(ranking.scores_of(ids[100:])).sum() == 0


def test_a_stored_model_spares_the_next_command_its_slow_imports(reader, profile):
    reader.rate(reader.receive()[:10], {"space"})
    reader.rank()
    script = (
        "import sys; from newsfilter_app.__main__ import main; main(sys.argv[1:]);"
        "sys.exit(bool({'sklearn', 'tokenizers'} & set(sys.modules)))"
    )
    arguments = ["--data-dir", profile.cache_root.parent, "list"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 30)
