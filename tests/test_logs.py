import logging

from newsfilter_app.profile.logs import log_to_file
from newsfilter_app.store import items
from tests.support.dovecot import letter
from tests.support.http_server import Story, rss
from tests.support.mail_fixtures import eventually


def test_a_sync_logs_no_secret_address_or_text(cli, profile, server, dovecot):
    mailbox = dovecot.new_user(password="SECRET-password")
    mailbox.deliver(letter("SECRET subject", "SECRET text", sender="SECRET@example.org"))
    cli(*mailbox.add_command())
    feed = rss([Story("SECRET title", "SECRET story")], "SECRET feed")
    cli("feeds", "add", server.serve("/a?key=SECRET", feed), server.serve("/b?key=SECRET", feed))
    cli("sync")
    mailbox.set_password("another")
    server.serve("/b?key=SECRET", "SECRET page", status=500)
    eventually(lambda: len(cli("sync", "--json").json["failed"]) == 2)

    log = profile.log_path.read_text()
    assert "2 failed" in log
    assert "secret" not in log.lower()


def test_a_bug_logs_where_it_happened_but_not_what_it_said(cli, profile, monkeypatch):
    private = "Dear Ann"

    def broken(_):
        raise KeyError(private)

    monkeypatch.setattr(items, "count", broken)
    run = cli("status")

    assert (run.status, "Traceback" in run.err) == (1, False)
    assert "in broken" in profile.log_path.read_text()
    assert private not in profile.log_path.read_text() + run.err


def test_the_log_rotates(profile):
    log_to_file(profile.log_path)
    for _ in range(40):
        logging.getLogger("newsfilter_app.anything").info("x" * 100_000)

    sizes = [path.stat().st_size for path in profile.folder.glob("*.log*")]
    assert len(sizes) == 3
    assert max(sizes) <= 500_000
