"""The sample letters through Dovecot and the window, after each history that once hid them."""

import re
from random import Random

import pytest

from newsfilter_app.sim.corpora.archives import read_files
from newsfilter_app.sync.accounts import demo
from tests.support.dovecot import letter
from tests.support.stock import DEMO_TOPICS


def listed(cli, *arguments):
    return cli("list", *arguments, "--json").json


def rate_posts(cli, profile, imap, request):
    demo.fill(profile)
    posts = listed(cli)
    liked = DEMO_TOPICS[posts[0]["title"]]
    up, down = (
        [i["id"] for i in posts if (DEMO_TOPICS[i["title"]] == liked) == v] for v in (True, False)
    )
    cli("rate", "--up", *up[:5], "--down", *down[:5])


def rate_spamassassin(cli, profile, imap, request):
    corpus = request.getfixturevalue("corpora") / "spamassassin.tar.gz"
    mails = list(read_files(corpus, re.compile(r"(ham|spam)(?:_2)?/\d+\.[0-9a-f]{32}$")))
    for kind, option in (("ham", "--up"), ("spam", "--down")):
        imap.fill_inbox(Random(0).sample([raw for name, raw in mails if name[1] == kind], 80))
        cli("sync")
        cli("rate", option, *(item["id"] for item in listed(cli, "--all") if not item["rating"]))


def rate_adverts(cli, profile, imap, request):
    text = "Your credit card offer: pay no fee, confirm your account and claim ${} now."
    imap.fill_inbox(
        letter(f"Offer {n}", text.format(n), f"ad@{n}.example", precedence="bulk")
        for n in range(25)
    )
    imap.fill_inbox(
        letter(f"Garden club {n}", "Seedlings, compost and pruning.") for n in range(25)
    )
    cli("sync")
    for option, word in (("--down", "offer"), ("--up", "garden")):
        cli("rate", option, *(item["id"] for item in listed(cli, "--all", "--search", word)))


@pytest.mark.parametrize("history", [rate_posts, rate_spamassassin, rate_adverts])
def test_each_sample_gives_its_result(cli, profile, imap, samples, launch, request, history):
    cli(*imap.add_command("--days", 0))
    history(cli, profile, imap, request)
    titles = {}
    for path in (samples / "letters").glob("report-*.eml"):
        name, raw = path.stem.removeprefix("report-"), path.read_bytes()
        imap.deliver(raw, folder="Sent" if name.startswith("sent") else "INBOX")
        titles[name] = re.search(rb"^Subject: (.*?)\r?$", raw, re.M)[1].decode()
    important = {title for name, title in titles.items() if name.startswith("important")}
    cli("sync")
    cli("mail", "file", "--to", "Filtered", "--apply")
    assert len(important) == 7
    assert important <= set(imap.subjects())

    app = launch()
    assert app.titles()[0] == titles["real-friend"]
    assert important <= set(app.titles()[: app.list.items.rows.divider])
    app.go_to("People")
    assert (app.titles(), app.current.warnings) == ([titles["real-friend"]], ())
    assert not app.pane.mail_bar.warnings.isVisible()
    for name in ("forged-friend", "forged-self"):
        app.window.column.search.setText(titles[name])
        app.settle()
        assert app.current.title == titles[name]
        assert "may be forged" in app.pane.mail_bar.warnings.text()
        assert "written to" not in app.pane.why.text.text()
