import stat
from zipfile import ZipFile

import pytest

from newsfilter_app.profile.locks import only_window
from newsfilter_app.profile.settings import Settings, load_settings, save_settings
from newsfilter_app.store import items, ratings
from newsfilter_app.store.database import open_store
from tests.support.stock import add, rate


@pytest.fixture
def backup(cli, profile, tmp_path):
    with open_store(profile.store_path) as db:
        rate(db, "up", add(db, "Liked"))
        add(db, "Other")
    save_settings(profile, Settings(font_size=15))
    path = tmp_path / "saved.zip"
    assert cli("backup", path).status == 0
    return path


def test_a_backup_restores_into_another_profile(cli, backup):
    assert cli("--profile", "new", "restore", backup).status == 0
    assert (
        cli("--profile", "new", "list", "--all", "--json").json
        == cli("list", "--all", "--json").json
    )
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_restoring_keeps_what_it_replaces(cli, profile, db, backup):
    rate(db, "down", add(db, "Later"))
    save_settings(profile, Settings(font_size=9))
    assert cli("restore", backup).status == 0

    assert (items.count(db), ratings.count(db)) == (2, 1)
    assert load_settings(profile).font_size == 15
    [earlier] = profile.folder.glob("before-restore-*/store.sqlite")
    with open_store(earlier) as replaced:
        assert ratings.count(replaced) == 2


def test_a_damaged_store_is_named_left_alone_and_can_be_restored(cli, profile, backup):
    profile.store_path.write_bytes(damaged := b"not a database " * 500)
    run = cli("list")
    assert run.status == 1
    assert "is damaged" in run.err
    assert cli("backup", backup).status == 1

    assert cli("restore", backup).status == 0
    assert cli("status", "--json").json["ratings"] == 1
    assert next(profile.folder.glob("before-restore-*/store.sqlite")).read_bytes() == damaged


def test_a_bad_backup_changes_nothing(cli, db, backup, tmp_path):
    (cut := tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-200])
    with ZipFile(empty := tmp_path / "empty.zip", "w") as archive:
        archive.writestr("store.sqlite", b"")

    for path, cause in (
        (cut, "not a Newsfilter backup"),
        (empty, "damaged"),
        (tmp_path / "no", "No such"),
    ):
        run = cli("restore", path)
        assert run.status == 1
        assert cause in run.err
    assert ratings.count(db) == 1


def test_restore_waits_for_the_window_to_close(cli, profile, backup):
    with only_window(profile):
        assert "A window has the profile" in cli("restore", backup).err


def test_a_backup_never_overwrites_the_store(cli, profile, backup):
    assert cli("backup", profile.store_path).status == 1
    assert cli("status", "--json").json["ratings"] == 1


def test_a_backup_with_bad_settings_is_refused(cli, backup, tmp_path):
    with ZipFile(backup) as good, ZipFile(bad := tmp_path / "bad.zip", "w") as archive:
        archive.writestr("store.sqlite", good.read("store.sqlite"))
        archive.writestr("settings.json", "{")
    assert "damaged" in cli("restore", bad).err
    assert cli("status").status == 0
