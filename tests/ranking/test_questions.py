from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from newsfilter_app.records.ratings import RatingContext
from newsfilter_app.records.rules import RuleTarget
from newsfilter_app.store import items, rules, tray
from tests.support import stock


def asked(reader, size=None):
    return [question.item_id for question in reader.rank(size).tray]


def answer_all_day(reader, liked):
    reader.receive()
    reader.now = reader.now.astimezone().replace(hour=12)
    count = 0
    while (ranking := reader.rank()).tray:
        count += len(reader.rate([ranking.tray[0].item_id], liked, ranking))
    return count


@pytest.mark.parametrize("budget", [0, 3, 10])
def test_a_new_user_is_asked_the_days_budget_and_again_the_next_day(reader, budget):
    reader.settings = replace(reader.settings, tray_budget=budget)
    assert [answer_all_day(reader, {"space"}) for _ in range(2)] == [budget, budget]


def test_it_asks_less_while_it_does_well_and_more_when_it_suspects_a_change(reader):
    reader.live(8, {"space"})
    assert answer_all_day(reader, {"space"}) == 4
    reader.rate(reader.receive()[:20:5], set())
    assert answer_all_day(reader, {"baking"}) == 10


def test_most_questions_are_doubts_and_each_says_why(reader):
    reader.live(3, {"space"})
    reader.receive()
    ranking = reader.rank(tray_size=10)
    contexts = Counter(question.context for question in ranking.tray)
    assert contexts == {RatingContext.UNCERTAIN: 6, RatingContext.TOP: 2, RatingContext.RANDOM: 2}
    assert len({question.asked_because for question in ranking.tray}) == 3
    top = [q.item_id for q in ranking.tray if q.context is RatingContext.TOP]
    assert {reader.topics[item_id] for item_id in top} == {"space"}


def test_it_never_asks_twice_about_one_story(reader, db):
    ids = reader.receive(12)
    for first in range(0, 12, 4):
        stock.join_story(db, *ids[first : first + 4])

    def stories():
        return [item.group_id for item in items.get_many(db, asked(reader, 10))]

    assert sorted(stories()) == ids[::4]
    reader.rate([ids[1]], {"baking"})
    assert sorted(stories()) == ids[4::4]


def test_it_leaves_out_muted_and_personal_items(reader, db):
    ids = reader.receive(3)
    muted = stock.add(db, "Celebrity gossip")
    rules.add(db, True, RuleTarget.WORD, "gossip", None)
    db.execute("UPDATE items SET personal = 1 WHERE id = ?", [ids[0]])
    assert muted not in asked(reader, 10)
    assert sorted(asked(reader, 10)) == ids[1:]


def test_it_holds_still_while_the_user_works_through_it(reader):
    reader.receive()
    reader.now = reader.now.astimezone().replace(hour=12)
    first, *rest = asked(reader)
    reader.rate([first], {"space"})
    assert asked(reader) == rest


def test_a_skipped_item_spends_the_budget_and_never_returns(reader, db):
    reader.settings = replace(reader.settings, tray_budget=3)
    ids = reader.receive(6)
    for item_id in (skipped := asked(reader)):
        tray.skip(db, item_id, reader.now)
    assert asked(reader) == []
    reader.now += timedelta(days=1)
    assert set(asked(reader)) == set(ids) - set(skipped)
    tray.unskip(db, skipped[0])
    assert skipped[0] in asked(reader, 6)


def test_the_first_questions_come_from_every_source(reader):
    quiet = [reader.receive(1, f"Quiet {number}")[0] for number in range(4)]
    reader.receive(100, "Busy")
    assert set(quiet) < set(asked(reader))
