"""A bad disk, store or settings file gets a clear message, and destroys nothing."""

import os
import resource
import stat
import subprocess
import sys
from functools import partial

import pytest

from newsfilter_app.gui.second_launch import call_window
from newsfilter_app.profile.locks import only_window
from newsfilter_app.records.sources import FEEDS
from newsfilter_app.store import items, migrations, ratings, sources
from newsfilter_app.store.database import open_store
from newsfilter_app.sync.accounts import demo
from tests.support.http_server import Story, rss
from tests.support.mail_fixtures import eventually
from tests.support.stock import add, rate

# Root may write anywhere, unless it gives that right up.
WITHOUT_PRIVILEGE = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture
def rated(profile):
    with open_store(profile.store_path) as db:
        rate(db, "up", add(db, "Liked"))
        add(db, "Other")


@pytest.fixture
def command(tmp_path):
    def run(*arguments, prefix=(), **options):
        program = [*prefix, sys.executable, "-m", "newsfilter_app", "--data-dir", tmp_path / "data"]
        done = subprocess.run([*program, *arguments], capture_output=True, text=True, **options)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.mark.usefixtures("rated")
def test_a_full_disk_stops_a_sync_which_then_resumes(cli, command, server, profile):
    stories = [Story(f"Story {n}", os.urandom(2000).hex(" ", 4)) for n in range(200)]
    cli("feeds", "add", server.serve("/feed", rss(stories)))
    room = profile.store_path.stat().st_size + 50_000

    run = command(
        "sync", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert run.returncode == 1
    assert "full" in run.stderr

    assert cli("sync").status == 0
    assert cli("status", "--json").json.items() >= {"items": 202, "ratings": 1}.items()


@pytest.mark.usefixtures("rated")
def test_a_read_only_folder_is_named(cli, command, profile):
    profile.folder.chmod(0o500)
    runs = [command(*args, prefix=WITHOUT_PRIVILEGE) for args in (["rate", "--up", "2"], [])]
    profile.folder.chmod(0o700)

    for run in runs:
        assert run.returncode == 1
        assert str(profile.folder) in run.stderr
    assert "may write to its folder" in runs[0].stderr
    assert cli("status", "--json").json["ratings"] == 1


def test_an_emptied_store_is_not_taken_for_a_new_one(cli, profile, tmp_path):
    demo.fill(profile)
    cli("backup", tmp_path / "copy.zip")
    profile.store_path.write_bytes(b"")
    assert "damaged" in cli("status", "--json").json["error"]

    cli("restore", tmp_path / "copy.zip")
    assert cli("status", "--json").json["items"] == 200


@pytest.mark.usefixtures("rated")
@pytest.mark.parametrize("writer", [["backup"], ["feeds", "export"], ["ratings", "export"]])
def test_no_command_writes_over_the_store(cli, profile, writer):
    assert "outside the profile" in cli(*writer, profile.store_path).err
    assert cli("status", "--json").json["ratings"] == 1


def test_damage_in_the_middle_of_the_store_is_named(cli, profile):
    demo.fill(profile)
    whole = profile.store_path.read_bytes()
    profile.store_path.write_bytes(damaged := whole[: len(whole) // 2].ljust(len(whole), b"\xff"))

    run = cli("list", "--all")
    assert run.status == 1
    assert "damaged" in run.err
    assert profile.store_path.read_bytes() == damaged


@pytest.mark.usefixtures("rated")
def test_a_store_from_a_newer_release_is_refused_untouched(command, profile):
    with open_store(profile.store_path) as db:
        step = next(db["_sqlite_migrations"].rows)
        db["_sqlite_migrations"].insert(step | {"id": 999, "name": "999_future"})
    before = profile.store_path.read_bytes()

    for run in (command("sync"), command()):
        assert run.returncode == 1
        assert "newer Newsfilter" in run.stderr
    assert profile.store_path.read_bytes() == before


@pytest.mark.usefixtures("rated")
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "Expecting"),
        ("[]", "one JSON object"),
        pytest.param("[" * 100_000, "one JSON object", id="deep"),
        ('{"retention_days": "9"}', "retention_days must be a whole number from 0 to 3650"),
        ('{"retention": 9}', "no setting called retention"),
    ],
)
def test_bad_settings_are_named_and_left_as_they_are(cli, profile, text, cause):
    profile.settings_path.write_text(text)
    run = cli("sync")

    assert run.status == 1
    assert cause in run.err
    assert profile.settings_path.read_text() == text


def test_a_second_window_on_one_profile_says_so(command, profile):
    with only_window(profile):
        run = command()
    assert run.returncode == 1
    assert "A window has the profile 'default' open" in run.stderr


def test_a_window_that_is_told_to_end_closes_cleanly(profile, tmp_path):
    demo.fill(profile)
    program = [sys.executable, "-m", "newsfilter_app", "--data-dir", tmp_path / "data"]
    with subprocess.Popen(program) as window:
        try:
            eventually(lambda: call_window(profile), seconds=60)
            second = subprocess.run(program, capture_output=True, text=True)
        finally:
            window.terminate()
    assert "brought to the front" in second.stderr
    assert window.returncode == 0
    assert profile.window_state_path.exists()
    assert not profile.log_path.exists()


def test_without_a_display_the_window_says_so(command):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    run = command(env={name: value for name, value in os.environ.items() if name not in hidden})
    assert run.returncode == 1
    assert "no display" in run.stderr


@pytest.mark.usefixtures("rated")
def test_a_migration_is_all_or_nothing_and_comes_after_a_backup(
    cli, profile, tmp_path, monkeypatch
):
    script = tmp_path / "999_next.sql"
    script.write_text("DELETE FROM ratings; SELECT * FROM nowhere;")
    monkeypatch.setattr(migrations, "SCRIPTS", [*migrations.SCRIPTS, script])
    assert cli("status").status == 1

    script.write_text("UPDATE items SET starred = 1;")
    assert cli("status", "--json").json["ratings"] == 1
    monkeypatch.undo()
    with open_store(copy := profile.folder / "before-999_next.sqlite") as before:
        assert (ratings.count(before), items.get(before, 1).starred) == (1, False)
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600


@pytest.mark.usefixtures("rated")
def test_only_its_owner_can_read_a_profile(profile):
    assert stat.S_IMODE(profile.folder.stat().st_mode) == 0o700
    assert stat.S_IMODE(profile.store_path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "writer", [["backup"], ["feeds", "export"], ["ratings", "export"]], ids=str
)
def test_an_export_is_whole_or_not_at_all_and_private(cli, command, profile, tmp_path, writer):
    with open_store(profile.store_path) as db:
        for number in range(60):
            name = os.urandom(2000).hex()
            rate(db, "up", add(db, f"Story {number}", name))
            sources.add(db, FEEDS, f"https://example.org/{number}", name)
    (folder := tmp_path / "out").mkdir()
    (older := folder / "older.csv").write_text("older")
    older.chmod(0o644)

    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100_000, 100_000))
    assert command(*writer, older, preexec_fn=limit).returncode == 1
    assert (list(folder.iterdir()), older.read_text()) == ([older], "older")
    assert cli(*writer, older).status == 0
    assert (older.stat().st_size > 100_000, stat.S_IMODE(older.stat().st_mode)) == (True, 0o600)


@pytest.mark.usefixtures("rated")
def test_a_read_only_profile_can_be_backed_up(cli, command, profile, tmp_path):
    profile.store_path.chmod(0o400)
    profile.folder.chmod(0o500)
    run = command("backup", tmp_path / "copy.zip", prefix=WITHOUT_PRIVILEGE)
    profile.folder.chmod(0o700)
    assert run.returncode == 0
    cli("--profile", "other", "restore", tmp_path / "copy.zip")
    assert cli("--profile", "other", "status", "--json").json["ratings"] == 1
