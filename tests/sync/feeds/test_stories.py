import pytest

from benchmarks.duplicates import count_pairs, story_ids
from newsfilter_app.records.items import Form, MailWarning
from newsfilter_app.sim.corpora.reuters import read_reuters
from newsfilter_app.store import items
from newsfilter_app.sync.stories import group_new_stories
from tests.support.http_server import Story, rss
from tests.support.stock import add

DAY = 24 * 60
LINK = "https://example.org/bridge"
TITLE = "Harbour bridge reopens after winter repairs"
ARTICLE = (
    "The harbour bridge reopened on Monday after 14 weeks of repairs, the council said. Engineers "
    "replaced the bearings under both of its piers and laid a new deck. Buses go back to their "
    "usual routes at once, while the footpath on the seaward side stays shut until the railings "
    "have been painted. Traders on the quay, who lost much of their custom to the detour, plan a "
    "street market to mark the day, and the ferry will go on running until Easter."
)
NOTICE = "{} said that its profit for the quarter was {} million, and that the dividend stays."


def item(title=TITLE, html=ARTICLE, **fields):
    return {"title": title, "html": html, **fields}


def digest(news, **fields):
    return item("Daily digest", f"{ARTICLE} {news}", **fields)


def are_grouped(db, first, second):
    ids = [add(db, **first), add(db, **{"source": "Courier", **second})]
    group_new_stories(db)
    return len({stored.group_id for stored in items.get_many(db, ids)}) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (item(), item()),
        (item(), item(f"UPDATE 1-{TITLE.upper()}", source="Gazette")),
        (item(), item(html=ARTICLE[:150] + "…")),
        (item(), item(html=ARTICLE + " A second span follows in 2027.")),
        (item(), item("Harbour bridge opens to traffic again")),
        (item(link=LINK), item(html="Comments", link=f"{LINK}/?utm_source=courier")),
        (item("港の橋が再開", "港の橋は月曜日に再開した。"),) * 2,
    ],
)
def test_copies_are_one_story(db, first, second):
    assert are_grouped(db, first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (item("Results", NOTICE.format("Acme", 12)), item("Results", NOTICE.format("Borg", 12))),
        (item("Results", NOTICE.format("Acme", 12)), item("Results", NOTICE.format("Acme", 15))),
        (item("Digest for 4 May"), item("Digest for 5 May")),
        (digest("Bees swarm.", minutes_ago=DAY), digest("Plums ripen.", source="Gazette")),
        (
            digest("Bees swarm early. Ducks nest nearby."),
            digest("Plums ripen late. Fog lifts soon."),
        ),
        (
            item("Tides", "High water is at noon as usual.", minutes_ago=DAY),
            item("Tides", "High water is at noon as usual."),
        ),
        (item("On bees"), item("On wasps", source="Gazette")),
        (
            item("Bridge", "", link="https://example.org/"),
            item("Fair", "", link="https://example.org/"),
        ),
        (item("Links", ""), item("Links", "")),
        (item(minutes_ago=30 * DAY), item()),
    ],
)
def test_look_alikes_stay_apart(db, first, second):
    assert not are_grouped(db, first, second)


def test_a_story_is_one_row_and_what_the_user_did_covers_a_late_copy(cli, server, follow):
    def publish(name):
        follow(server.serve(f"/{name}", rss([Story(TITLE, ARTICLE, link=f"{LINK}/{name}")], name)))
        cli("sync")

    publish("gazette")
    publish("courier")
    [row] = cli("list", "--json").json
    cli("rate", "--up", row["id"])
    cli("mark", "--read", row["id"])
    publish("herald")
    copies = cli("list", "--all", "--json").json
    assert [(copy["rating"], copy["read"]) for copy in copies] == [("up", True)] * 3


def test_on_reuters_most_copies_are_grouped_and_hardly_any_look_alike(corpora):
    entries = [document.entry for document in read_reuters(corpora / "reuters21578.tar.gz")]
    grouped, total = count_pairs(story_ids(entries, feeds=200)[0], "check")
    assert grouped["same"] >= 0.5 * total["same"] > 0
    assert grouped["different"] <= 0.02 * total["different"]


@pytest.mark.parametrize("in_title", [True, False])
@pytest.mark.parametrize("in_text", [True, False])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("tap water is safe to drink", "tap water is not safe to drink"),
        ("tap water is safe to drink", "tap water isn't safe to drink"),
        ("tap water is safe to drink", "tap water is unsafe to drink"),
        ("members approve the budget", "members reject the budget"),
        ("members praise the budget", "members mock the budget"),
        ("members back the budget", "members fail to back the budget"),
        ("vesi on nyt turvallista juoda", "vesi ei ole nyt turvallista juoda"),
        ("自来水可以饮用了", "自来水不可以饮用了"),
    ],
)
def test_a_changed_claim_is_a_story_of_its_own(db, one, other, in_title, in_text):
    def saying(claim):
        title, text = (claim if wanted else one for wanted in (in_title, in_text))
        return item(
            f"Harbour news: {title}", f"It is official: {text}, we hear. {ARTICLE}", link=LINK
        )

    assert are_grouped(db, saying(one), saying(other)) == (not in_title and not in_text)


def test_the_opposite_of_a_story_that_was_read_arrives_unread(cli, server, follow):
    def story(claim):
        return Story(f"Tap water is {claim}", f"Tap water is {claim}, the council said. {ARTICLE}")

    follow(server.serve("/feed", rss([story("safe")])))
    cli("sync")
    cli("mark", "--read", 1)
    server.serve("/feed", rss([story("not safe"), story("safe")]))
    cli("sync")
    assert [row["title"] for row in cli("list", "--json").json] == ["Tap water is not safe"]


@pytest.mark.parametrize(
    ("mail", "is_grouped"),
    [
        ({"form": Form.BULK}, True),
        ({"form": Form.BULK, "warnings": (MailWarning.LINK_ELSEWHERE,)}, False),
        ({"form": Form.LETTER}, False),
    ],
)
@pytest.mark.parametrize("mail_first", [True, False])
def test_only_bulk_mail_without_a_warning_joins_a_feeds_story(db, mail, is_grouped, mail_first):
    both = [item(**mail), item()]
    assert are_grouped(db, *(both if mail_first else both[::-1])) == is_grouped
