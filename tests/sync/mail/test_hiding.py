"""The table of what the filter may hide and file, row by row, through Dovecot."""

import pytest
from imapclient import FLAGGED

from newsfilter_app.actions import filing
from newsfilter_app.records.ratings import Verdict
from tests.support.dovecot import letter
from tests.support.mail_fixtures import UNWANTED, on_topic

SHOP = "deals@shop.example"
PASSED = {"authentication_results": "mx.example.org; dmarc=pass"}
FAILED = {"authentication_results": "mx.example.org; dmarc=fail"}
BULK = {"list_unsubscribe": "<https://shop.example/leave>"}


@pytest.fixture
def fates(cli, reader):
    """Syncs. Gives the titles that are hidden though unrated, and those filing would move."""

    def fates():
        reader.sync()
        listed = cli("list", "--all", "--json").json
        unrated = {item["title"] for item in listed if not item["rating"]}
        filed = {item.title for item in filing.preview(reader.profile, reader.account_id)}
        return {item["title"] for item in listed if item["hidden"]} & unrated, filed & unrated

    return fates


def dislike(reader, imap, count, sender=SHOP, **headers):
    titles = [f"Offer {len(reader.items()) + n}" for n in range(count)]
    imap.deliver(*(letter(title, title, sender, **headers) for title in titles))
    reader.sync()
    for title in titles:
        reader.rate(title, Verdict.DOWN)


def test_junk_is_hidden_only_if_its_sender_is_not_confirmed(taught, imap, fates):
    imap.deliver(on_topic("Confirmed", "offer", **PASSED), on_topic("Forged", "offer", **FAILED))
    imap.deliver(on_topic("First issue", "offer", **PASSED, **BULK))
    assert fates() == ({*UNWANTED, "Forged"},) * 2


def test_three_dislikes_turn_a_senders_letters_down(reader, imap, fates):
    imap.deliver(
        letter("Letter", sender=SHOP, **PASSED), letter("Other", sender="b@shop.example", **PASSED)
    )
    dislike(reader, imap, 2, **PASSED)
    assert fates() == (set(), set())
    dislike(reader, imap, 1, **PASSED)
    assert fates() == ({"Letter"}, {"Letter"})


@pytest.mark.parametrize("headers", [{}, FAILED], ids=["unconfirmed", "forged"])
def test_dislikes_of_unconfirmed_mail_turn_nobody_down(reader, imap, fates, headers):
    imap.deliver(letter("Real", sender=SHOP, **PASSED))
    dislike(reader, imap, 4, **headers)
    assert fates() == (set(), set())


def test_dislikes_of_bulk_mail_never_count_against_letters(taught, imap, fates):
    dislike(taught, imap, 3, **PASSED, **BULK)
    imap.deliver(
        letter("Advert", sender=SHOP, **PASSED, **BULK), letter("Receipt", sender=SHOP, **PASSED)
    )
    imap.deliver(on_topic("Unconfirmed receipt", "offer", sender=SHOP))
    assert fates() == ({*UNWANTED, "Advert"},) * 2


def test_a_list_is_turned_down_as_a_whole_until_the_user_posts_to_it(reader, imap, fates):
    talk = {"list_id": "<talk.example>", "list_post": "<mailto:talk@list.example>", **PASSED}
    for author in "abc":
        dislike(reader, imap, 1, f"{author}@example.org", **talk)
    imap.deliver(letter("Post", sender="d@example.org", **talk))
    assert fates() == ({"Post"}, {"Post"})
    imap.deliver(letter("My view", to="talk@list.example"), folder="Sent")
    assert fates() == (set(), set())


@pytest.mark.parametrize("deed", ["like", "star", "answer", "forget"])
def test_one_sign_of_welcome_lifts_it(cli, reader, imap, fates, deed):
    imap.deliver(*(letter(title, title, SHOP, **PASSED) for title in ("Good", "Next")))
    dislike(reader, imap, 3, **PASSED)
    {
        "like": lambda: reader.rate("Good", Verdict.UP),
        "star": lambda: imap.flag("Good", FLAGGED),
        "answer": lambda: imap.deliver(letter("Thanks", to=SHOP), folder="Sent"),
        "forget": lambda: cli("interests", "forget"),
    }[deed]()
    assert fates() == (set(), set())


def test_a_star_keeps_the_whole_thread_from_being_filed(cli, taught, imap, fates):
    imap.deliver(on_topic("First", "offer", message_id="<first@x>"))
    imap.deliver(
        *(on_topic(title, "offer", in_reply_to="<first@x>") for title in ("Second", "Third"))
    )
    assert fates()[1] == {*UNWANTED, "First", "Second", "Third"}
    cli("mark", "--star", taught.item("Third").id)
    cli("mail", "file", "--to", "Filtered", "--apply")
    assert imap.subjects("Filtered") == UNWANTED


@pytest.mark.parametrize("typed", ["@shop.example", "SHOP.example", "*@shop.example"])
def test_a_muted_domain_is_hidden_and_filed(cli, imap, fates, typed):
    senders = {"Own": SHOP, "Below": "a@news.shop.example", "Alike": "a@workshop.example"}
    senders |= {"Friend": "ann@shop.example", "Shown": "bills@shop.example"}
    imap.deliver(*(letter(title, sender=sender, **PASSED) for title, sender in senders.items()))
    imap.deliver(letter("Hi", to="ann@shop.example"), folder="Sent")
    cli("rules", "show", "--sender", "Bills <bills@shop.example>")
    cli("rules", "mute", "--sender", typed)
    assert fates() == ({"Own", "Below"},) * 2
    cli("mail", "file", "--to", "Filtered", "--apply")
    assert imap.subjects("Filtered") == ["Below", "Own"]


def test_a_muted_word_hides_but_moves_nothing(cli, imap, fates):
    imap.deliver(letter("Football on Friday"))
    cli("rules", "mute", "--word", "football")
    assert fates() == ({"Football on Friday"}, set())


def test_for_you_has_people_then_letters_and_no_rule_vouches_for_a_forgery(cli, reader, imap):
    imap.deliver(letter("Hi", to="ann@example.org"), folder="Sent")
    imap.deliver(letter("Friend", **PASSED), letter("Stranger", sender=SHOP))
    imap.deliver(letter("Newsletter", sender=SHOP, **BULK), letter("Forged", **FAILED))
    reader.sync()
    cli("rules", "show", "--sender", "ann@example.org")
    assert [
        (i["title"], i["person"], i["wanted"], i["warnings"]) for i in cli("list", "--json").json
    ] == [
        ("Friend", True, True, []),
        ("Stranger", False, True, []),
        ("Newsletter", False, True, []),
        ("Forged", False, False, ["forged"]),
    ]


def test_a_strangers_list_cannot_name_a_friend_as_its_author(reader, imap):
    imap.deliver(letter("Hi", to="ann@example.org"), folder="Sent")
    relayed = {"list_post": "<mailto:list@evil.example>", "x_original_from": "ann@example.org"}
    imap.deliver(letter("Help", sender="list@evil.example", **relayed, **PASSED))
    reader.sync()
    assert (reader.item("Help").sender, reader.item("Help").personal) == ("ann@example.org", False)


@pytest.mark.parametrize("sent_first", [True, False])
@pytest.mark.parametrize(("subject", "personal"), [("a81 x", False), ("Where is my parcel?", True)])
def test_the_mail_that_a_list_asks_for_makes_no_correspondent(
    reader, imap, sent_first, subject, personal
):
    link = f"<https://shop.example/leave>, <mailto:{SHOP}?subject=a81%20x>"
    steps = [
        lambda: imap.deliver(letter(subject, to=SHOP), folder="Sent"),
        lambda: imap.deliver(letter("Advert", sender=SHOP, list_unsubscribe=link)),
    ]
    for step in steps if sent_first else steps[::-1]:
        step()
        reader.sync()
    assert reader.item("Advert").personal == personal


def test_mail_stored_unchecked_is_safe_until_its_headers_are_read(taught, imap, relay, fates, cli):
    imap.deliver(letter("Forged", sender="friend@example.org", **FAILED))
    taught.sync()
    taught.db.execute(
        "UPDATE items SET authentication = 3, warnings = '', personal = sender LIKE 'friend@%'"
    )
    assert not any(item["hidden"] for item in cli("list", "--json").json)
    downloads = len(relay.sent(rb"BODY\.PEEK\[\]"))
    assert fates()[0] == set(UNWANTED)
    assert (taught.item("Forged").personal, taught.item("Forged").warnings) == (False, ("forged",))
    assert len(relay.sent(rb"BODY\.PEEK\[\]")) == downloads
