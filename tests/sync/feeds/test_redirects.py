"""A redirect that misleads ends no subscription."""

import pytest

from tests.support.http_server import Story, rss

FEED, LATER = rss([Story("First")]), rss([Story("Second"), Story("First")])
MAINTENANCE = rss([Story("Back soon")], "Maintenance")


def addresses(cli):
    return [feed["url"] for feed in cli("feeds", "list", "--json").json]


@pytest.mark.parametrize("status", [301, 302])
def test_a_redirect_to_a_page_that_is_gone_is_a_passing_failure(cli, server, follow, status):
    server.serve("/gone", status=410)
    follow(url := server.redirect("/feed", "/gone", status))
    [failure] = cli("sync", "--json").json["failed"]
    assert failure == {"source": url, "error": "It redirects to a page that is gone (HTTP 410)."}
    server.serve("/feed", FEED)
    assert cli("sync", "--json").json == {"new": 1, "failed": []}


@pytest.fixture
def misled(cli, server, follow):
    """The feed's address, after a 301 has led to a maintenance feed and has been withdrawn."""
    follow(url := server.serve("/feed", FEED))
    cli("sync")
    server.redirect("/feed", maintenance := server.serve("/maintenance", MAINTENANCE), 301)
    cli("sync")
    assert addresses(cli) == [maintenance]
    server.serve("/feed", LATER)
    return url


def add_it_again(cli, server, db, url):
    cli("feeds", "add", url)


def end_the_maintenance_feed(cli, server, db, url):
    server.serve("/maintenance", status=410)


def wait_a_day(cli, server, db, url):
    db.execute("UPDATE feeds SET checked = checked - 86400")


@pytest.mark.parametrize("event", [add_it_again, end_the_maintenance_feed, wait_a_day])
def test_a_feed_comes_back_from_a_maintenance_feed(cli, server, db, titles, misled, event):
    event(cli, server, db, misled)
    assert cli("sync", "--json").json == {"new": 1, "failed": []}
    assert (addresses(cli), titles()) == ([misled], ["Back soon", "First", "Second"])


def test_a_real_move_outlasts_its_old_server(cli, server, follow, db):
    follow(server.redirect("/old", new := server.serve("/new", FEED), 301))
    cli("sync")
    server.serve("/old", status=410)
    server.serve("/new", LATER)
    db.execute("UPDATE feeds SET checked = checked - 86400")
    assert cli("sync", "--json").json == {"new": 1, "failed": []}
    assert addresses(cli) == [new]
