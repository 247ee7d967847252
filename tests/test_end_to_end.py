"""Reuters stories from feeds and SpamAssassin mail from Dovecot, in one ranked list."""

import re
from itertools import islice
from random import Random

from newsfilter_app.sim.corpora.archives import read_files
from newsfilter_app.sim.corpora.reuters import read_reuters
from tests.support.dovecot import Dovecot
from tests.support.http_server import Story

STORIES, MAILS = 1000, 150


def test_twenty_ratings_rank_feeds_and_mail_and_the_mailbox_is_untouched(cli, server, corpora):
    chance = Random(0)
    usable = [d for d in read_reuters(corpora / "reuters21578.tar.gz") if d.topics and d.entry.text]
    documents = {
        f"https://example.org/{n}": d for n, d in enumerate(chance.sample(usable, STORIES))
    }
    stories = [Story(d.entry.title, d.entry.text, link=link) for link, d in documents.items()]
    assert cli("feeds", "add", *server.serve_stories(stories)).status == 0
    mails = read_files(corpora / "spamassassin.tar.gz", re.compile(r"\d+\.[0-9a-f]{32}$"))

    with Dovecot() as dovecot:
        user = dovecot.new_user()
        user.fill_inbox(raw for _, raw in islice(mails, 0, 40 * MAILS, 40))
        before = user.snapshot()
        assert cli(*user.add_command("--days", 0)).status == 0
        assert cli("sync", "--json").json == {"new": STORIES + MAILS, "failed": []}

        def is_earn(item):
            return item["link"] in documents and "earn" in documents[item["link"]].topics

        unrated = cli("list", "--limit", 0, "--json").json
        chance.shuffle(unrated)
        liked = [item["id"] for item in unrated if is_earn(item)][:10]
        disliked = [item["id"] for item in unrated if not is_earn(item)][:10]
        assert cli("rate", "--up", *liked, "--down", *disliked).status == 0

        listed = cli(
            "list", "--limit", 0, "--order", "score", "--json"
        ).json  # letters come first otherwise
        hits = [is_earn(item) for item in listed]
        r_precision = sum(hits[: sum(hits)]) / sum(hits)
        assert r_precision >= 0.70

        assert cli("sync", "--json").json == {"new": 0, "failed": []}
        assert user.snapshot() == before
        assert user.subjects(criteria="SEEN") == []
