import pytest

from newsfilter_app.profile.settings import Settings
from newsfilter_app.ranking.gather_insights import gather
from newsfilter_app.ranking.insights import Accuracy
from newsfilter_app.records.ratings import RatingContext
from newsfilter_app.store import items
from tests.support.learning import TOPICS


def test_an_empty_profile_has_nothing_to_tell(db, profile):
    found = gather(profile.store_path, Settings())
    assert (found.likes, found.windows, found.never_liked, found.ratings) == ([], [], [], [])
    assert found.accuracy.in_words()[0] == "Too few to tell"


def test_interests_and_accuracy_come_from_the_ratings(reader, profile):
    reader.live(9, {"space"})
    found = gather(profile.store_path, Settings())
    assert set(found.likes[:8]) <= set(TOPICS["space"].split())
    assert not set(found.dislikes) & set(TOPICS["space"].split())
    assert [size for _, size in found.windows] == list(range(1, 136))
    fair = [r for r in found.ratings if r.context is RatingContext.RANDOM and r.score is not None]
    assert 20 <= found.accuracy.judged == len(fair) < 60
    assert found.accuracy.right == sum((r.score > 0) == (r.verdict == "up") for r in fair)


def test_the_interval_is_wilsons():
    assert Accuracy(19, 19, 0, 0).interval is None
    assert Accuracy(16, 20, 0, 0).interval == pytest.approx((0.584, 0.919), abs=0.001)
    assert Accuracy(20, 20, 0, 0).interval == pytest.approx((0.839, 1.0), abs=0.001)


def test_a_source_is_never_liked_after_five_dislikes_with_no_like_or_star(reader, db, profile):
    ids = {name: reader.receive(6, name) for name in ("Dull", "Mixed", "Starred", "New")}
    reader.rate([*ids["Dull"], *ids["Starred"], *ids["New"][:4]], set())
    reader.rate(ids["Mixed"], {"baking"})
    items.set_starred(db, ids["Starred"][:1], True)
    assert [(s.title, s.dislikes) for s in gather(profile.store_path, Settings()).never_liked] == [
        ("Dull", 6)
    ]
