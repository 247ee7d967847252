import pytest

from newsfilter_app.actions.full_text import fetch_full_text
from newsfilter_app.errors import SourceError
from newsfilter_app.sources.html import to_html
from newsfilter_app.store import sources, versions
from tests.support.http_server import Story, rss

TEASER = "The bridge is open again after a long winter of repairs."
SENTENCE = "Engineers replaced span {} of the viaduct near the café, and traffic flows again. "
PAGE = f"""<html><head><meta charset="windows-1250"></head><body>
<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav><article><h1>Bridge reopens</h1>
{"".join(f"<p>{SENTENCE.format(number) * 3}</p>" for number in range(5))}
<p>See <a href="/map">the map</a> of the detour through Plzeň.</p><script>track()</script></article>
<footer>All rights reserved</footer></body></html>""".encode("cp1250")


def publish(server, title, *paths):
    stories = [Story(f"{title} {path}", TEASER, None, server.origin + path, path) for path in paths]
    return server.serve("/feed", rss(stories))


def test_one_item_gets_its_article_and_keeps_it_through_an_edit(cli, profile, db, server, follow):
    server.serve("/a", PAGE)
    follow(publish(server, "Bridge", "/a"))
    cli("sync")
    assert server.paths() == ["/feed"]
    fetch_full_text(profile, 1)
    publish(server, "Corrected", "/a")
    cli("sync")

    body = versions.body(db, 1)
    assert "span 4 of the viaduct near the café" in body.text
    assert "Plzeň" in body.text
    assert f'href="{server.origin}/map"' in to_html(body.shown.markup)
    assert not any(
        noise in to_html(body.shown.markup) for noise in ("Shop", "track()", "All rights")
    )
    [found] = cli("list", "--search", "viaduct", "--json").json
    assert found["title"] == "Corrected /a"


def test_a_feed_set_to_full_text_keeps_the_teaser_where_the_page_fails(
    cli, profile, db, server, follow
):
    server.serve("/a", PAGE)
    server.serve("/wall", "<html><body><p>Please log in.</p></body></html>")
    server.serve("/pdf", PAGE, headers={"Content-Type": "application/pdf"})
    follow(publish(server, "Bridge", "/missing", "/pdf", "/wall", "/a"))
    sources.set_full_text(db, 1, True)
    for _ in range(4):
        assert cli("sync").status == 0
    assert "viaduct" in versions.body(db, 1).text
    assert [versions.body(db, item_id).text for item_id in (2, 3, 4)] == [TEASER] * 3
    assert (server.paths().count("/a"), server.paths().count("/missing")) == (1, 3)
    with pytest.raises(SourceError, match="HTTP 404"):
        fetch_full_text(profile, 4)
