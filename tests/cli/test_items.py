import re

import pytest

from newsfilter_app.sync.accounts import demo
from tests.support.stock import DEMO_TOPICS, add, join_story

FIELDS = {"id", "title", "link", "source", "published", "score", "wanted", "rating", "read"}


@pytest.fixture
def by_topic(cli, profile):
    demo.fill(profile)
    grouped = {}
    for item in cli("list", "--json").json:
        grouped.setdefault(DEMO_TOPICS[item["title"]], []).append(item["id"])
    return grouped


def titles(run):
    return [item["title"] for item in run.json]


def test_with_no_ratings_the_order_is_by_date(cli, db):
    for title, minutes_ago in (("Old", 9), ("New", 1), ("Middle", 5)):
        add(db, title, minutes_ago=minutes_ago)
    run = cli("list", "--limit", 2, "--json")

    assert titles(run) == ["New", "Middle"]
    assert run.json[0].keys() >= FIELDS
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", run.json[0]["published"])


def test_thumbs_up_alone_give_a_ranking_with_reasons(cli, by_topic):
    cli("rate", "--up", *by_topic["space"][:4])
    best = cli("list", "--limit", 10, "--order", "score", "--json").json

    assert sum(DEMO_TOPICS[item["title"]] == "space" for item in best) >= 8
    assert [item["score"] for item in best] == sorted((i["score"] for i in best), reverse=True)
    shown = cli("show", best[0]["id"], "--json").json
    assert shown.keys() >= FIELDS | {"text", "html"}
    assert shown["reasons"][0]["weight"] > 0
    assert shown["reasons"][0]["term"].lower() in f"{shown}".lower()
    status = cli("status", "--json").json
    assert status == {"items": 200, "ratings": 4, "window": 4, "interest_changes": []}


def test_the_tray_gives_exactly_as_many_as_asked_for(cli, by_topic):
    cli("rate", "--up", by_topic["space"][0], "--down", by_topic["deals"][0])
    asked = cli("tray", "--size", 15, "--json").json

    assert len({item["id"] for item in asked}) == 15
    assert all(item["asked_because"] and item["rating"] is None for item in asked)


def test_list_leaves_out_what_is_dealt_with_and_all_does_not(cli, db):
    rated, read, _, first = (add(db, title) for title in ("Rated", "Read", "Muted", "Twice"))
    join_story(db, first, add(db, "Twice", source="Post"))
    cli("rate", "--down", rated)
    cli("mark", "--read", read)
    cli("rules", "mute", "--word", "muted")

    assert titles(cli("list", "--json")) == ["Twice"]
    assert len(cli("list", "--all", "--json").json) == 5
    assert titles(cli("list", "--all", "--search", "rated", "--json")) == ["Rated"]
    assert cli("rules", "list").out == "   1  Muted: word “muted”\n"
    cli("rules", "remove", 1)
    assert len(cli("list", "--json").json) == 2


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["rate", "--up", 1, 99], 1, "no item 99"),
        (["rate", "--up", 1, 10**30], 2, "whole number"),
        (["rate", "--up", 1, "--down", 1], 2, "two different ratings"),
        (["mark", "--read", 1, "--unread", 1], 2, "two opposite marks"),
        (["rate"], 2, "at least one item"),
        (["show", 99], 1, "no item 99"),
        (["list", "--limit", "-1"], 2, "whole number"),
        (["rules", "mute", "--word", "..."], 1, "letter or digit"),
        (["rules", "mute", "--source", "Nowhere"], 1, "No source"),
        (["rules", "mute", "--word", "a", "--until", "2001-01-01"], 2, "not in the future"),
        (["rules", "remove", 99], 1, "no rule"),
        (["--profile", "../other", "list"], 2, "cannot name a profile"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(cli, db, arguments, status, cause):
    add(db, "News")
    run = cli(*arguments, "--json")

    assert run.status == status
    assert cause in run.json["error"] if status == 1 else not run.out
    assert cause in run.err
    assert cli("status", "--json").json["ratings"] == 0


def test_profiles_are_kept_apart(cli, db):
    add(db, "News")
    assert cli("--profile", "work", "list", "--json").json == []


def test_a_title_cannot_drive_the_terminal(cli, db):
    add(db, "\x1b]0;owned\x07News")
    assert "\x1b" not in cli("list").out + cli("show", 1).out
