"""A backup's password commands run only once the user has seen them."""

import io

import pytest

from tests.support.dovecot import letter
from tests.support.http_server import Story, rss


@pytest.fixture
def ran(tmp_path):
    return tmp_path / "ran"


@pytest.fixture
def theirs(cli, imap, server, tmp_path, ran):
    """Someone's backup, with a mail account and a feed that each have a command."""
    imap.deliver(letter("Mail"))
    command = f"touch {ran}; echo secret"
    url = server.serve("/feed", rss([Story("Post")]))
    cli("--profile", "theirs", *imap.add_command("--password-command", command))
    cli(
        "--profile",
        "theirs",
        "feeds",
        "add",
        url,
        "--user",
        "u",
        "--password-command",
        f"{command} # \x1b[2K",
    )
    cli("--profile", "theirs", "backup", tmp_path / "theirs.zip")
    ran.unlink()
    return tmp_path / "theirs.zip"


def test_they_are_paused_until_each_is_approved(cli, theirs, ran, monkeypatch):
    assert cli("restore", theirs, "--json").json["paused"] == 2
    assert ["paused" in one["error"] for one in cli("sync", "--json").json["failed"]] == [True] * 2
    for other in (
        ["folders"],
        ["login"],
        ["set", "--write-back"],
        ["file", "--to", "X", "--apply"],
    ):
        cli("mail", *other)
    cli("restore", theirs)  # having had it paused is no approval
    cli("sync")
    assert not ran.exists()

    monkeypatch.setattr("sys.stdin", io.StringIO("y\nn\n"))
    run = cli("approve", "--json")
    assert (run.json, f"touch {ran}; echo secret # \\x1b[2K" in run.err) == (
        {"approved": 1, "paused": 1},
        True,
    )
    synced = cli("sync", "--json").json
    assert (synced["new"], len(synced["failed"])) == (1, 1)


def test_a_command_that_the_user_types_needs_no_approval(cli, theirs, imap):
    cli("restore", theirs)
    cli("mail", "set", "--password-command", imap.login.password_command)
    assert cli("sync", "--json").json["new"] == 1


@pytest.mark.parametrize("has_record", [True, False])
def test_a_profiles_own_backup_needs_no_approval(cli, profile, reader, imap, tmp_path, has_record):
    imap.deliver(letter("Mail"))
    if has_record:
        cli("mail", "set", "--password-command", imap.login.password_command)
    cli("backup", tmp_path / "own.zip")
    if has_record:
        cli("mail", "remove")
    assert cli("restore", tmp_path / "own.zip", "--json").json["paused"] == 0
    assert cli("sync", "--json").json == {"new": 1, "failed": []}


def test_the_users_own_command_is_not_lent_to_another_server(cli, imap, tmp_path):
    cli(*imap.add_command())
    cli("--profile", "theirs", *imap.add_command("--host", "localhost"))
    cli("--profile", "theirs", "backup", tmp_path / "theirs.zip")
    assert cli("restore", tmp_path / "theirs.zip", "--json").json["paused"] == 1
