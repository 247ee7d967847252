from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from newsfilter_app.records.ratings import RatingContext, Verdict
from newsfilter_app.store import items, ratings
from newsfilter_app.store.database import transaction
from tests.support.stock import DEMO_TOPICS


def verdicts(db):
    return {rating.item_id: rating.verdict for rating in ratings.standing(db)}


def like_only(app, topic, count):
    for _ in range(count):
        app.press("U" if DEMO_TOPICS[app.current.title] == topic else "D")
        app.settle()


def test_one_key_rates_and_moves_on_and_one_undoes(app, db):
    first, second, third = (row.item.id for row in app.rows()[:3])
    assert app.list.hasFocus()
    assert app.current.id == first

    app.press("U", "D")
    assert app.current.id == third
    app.settle()
    assert verdicts(db) == {first: Verdict.UP, second: Verdict.DOWN}
    assert [row.item.rating for row in app.rows()[:2]] == [Verdict.UP, Verdict.DOWN]

    app.press("Ctrl+Z", "Ctrl+Z")
    app.settle()
    assert verdicts(db) == {}
    assert app.current.id == first
    assert not items.get(db, first).read


def test_the_mouse_rates_too(app, db):
    first = app.current.id
    QTest.mouseClick(app.pane.thumbs_down, Qt.MouseButton.LeftButton)
    app.settle()
    assert verdicts(db) == {first: Verdict.DOWN}

    app.press("K")
    assert app.pane.thumbs_down.isChecked()
    app.press("C")
    app.settle()
    assert verdicts(db) == {}


def test_a_rating_waits_its_turn_and_survives_closing(app, db):
    first = app.current.id
    with transaction(db):  # as a sync would hold it
        app.press("U")
        assert app.current.id != first
        assert app.rows()[0].item.rating is None
    app.close()
    assert verdicts(db) == {first: Verdict.UP}


def test_ratings_reorder_what_is_below_the_screen_and_give_reasons(text_model, app):
    topic, before = DEMO_TOPICS[app.current.title], app.titles()
    like_only(app, topic, 1)
    on_screen = app.list.rowAt(app.list.viewport().height() - 1) + 1
    assert app.titles()[:on_screen] == before[:on_screen]
    assert app.titles()[on_screen:] != before[on_screen:]

    like_only(app, topic, 14)
    app.press(".")
    app.settle()
    assert [DEMO_TOPICS[title] for title in app.titles()[:5]].count(topic) >= 4
    assert "For:" in app.pane.why.text.text()
    assert "You liked:" in app.pane.why.text.text()
    assert app.list.items.rows.divider < app.count("For you") / 2
    like_only(app, topic, 30)
    assert app.count("Filtered out") > 0


def test_the_tray_says_why_it_asks_and_allows_skipping(app, db):
    app.press("U", "D", "D", "T")
    app.settle()
    app.press("T")
    app.settle()
    asked = app.rows()
    assert len(asked) >= 2
    assert all(row.note for row in asked)

    app.press("U", "X")
    app.settle()
    newest = ratings.standing(db)[-1]
    assert newest.item_id == asked[0].item.id
    assert newest.context is not RatingContext.BROWSING
    assert newest.prediction is not None

    app.press("T")
    app.settle()
    assert not {asked[0].item.title, asked[1].item.title} & set(app.titles())

    app.press("Ctrl+Z")
    app.settle()
    assert app.window.status.currentMessage() == "Undone: skipped."
    assert ratings.standing(db)[-1] == newest


def test_a_restart_keeps_ratings_order_and_place(app, launch):
    like_only(app, DEMO_TOPICS[app.current.title], 3)
    app.press(".")
    app.settle()
    order = app.titles()
    app.close()

    again = launch()
    assert again.titles() == order
    assert again.list.position == 0
    again.go_to("All")
    again.press("V")
    again.settle()
    again.press("J", "J")
    left_at = again.current.id
    again.close()

    last = launch()
    assert last.current.id == left_at
    assert last.window.menus.by_date.isChecked()
    assert last.list.hasFocus()


def test_the_window_notices_the_command_line(app, cli):
    cli("rate", "--up", app.current.id)
    app.wait(lambda: app.current.rating is Verdict.UP and app.list.current.match)
    cli("rate", "--down", app.current.id)
    app.wait(lambda: app.count("For you") == 199)
