"""Only days on which a feed was fetched make its items older, whatever the clock says."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from newsfilter_app.profile.settings import load_settings
from newsfilter_app.store import accounts, retention
from tests.support.days import json_on_day, needs_faketime
from tests.support.http_server import Story, rss

OLD, LISTED = Story("Old", "It has left the feed."), Story("Listed", "It is still in the feed.")


@pytest.fixture
def archive(cli, server, follow):
    """One item that its feed still lists, and one that it has dropped."""
    follow(server.serve("/feed", rss([OLD, LISTED])))
    cli("sync")
    server.serve("/feed", rss([LISTED]))
    cli("sync")


@pytest.fixture
def aged(archive, db):
    """They arrived 200 days ago, and the feed has been fetched on every day since."""
    db.execute("UPDATE items SET arrived = arrived - 200 * 86400")
    for day in range(200):
        retention.note_fetch(db, 1, datetime.now(UTC) - timedelta(day))


def keep_for(profile, days):
    profile.settings_path.write_text(json.dumps({"retention_days": days}))


@needs_faketime
@pytest.mark.usefixtures("archive")
@pytest.mark.parametrize("day", [91, 365])
def test_one_sync_far_in_the_future_deletes_nothing(profile, titles, day):
    assert json_on_day(profile, day, "sync") == {"new": 0, "failed": []}
    assert titles() == ["Listed", "Old"]


@needs_faketime
@pytest.mark.usefixtures("archive")
def test_days_offline_do_not_count_and_a_deletion_is_reported(profile, server, titles):
    keep_for(profile, 2)
    json_on_day(profile, 1, "sync")
    server.serve("/feed", status=500)
    assert "deleted" not in json_on_day(profile, 2, "sync")
    server.serve("/feed", rss([LISTED]))
    assert json_on_day(profile, 30, "sync") == {"new": 0, "failed": [], "deleted": 1}
    assert titles() == ["Listed"]


@pytest.mark.usefixtures("aged")
def test_a_reply_that_breaks_off_drops_nothing_from_the_listing(cli, server, titles):
    server.serve("/feed", rss([Story("New", "Just in."), LISTED])[:-60])
    assert cli("sync").out == "1 new, 1 old deleted\n"
    assert titles() == ["Listed", "New"]


@needs_faketime
def test_no_wait_outlives_a_corrected_clock(cli, profile, server, follow):
    follow(server.serve("/feed", status=429, headers={"Retry-After": "3600"}))
    assert "wait until" in json_on_day(profile, 365, "sync")["failed"][0]["error"]
    server.serve("/feed", rss([LISTED]))
    assert cli("sync", "--json").json == {"new": 1, "failed": []}


def test_an_account_last_synced_in_the_future_is_due(db):
    now = datetime.now(UTC)
    for hours, is_due in ((0, False), (2, True)):
        accounts.note_start(db, "feeds", now + timedelta(hours=hours))
        assert accounts.get(db, "feeds").is_due(30, now) == is_due


@needs_faketime
@pytest.mark.usefixtures("archive")
def test_questions_answered_in_the_future_leave_todays_tray_alone(cli, profile):
    profile.settings_path.write_text('{"tray_budget": 1}')
    [asked] = json_on_day(profile, 365, "tray")
    json_on_day(profile, 365, "rate", "--up", str(asked["id"]))
    assert json_on_day(profile, 365, "tray") == []
    assert len(cli("tray", "--json").json) == 1


@pytest.mark.usefixtures("aged")
@pytest.mark.parametrize("was_used", [True, False])
@pytest.mark.parametrize(
    "bad", ['{"retention_days": 0, "theme": "drak"}', '{"retention_days": 0,}']
)
def test_deleting_a_bad_settings_file_keeps_the_retention(cli, profile, titles, bad, was_used):
    if was_used:
        keep_for(profile, 0)
        cli("sync")
    profile.settings_path.write_text(bad)
    assert "delete it" in cli("sync").err
    profile.settings_path.unlink()
    assert cli("sync", "--json").json == {"new": 0, "failed": []}
    assert (titles(), load_settings(profile).retention_days) == (["Listed", "Old"], 0)


@pytest.mark.usefixtures("aged")
@pytest.mark.parametrize(("in_backup", "now", "after"), [(90, 0, 0), (0, 90, 0), (30, 365, 365)])
def test_restoring_never_shortens_the_retention(
    cli, profile, tmp_path, titles, in_backup, now, after
):
    keep_for(profile, in_backup)
    cli("backup", tmp_path / "old.zip")
    keep_for(profile, now)
    cli("restore", tmp_path / "old.zip")
    cli("sync")
    assert (titles(), load_settings(profile).retention_days) == (["Listed", "Old"], after)


@pytest.mark.usefixtures("aged")
def test_the_user_can_shorten_it_and_is_told_the_count(cli, profile):
    keep_for(profile, 0)
    assert cli("sync").out == "0 new\n"
    keep_for(profile, 30)
    assert cli("sync").out == "0 new, 1 old deleted\n"
