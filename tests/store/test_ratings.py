import pytest

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.ratings import Rating
from newsfilter_app.store import items, ratings, sources
from tests.support.stock import NOW, add, join_story, rate


def test_undo_brings_back_the_rating_before_and_erases_no_event(db):
    item_id = add(db, "News")
    rate(db, "up", item_id)
    ratings.undo(db, rate(db, "down", item_id), NOW)

    assert items.get(db, item_id).rating == "up"
    assert db["ratings"].count == 3


def test_ratings_are_stored_all_or_none(db):
    with pytest.raises(NewsfilterError, match="no item 99"):
        rate(db, "up", add(db, "News"), 99)
    assert ratings.count(db) == 0


def test_clearing_any_copy_clears_the_story(db):
    first, copy = add(db, "News"), add(db, "News", source="Post")
    join_story(db, first, copy)
    rate(db, "up", first)
    assert items.get(db, copy).rating == "up"

    ratings.record(db, [Rating(copy, None, NOW)])
    assert items.get(db, first).rating is None


def test_rated_and_starred_items_outlive_their_source(db):
    rated, starred, plain = (add(db, title) for title in ("Rated", "Starred", "Plain"))
    rate(db, "down", rated)
    items.set_starred(db, [starred], True)
    sources.remove(db, items.get(db, plain).source_id)

    assert [item.id for item in items.get_many(db, [rated, starred, plain])] == [rated, starred]


def test_a_rating_replaces_the_opposite_one_on_another_copy_until_undone(db):
    first, copy = add(db, "News"), add(db, "News", source="Post")
    join_story(db, first, copy)
    rate(db, "up", copy)
    events = rate(db, "down", first)
    assert [(r.item_id, r.verdict) for r in ratings.standing(db)] == [(first, "down")]

    ratings.undo(db, events, NOW)
    assert [(r.item_id, r.verdict) for r in ratings.standing(db)] == [(copy, "up")]


def test_an_undone_rating_leaves_no_unread_item_of_a_removed_source(db):
    ratings.undo(db, rate(db, "up", item_id := add(db, "News")), NOW)
    sources.remove(db, items.get(db, item_id).source_id)
    assert items.get(db, item_id).read
