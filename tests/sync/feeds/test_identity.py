"""An item is never lost and never doubled, whatever a feed does to its guids, links and dates."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations, count

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from newsfilter_app.records.sources import FEEDS
from newsfilter_app.sources.feeds.parse import parse_feed
from newsfilter_app.store import items, posts, retention, sources
from newsfilter_app.sync.accounts.feeds.changes import apply_changes, find_changes
from newsfilter_app.sync.ingest import Ingest
from newsfilter_app.sync.retention import expire_items
from tests.support.http_server import Story, rss
from tests.support.stock import NOW, rate

START = datetime(2024, 3, 1, tzinfo=UTC)
SITE = "https://example.org"
_addresses = count()


class Feed:
    """A subscription that is handed its fetches, as a sync would."""

    def __init__(self, db):
        self.db = db
        self.source_id = sources.add(db, FEEDS, f"{SITE}/{next(_addresses)}.xml", "")

    def fetch(self, *stories):
        """Returns the titles of the new items."""
        known = posts.listed_digests(self.db, self.source_id)
        changes = find_changes(self.db, self.source_id, parse_feed(rss(stories), SITE, "", known))
        apply_changes(self.db, Ingest(self.db), changes, NOW)
        return sorted(entry.title for entry in changes.new.values())

    def items(self):
        rows = self.db.execute("SELECT id FROM items WHERE source_id = ?", [self.source_id])
        return items.get_many(self.db, sorted(row["id"] for row in rows))


@pytest.fixture
def feed(db):
    return Feed(db)


def story(number, **changes):
    """Stories have no word in common."""
    text = " ".join(letter * (number + 2) for letter in "abcdefgh")
    title, link = "T" + "t" * number, f"{SITE}/{number}"
    return replace(Story(title, text, START + timedelta(number), link, f"id{number}"), **changes)


EDITS = {
    "title": "Corrected headline",
    "text": "Wholly other words.",
    "link": f"{SITE}/new-slug",
    "published": START + timedelta(30),
}


@pytest.mark.parametrize("parts", [c for n in (1, 2, 3) for c in combinations(EDITS, n)], ids=str)
def test_an_edit_under_a_steady_guid_keeps_rating_and_read_state(db, feed, parts):
    feed.fetch(story(2), story(1))
    first = feed.items()[0]
    rate(db, "up", first.id)
    items.set_read(db, [first.id], True)
    edited = story(1, **{part: EDITS[part] for part in parts})
    assert feed.fetch(story(2), edited) == []
    now = feed.items()[0]
    assert (now.title, now.snippet, now.link) == (edited.title, edited.text, edited.link)
    assert (now.id, now.rating, now.read, now.published) == (first.id, "up", True, first.published)


LATER = START + timedelta(3)
BRIDGE = Story("Bridge reopens", "The bridge is open from noon today.", START, f"{SITE}/b", "g")
NO_GUID = replace(BRIDGE, guid="")
BARE = replace(BRIDGE, guid="", link="")
REWORDED = {"title": "Crossing is back", "text": "The bridge is open from two today."}
OTHER = {"title": "Seed swap", "text": "Bring packets on Saturday.", "published": LATER}


@pytest.mark.parametrize(
    ("before", "changes"),
    [
        (BRIDGE, {"title": "Delayed", "text": "Not yet."}),
        (BRIDGE, {"title": "Bridge reopens (updated)", "text": "Not yet.", "published": LATER}),
        (BRIDGE, {**REWORDED, "published": LATER, "link": f"{SITE}/c"}),
        (BRIDGE, {"guid": "another"}),
        (BRIDGE, {"guid": "", "published": LATER}),
        (BRIDGE, {"guid": "another", "text": "Not yet."}),
        (BRIDGE, {"guid": "another", "title": "Delayed"}),
        (BRIDGE, {"guid": "another", "link": "http://elsewhere.example/b"}),
        (NO_GUID, {"title": "Delayed", "text": "Not yet."}),
        (NO_GUID, {**REWORDED, "published": LATER}),
        (NO_GUID, {"link": f"{SITE}/b?token=2", "published": LATER}),
        (NO_GUID, {"link": f"{SITE}/b?token=2", "title": "Delayed"}),
        (NO_GUID, {"link": f"{SITE}/b?token=2", "text": "Not yet."}),
        (replace(BRIDGE, text=""), {"link": f"{SITE}/b?token=2", "guid": "another"}),
        (BARE, {"published": LATER}),
        (BARE, {"title": "Delayed"}),
        (BARE, {"text": "Not yet."}),
        (replace(BARE, text=""), {"published": LATER}),
    ],
)
def test_a_feeds_only_post_is_recognised(feed, before, changes):
    feed.fetch(before)
    after = replace(before, **changes)
    assert feed.fetch(after) == []
    assert [(item.title, item.snippet) for item in feed.items()] == [(after.title, after.text)]


@pytest.mark.parametrize(
    ("before", "changes"),
    [
        (BRIDGE, OTHER),
        (BRIDGE, {**OTHER, "link": f"{SITE}/seeds"}),
        (BRIDGE, {**OTHER, "link": f"{SITE}/seeds", "published": START}),
        (BRIDGE, {**OTHER, "guid": "another", "published": START}),
        (BRIDGE, {"guid": "another", "link": f"{SITE}/again", "published": LATER}),
        (NO_GUID, OTHER),
        (NO_GUID, {**OTHER, "title": BRIDGE.title}),
        (replace(BRIDGE, published=None), {**OTHER, "link": f"{SITE}/seeds", "published": None}),
        (BARE, OTHER),
    ],
)
def test_a_new_post_in_an_old_ones_place_overwrites_nothing(feed, before, changes):
    feed.fetch(before)
    after = replace(before, **changes)
    assert feed.fetch(after) == [after.title]
    assert [item.snippet for item in feed.items()] == [before.text, after.text]


def test_a_guid_that_changes_with_each_edit(feed):
    feed.fetch(story(2), story(1))
    edited = story(1, guid="id1#2", title="Other", text=story(1).text + " More.")
    assert feed.fetch(story(2), edited) == []


def test_guids_that_number_the_places_are_not_believed(feed):
    def numbered(*numbers):
        return [story(n, guid=str(at), link="", published=None) for at, n in enumerate(numbers)]

    feed.fetch(*numbered(2, 1, 0))
    assert feed.fetch(*numbered(4, 3, 2)) == ["Tttt", "Ttttt"]


def test_pictures_alone_tell_posts_apart(feed):
    strips = [Story("Today", link="", guid="", html=f'<img src="{SITE}/{n}.png">') for n in "123"]
    assert len(feed.fetch(*strips[:2])) == 2
    assert len(feed.fetch(*strips[1:])) == 1


def test_a_post_listed_twice_is_stored_once(feed):
    twice = story(1), story(1, published=LATER), story(1)
    assert [feed.fetch(*twice), feed.fetch(*twice)] == [["Tt"], []]


def test_a_date_in_the_future_pins_nothing(feed):
    feed.fetch(story(1, published=NOW + timedelta(400)))
    assert feed.items()[0].published == NOW


def test_retention_spares_what_is_rated_or_starred_and_nothing_comes_back(db, feed):
    stories = [story(number) for number in (4, 3, 2, 1)]
    feed.fetch(*stories)
    rated, starred, *_ = feed.items()
    rate(db, "down", rated.id)
    items.set_starred(db, [starred.id], True)
    for day in range(1, 100):
        retention.note_fetch(db, rated.source_id, NOW + timedelta(day))
    assert expire_items(db, 90, NOW + timedelta(99)) == 0  # the feed still lists them
    feed.fetch(story(5))
    assert expire_items(db, 90, NOW + timedelta(89)) == 0
    assert expire_items(db, 0, NOW + timedelta(999)) == 0
    assert expire_items(db, 90, NOW + timedelta(90)) == 2
    assert feed.fetch(*stories) == []
    assert feed.fetch(story(1)) == []
    assert feed.fetch(story(4, title="Edited"), story(3, guid="another")) == []
    assert [item.id for item in feed.items()] == [rated.id, starred.id, 5]


# How a publisher fills a field, given the story's number, the fetch's, and the place in the feed.
GUIDS = {
    "steady": lambda n, fetch, place: f"id{n}",
    "none": lambda n, fetch, place: "",
    "one for all": lambda n, fetch, place: "id",
    "new each time": lambda n, fetch, place: f"id{n}-{fetch}",
    "by place": lambda n, fetch, place: f"id{place}",
}
LINKS = {
    "steady": lambda n, fetch: f"{SITE}/{n}",
    "none": lambda n, fetch: "",
    "one for all": lambda n, fetch: SITE,
    "with a token": lambda n, fetch: f"{SITE}/{n}?token={fetch}",
    "one script": lambda n, fetch: f"{SITE}/read?id={n}&token={fetch}",
}
DATES = {
    "steady": lambda n, fetch: START + timedelta(n),
    "none": lambda n, fetch: None,
    "one for all": lambda n, fetch: START,
    "time of fetch": lambda n, fetch: START + timedelta(hours=fetch),
}
HABITS = st.tuples(*(st.sampled_from(list(kinds)) for kinds in (GUIDS, LINKS, DATES)))
# Stories come in any order, and all but one may leave and come back.
LISTINGS = st.sets(st.integers(1, 6), min_size=1).flatmap(lambda some: st.permutations([0, *some]))
FETCHES = st.lists(LISTINGS, min_size=2, max_size=5)
with_one_store = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def as_published(numbers, fetch, habits):
    guid, link, date = habits
    return [
        story(
            n,
            guid=GUIDS[guid](n, fetch, place),
            link=LINKS[link](n, fetch),
            published=DATES[date](n, fetch),
        )
        for place, n in enumerate(numbers)
    ]


@settings(with_one_store, max_examples=150)
@given(HABITS, FETCHES)
def test_each_story_is_stored_once_whatever_the_publishers_habits(db, habits, fetches):
    # Guids by place pass for steady while the order holds, so another part has to be sound.
    assume(habits[0] != "by place" or (habits[1] == "steady" and habits[2] != "time of fetch"))
    feed, seen = Feed(db), set()
    for fetch, numbers in enumerate(fetches):
        new = feed.fetch(*as_published(numbers, fetch, habits))
        assert new == sorted(story(number).title for number in set(numbers) - seen)
        seen.update(numbers)
    assert sorted(item.title for item in feed.items()) == sorted(story(n).title for n in seen)


@settings(with_one_store, max_examples=100)
@given(HABITS, st.sampled_from(["title", "text"]), st.integers(0, 2))
def test_a_small_edit_keeps_its_item_whatever_the_habits(db, habits, part, number):
    feed = Feed(db)
    feed.fetch(*as_published([2, 1, 0], 0, habits))
    item_id = feed.items()[number].id
    stories = as_published([3, 2, 1, 0], 1, habits)
    edited = stories[3 - number]
    setattr(edited, part, getattr(edited, part) + " corrected")
    assert feed.fetch(*stories) == [story(3).title]
    stored = items.get(db, item_id)
    assert (stored.title, stored.snippet) == (edited.title, edited.text)
