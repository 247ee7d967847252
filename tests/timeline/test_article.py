from newsfilter_app.store import items
from newsfilter_app.timeline.article import Article
from tests.support.stock import add


def page(db, html):
    return Article.load(db, items.get(db, add(db, "Title", html))).html({})


def test_deep_nesting_is_levelled_and_keeps_its_text(db):
    shown = page(db, "<blockquote>word " * 1000)
    assert shown.count("word") == 1000
    assert shown.count("<blockquote") == shown.count("</blockquote") == 6
    assert shown.count("<div") == shown.count("</div") < 110


def test_text_that_keeps_changing_direction_is_shown_a_part_at_a_time(db):
    assert page(db, "aא" * 10_000).count("א") == 1500
    assert "Show more" not in page(db, "أسعار النفط، " * 3000)
