import json
from datetime import UTC, datetime

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.errors import SourceError
from newsfilter_app.records.items import Enclosure
from newsfilter_app.sources.feeds.parse import parse_feed
from newsfilter_app.sources.html import to_html
from tests.support.http_server import Story, rss

URL = "https://example.org/news/feed.xml"
MEDIA = 'xmlns:media="http://search.yahoo.com/mrss/"'
CONTENT = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'


def channel(*items):
    inside = "".join(f"<item>{item}</item>" for item in items)
    return f"<rss {MEDIA} {CONTENT}><channel><title>News</title>{inside}</channel></rss>"


def atom(*entries, head=""):
    inside = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>{head}{inside}</feed>'


def entries(document, charset=""):
    body = document.encode() if isinstance(document, str) else document
    return list(parse_feed(body, URL, charset).posts.values())


def titles(document, charset=""):
    return [entry.title for entry in entries(document, charset)]


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("Tea &amp; cake", "Tea & cake"),
        ("Tea & cake, R&D", "Tea & cake, R&D"),
        ("Tea &amp;amp; cake", "Tea & cake"),
        ("F&ecirc;te&nbsp;day", "Fête day"),
        ("It&amp;#8217;s &#146;ere", "It’s ’ere"),
        ("Bell&#7;&#0;&#xD800; rings\x08", "Bell\ufffd\ufffd rings"),
        ("\x1b[32mGreen\x1b[0m build", "Green build"),
        ("1 < 2 <3", "1 < 2 <3"),
        ("&lt;b&gt;Bold&lt;/b&gt; move", "Bold move"),
        ("<b>Bold</b> move &amp; more", "Bold move & more"),
        ("<![CDATA[<em>Big</em><br/>news &#x24;5]]>", "Big news $5"),
        ("Why Vec&lt;T&gt; beats &lt;div&gt; soup", "Why Vec<T> beats <div> soup"),
        ("Why list<int> wins", "Why list<int> wins"),
        ("<![CDATA[<![CDATA[Wrapped twice]]>]]>", "Wrapped twice"),
        ("\n  Two\n  lines ", "Two lines"),
    ],
)
def test_an_rss_title_becomes_plain_text(markup, title):
    assert titles(channel(f"<title>{markup}</title>")) == [title]


@pytest.mark.parametrize(
    ("element", "title"),
    [
        ("<title>&lt;b&gt;x&lt;/b&gt; is bold</title>", "<b>x</b> is bold"),
        ('<title type="html">&lt;b&gt;x&lt;/b&gt; &amp;lt; y</title>', "x < y"),
        ('<title type="xhtml"><div><b>x</b> &lt; y</div></title>', "x < y"),
    ],
)
def test_an_atom_title_is_what_its_type_says(element, title):
    assert titles(atom(element)) == [title]


def test_a_post_with_no_title_is_named_by_its_opening_words():
    assert titles(channel("<description>Open from noon.\n\nBring tea.</description>")) == [
        "Open from noon."
    ]


@pytest.mark.parametrize(
    ("declared", "served", "actual"),
    [
        ("utf-8", "iso-8859-1", "utf-8"),
        ("iso-8859-1", "", "utf-8"),
        ("iso-8859-1", "", "cp1252"),
        ("utf-16", "", "utf-8"),
        ("", "windows-1252", "cp1252"),
        ("utf-16", "", "utf-16"),
        ("utf-16", "", "utf-8-sig"),
        ("nonsense", "nonsense", "utf-8"),
    ],
)
def test_a_wrong_label_does_not_garble_the_text(declared, served, actual):
    document = f'<?xml version="1.0" encoding="{declared}"?>' + channel("<title>Café’s</title>")
    assert titles(document.encode(actual), served) == ["Café’s"]


def test_a_stray_byte_spoils_no_other_character():
    body = channel("<title>Café</title>", "<title>It?s</title>").encode().replace(b"?", b"\x92")
    assert titles(body) == titles(body, "iso-8859-1") == ["Café", "It’s"]


@pytest.mark.parametrize(
    "broken",
    [
        "<item><title>Two</title><description>a<br>b<p>c</description></item>",
        "<item><title>Two</title><description>never closed</item>",
        "<item><title>Two</title><description><![CDATA[never closed</description></item>",
        "<item><title>Two</title><description><!-- never closed</description></item>",
        "<item><title>Two</title><description>a <b c</description></item>",
        "<item><title>Two</title><description>a <? b</description></item>",
        "<item><title>Two</title><description><![if !IE]>x<![endif]></description></item>",
        "<item><title>Two</title><description><![CDATA[<item></item>]]></description></item>",
        "<item><title>Two</title><undeclared:prefix>x</undeclared:prefix></item>",
        '<item><title>Two</title><enclosure url=x a="1" a="2"></item>',
        "<item><title>Two</title></channel></item>",
        "<item><title>Two</title><gml:pos>1 2</gml:pos></item>",
        "<item><title>Two</title><description><width>9</width></description></item>",
        "<item><title>Two</title>",
        "<item><title>Two</title></item></item>",
        "<ITEM><TITLE>Two</TITLE></ITEM>",
        "<item/><item><title>Two</title></item><!-- <item><title>Old</title></item> -->",
    ],
)
def test_a_broken_post_costs_neither_itself_nor_its_neighbours(broken):
    document = channel(
        "<title>One</title>", "<title>A &amp; B</title><description><![CDATA[C]]></description>"
    )
    found = entries(document.replace("</item><item>", f"</item>{broken}<item>"))
    assert [entry.title for entry in found] == ["One", "Two", "A & B"]
    assert found[-1].text == "C"


def test_text_around_the_feed_is_ignored():
    document = f"<b>Warning</b>: deprecated\n<?xml version='1.0'?>{channel('<title>One</title>')}"
    assert titles(document + "<script>count()</script>\0") == ["One"]


def test_a_feed_that_is_cut_off_gives_its_whole_posts():
    document = channel("<title>One</title>", "<title>Two</title><description>Half of it")
    assert titles(document.partition(" of it")[0]) == ["One"]
    with pytest.raises(SourceError, match="breaks off"):
        entries(document.partition("One")[0])


def test_a_scripts_cdata_mark_does_not_end_the_posts_own():
    html = "<p>Before</p><script>// <![CDATA[\nx()\n// ]]&gt;</script><p>After<br>that</p>"
    [entry] = entries(channel(f"<description><![CDATA[{html}]]></description>"))
    assert to_html(entry.markup) == "<p>Before</p><p>After<br>that</p>"


def test_declared_entities_are_expanded_but_files_are_not_read(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    prolog = f'<!DOCTYPE rss [<!ENTITY us "Gazette"><!ENTITY x SYSTEM "file://{tmp_path}/secret">]>'
    assert titles(prolog + channel("<title>&us; &x;</title>")) == ["Gazette &x;"]


def test_a_body_that_names_a_file_is_not_opened(tmp_path):
    (tmp_path / "feed.xml").write_text(channel("<title>One</title>"))
    with pytest.raises(SourceError, match="not a feed"):
        entries(str(tmp_path / "feed.xml"))


def test_posts_under_a_prefix_are_read():
    document = atom("<title>One</title>").replace("<", "<a:").replace("<a:/", "</a:")
    assert titles(document.replace("xmlns", "xmlns:a")) == ["One"]


def test_the_fullest_text_wins_but_not_a_caption():
    teaser = "<description>Short.</description>"
    caption = (
        "<media:content><media:description>A long caption.</media:description></media:content>"
    )
    whole = "<content:encoded>&lt;p&gt;The whole story.&lt;/p&gt;</content:encoded>"
    found = entries(channel(teaser + whole, whole + teaser, teaser + caption))
    assert {entry.text for entry in found[:-1]} == {"The whole story."}
    assert found[-1].text == "Short."


def test_links_are_made_whole_and_safe():
    found = entries(
        channel(
            "<link>/a?b=1&copy=2</link><description>&lt;img src='c.png'&gt;</description>",
            "<title>x</title><link>javascript:alert(1)</link>",
            "<title>y</title><guid>https://example.org/permalink</guid>",
            "<title>z</title><guid>1234</guid>",
        )
    )
    links = ["https://example.org/a?b=1&copy=2", "", "https://example.org/permalink", ""]
    assert [entry.link for entry in found] == links
    assert to_html(found[0].markup) == '<img src="https://example.org/c.png">'


def test_a_base_address_ends_with_its_element():
    first = '<link href="a"/><content type="html" xml:base="/2024/">&lt;img src="p"&gt;</content>'
    one, two = entries(atom(first, '<link href="b"/>'))
    assert to_html(one.markup) == '<img src="https://example.org/2024/p">'
    assert two.link == "https://example.org/news/b"


def test_authors_dates_and_enclosures():
    [episode] = entries(
        channel(
            "<author>ann@example.museum (Ann Lee)</author>"
            "<pubDate>Tue, 05 Mar 2024 09:00:00 GMT+7</pubDate>"
            '<enclosure url="1.mp3" type="audio/mpeg" length="unknown"/>'
            '<media:content url="1.mp4" type="video/mp4" fileSize="7"/>'
        )
    )
    assert (episode.author, episode.published) == ("Ann Lee", datetime(2024, 3, 5, 2, tzinfo=UTC))
    assert episode.enclosures == (
        Enclosure("https://example.org/news/1.mp3", "audio/mpeg"),
        Enclosure("https://example.org/news/1.mp4", "video/mp4", 7),
    )
    [post] = entries(atom("<title>x</title>", head="<author><name>Bo</name></author>"))
    assert post.author == "Bo"


def test_json_feed_fields_of_the_wrong_type_count_as_missing():
    items = [{"id": 7, "title": ["x"], "content_text": "a < b", "url": "/7", "author": 3}, None]
    [entry] = entries(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items}))
    assert (entry.title, to_html(entry.markup)) == ("a < b", "<p>a &lt; b</p>")
    assert entry.link == "https://example.org/7"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "empty"),
        ("<!DOCTYPE html><html><body><pre><rss><channel></channel></rss>", "a web page"),
        ('{"error": "no"}', "not a feed"),
        ('{"version": ', "breaks on line 1"),
        ("<rdf:RDF><foaf:Person/></rdf:RDF>", "not a feed"),
        (b"\x89PNG\r\n\x1a\n\xff\xfe", "not a feed"),
    ],
)
def test_what_is_no_feed_is_named(body, message):
    with pytest.raises(SourceError, match=message):
        entries(body)


@pytest.mark.parametrize(
    "document", [channel(), atom(), '<feed xmlns="x"/>', "<rss><channel/></rss>"]
)
def test_a_feed_may_be_empty(document):
    assert entries(document) == []


def test_feedparser_is_given_only_the_posts_that_changed(monkeypatch):
    before = parse_feed(rss([Story("Bridge"), Story("Library")]), URL)
    given_to_it, parse = [], feedparser.parse

    def watched(file, **options):
        given_to_it.append(file.getvalue())
        return parse(file, **options)

    monkeypatch.setattr(feedparser, "parse", watched)
    known = {post.digest for post in before.posts}
    after = parse_feed(rss([Story("Seeds"), Story("Bridge")]), URL, known=known)
    assert [entry.title for entry in after.posts.values()] == ["Seeds"]
    assert after.unchanged == {next(iter(before.posts)).digest}
    assert b"Seeds" in b"".join(given_to_it)
    assert b"Bridge" not in b"".join(given_to_it)


NAMES = "title link guid description content summary author name source image category body svg"
JUNK = st.sampled_from(
    [
        *(form.format(name) for name in NAMES.split() for form in ("<{}>", "</{}>", "<{}/>")),
        *("<![CDATA[", "]]>", "<!--", "-->", "<?", "<!", "<", ">", "&", "&#", "&#99999999;", '"'),
        *('<links a="b"/>', "<authors>x</authors>", "<tags/>", '<a href="//[">', "x", "é"),
        *('<link href="//["/>', '<content mode="base64">é', '<a xml:base="//[">', "<newlocation/>"),
    ]
)


@given(st.lists(JUNK, max_size=12).map("".join), st.sampled_from([channel, atom]))
def test_no_junk_in_one_post_costs_the_others(junk, feed):
    found = titles(feed("<title>One</title>", junk, "<title>Three</title>"))
    assert (found[0], found[-1]) == ("One", "Three")
