"""Past each limit comes a quick refusal that names it, in a process short of memory and time."""

import gzip
import json
import multiprocessing
import subprocess
import sys

import pytest

from newsfilter_app.errors import SourceError
from newsfilter_app.sources.feeds.opml import parse_opml
from newsfilter_app.sources.feeds.parse import parse_feed
from newsfilter_app.sync.accounts.feeds import parsers
from newsfilter_app.sync.accounts.feeds.parsers import open_parsers
from tests.support.http_server import Story, rss
from tests.support.mail_fixtures import eventually

MIB = 2**20
FEED = rss([Story("Bridge reopens")])
CAPS = f"ulimit -d {900 * 1024} -t 20"  # kilobytes of data and processor seconds, in each process


def feed_with(inside, prolog=""):
    return f"{prolog}<rss><channel><item><title>{inside}</title></item></channel></rss>"


def endless(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n<rss>")
    while True:
        request.wfile.write(b" " * MIB)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are set as on Linux")
def test_each_limit_refuses_its_feed_and_no_other(server, follow, titles, tmp_path):
    four_gibibytes = gzip.compress(b" " * 16 * MIB) * 256
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    wide = f'<!DOCTYPE rss [<!ENTITY e "{"x" * 100_000}">]>'
    limits = {
        server.route("/endless", endless): "limit of 32 MiB",
        server.serve("/bomb", four_gibibytes, 200, {"Content-Encoding": "gzip"}): "limit of 32 MiB",
        server.serve(
            "/bomb2", gzip.compress(four_gibibytes), 200, {"Content-Encoding": "gzip, gzip"}
        ): "limit of 32 MiB",
        server.redirect("/loop", "/loop", 301): "limit of 10 times",
        server.serve("/deep", feed_with("<a>" * 100_000)): "deeper than the limit of 2,000",
        server.serve("/deep.json", '{"a":' + "[" * 100_000): "deeper than the limit",
        server.serve("/tags", feed_with("<a/>" * 2_000_000)): "limit of 1,000,000 tags",
        server.serve("/many", "<rss>" + "<item>x</item>" * 30_000): "limit of 20,000 items",
        server.serve(
            "/laughs", feed_with("&e12;", f'<!DOCTYPE rss [<!ENTITY e0 "ha">{laughs}]>')
        ): "expand past the limit of 1,000,000",
        server.serve("/wide", feed_with("&e;" * 100_000, wide)): "expand past the limit",
    }
    follow(*limits, server.serve("/feed", FEED))
    sync = [sys.executable, "-m", "newsfilter_app", "--data-dir", tmp_path / "data", "sync"]
    run = subprocess.run(
        ["bash", "-c", f'{CAPS} && exec "$@" --json', "capped", *sync],
        capture_output=True,
        text=True,
    )
    reported = {failure["source"]: failure["error"] for failure in json.loads(run.stdout)["failed"]}
    assert reported.keys() == limits.keys()
    for url, limit in limits.items():
        assert limit in reported[url]
    assert "Traceback" not in run.stderr
    assert titles() == ["Bridge reopens"]


def test_a_feed_just_within_the_nesting_limit_is_read():
    [entry] = parse_feed(
        feed_with("<b>" * 1990 + "Deep" + "</b>" * 1990).encode(), ""
    ).posts.values()
    assert entry.title == "Deep"


def test_a_subscription_list_is_read_to_its_nesting_limit_and_refused_past_it():
    def nested(depth):
        folders, feed = '<outline text="a">' * depth, '<outline xmlUrl="https://example.org"/>'
        return f"<opml><body>{folders}{feed}{'</outline>' * depth}</body></opml>".encode()

    assert parse_opml(nested(198))[0].folder.count("a") == 198
    with pytest.raises(SourceError, match="deeper than the limit of 200"):
        parse_opml(nested(199))


def test_a_feed_that_takes_too_long_to_read_costs_no_other(monkeypatch):
    # feedparser compares each category with all those before it.
    categories = "".join(f"<category>{number}</category>" for number in range(200_000))
    with open_parsers() as reader:
        with monkeypatch.context() as impatient:
            impatient.setattr(parsers, "READING_SECONDS", 1)
            impatient.setattr(parsers, "_BYTES_FOR_A_SECOND", 100 * MIB)
            with pytest.raises(SourceError, match="longer than the limit of 1 seconds"):
                reader.feed(feed_with(f"</title>{categories}<title>").encode(), "", "").result()
        assert reader.feed(FEED, "", "").result().title == "Village notices"


def test_a_reading_process_that_died_between_feeds_is_replaced():
    others = set(multiprocessing.active_children())
    with open_parsers() as reader:
        reader.feed(FEED, "", "").result()
        [child] = set(multiprocessing.active_children()) - others
        child.kill()
        child.join()
        assert reader.feed(FEED, "", "").result().title == "Village notices"
    eventually(lambda: set(multiprocessing.active_children()) <= others)
