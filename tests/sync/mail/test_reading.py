import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from imapclient import DELETED, FLAGGED, SEEN

from newsfilter_app.actions.sources import remove_account
from newsfilter_app.records.mail import MailAccount
from newsfilter_app.records.ratings import Verdict
from newsfilter_app.sources.mail import download
from newsfilter_app.store import items, sources, versions
from newsfilter_app.store.mail import mail_accounts, messages
from newsfilter_app.sync import run
from tests.support.dovecot import letter

NOW = datetime.now(UTC).replace(microsecond=0)
LAST_MONTH, LAST_YEAR = NOW - timedelta(30), NOW - timedelta(365)


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("whole_bytes", [download.WHOLE_MESSAGE_BYTES, 0], ids=["whole", "by part"])
def test_every_sample_arrives_with_its_subject_and_text(
    reader, imap, samples, monkeypatch, whole_bytes
):
    monkeypatch.setattr(download, "WHOLE_MESSAGE_BYTES", whole_bytes)
    lines = (samples / "mail" / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    expected = [json.loads(line) for line in lines]
    imap.deliver(*((samples / "mail" / case["file"]).read_bytes() for case in expected))

    assert reader.sync() == len(expected)

    in_order = sorted(reader.items(), key=lambda i: messages.of_item(reader.db, i.id).copies[0].uid)
    misses = [
        case["file"]
        for case, item in zip(expected, in_order, strict=True)
        if item.title != squeezed(case.get("subject", item.title))
        or not all(
            squeezed(phrase) in squeezed(versions.body(reader.db, item.id).text)
            for phrase in case.get("text_contains", [])
        )
    ]
    assert misses == []


def test_a_second_sync_fetches_only_what_is_new(reader, imap, relay):
    imap.deliver(letter("One"), letter("Two"))
    assert reader.sync() == 2
    relay.commands.clear()
    assert reader.sync() == 0
    assert relay.sent(b"FETCH") == []
    imap.deliver(letter("Three"))
    assert reader.sync() == 1


def test_by_default_nothing_on_the_server_changes(reader, imap, relay):
    imap.deliver(
        letter("Plain"), letter("Liked"), letter("Disliked"), letter("Big", "x " * 200_000)
    )
    imap.deliver(letter("Starred"), flags=[SEEN, FLAGGED])
    imap.deliver(letter("Doomed"), flags=[DELETED])
    imap.deliver(letter("Mine"), folder="Sent")
    before = imap.snapshot()

    reader.sync()
    items.set_read(reader.db, [reader.item("Plain").id], True)
    items.set_starred(reader.db, [reader.item("Plain").id], True)
    items.set_starred(reader.db, [reader.item("Starred").id], False)
    reader.rate("Liked", Verdict.UP)
    reader.rate("Disliked", Verdict.DOWN)
    reader.sync()
    assert reader.item("Plain").read
    remove_account(reader.profile, reader.account.key)

    assert imap.snapshot() == before
    assert relay.sent(rb" (SELECT|STORE|COPY|MOVE|EXPUNGE|CLOSE|CREATE|APPEND|SUBSCRIBE)\b") == []


def test_the_first_sync_goes_back_only_so_far_but_later_arrivals_all_come(reader, imap):
    reader.configure(since=LAST_MONTH)
    imap.deliver(letter("Recent"))
    imap.deliver(letter("Old"), received=LAST_YEAR)
    reader.sync()
    assert reader.titles() == ["Recent"]

    imap.deliver(letter("Old, moved in"), received=LAST_YEAR)
    reader.sync()
    assert reader.titles() == ["Old, moved in", "Recent"]

    reader.configure(since=None)
    assert reader.sync() == 1


@pytest.mark.parametrize("date", [None, "Tue, 01 Jan 3609 10:00:00 +0000"])
def test_mail_without_a_likely_date_is_dated_by_its_arrival(reader, imap, date):
    imap.deliver(letter("Undated", date=date), received=LAST_YEAR)
    reader.sync()
    assert reader.item("Undated").published == LAST_YEAR


def test_reading_and_flagging_elsewhere_show_here(reader, imap):
    imap.deliver(letter("One"), flags=[SEEN])
    imap.deliver(letter("Two"))
    reader.sync()
    assert (reader.item("One").read, reader.item("Two").read) == (True, False)

    imap.flag("One", SEEN, present=False)
    imap.flag("Two", SEEN)
    imap.flag("Two", FLAGGED)
    reader.sync()

    assert (reader.item("One").read, reader.item("One").starred) == (False, False)
    assert (reader.item("Two").read, reader.item("Two").starred) == (True, True)


def test_mail_deleted_elsewhere_goes_unless_it_is_rated(reader, imap):
    imap.deliver(letter("Expunged"), letter("Marked"), letter("Rated"), letter("Kept"))
    reader.sync()
    reader.rate("Rated", Verdict.UP)
    imap.delete("Expunged")
    imap.delete("Rated")
    imap.flag("Marked", DELETED)
    reader.sync()

    assert reader.titles() == ["Kept", "Rated"]
    assert reader.item("Rated").read
    assert reader.ratings() == {"Rated": "up"}


def test_a_moved_message_keeps_its_item_and_rating(reader, imap):
    imap.deliver(letter("Near"), letter("Far"), letter("No id", message_id=None))
    imap.deliver(folder="Büro/日本語")
    reader.configure(folders=("Büro/日本語", "INBOX"))
    reader.sync()
    reader.rate("Near", Verdict.UP)
    reader.rate("Far", Verdict.DOWN)
    before = reader.items()

    imap.move("Near", "INBOX", "Büro/日本語")
    imap.move("No id", "INBOX", "Büro/日本語")
    imap.move("Far", "INBOX", "Unread by us")
    assert reader.sync() == 0
    imap.move("Far", "Unread by us", "INBOX")
    assert reader.sync() == 0

    assert reader.items() == before


def test_a_new_uidvalidity_loses_and_doubles_nothing(reader, imap):
    reader.configure(since=LAST_MONTH)
    reader.sync()
    twin = letter("Twin")
    imap.deliver(letter("Rated"), letter("No id", message_id=None), twin, twin)
    imap.deliver(letter("Old"), received=LAST_YEAR)
    reader.sync()
    reader.rate("Rated", Verdict.UP)
    items.set_read(reader.db, [reader.item("No id").id], True)
    before = reader.items()

    imap.renumber_inbox()
    imap.deliver(letter("New"))

    assert reader.sync() == 1
    assert reader.items()[:-1] == before
    assert messages.of_item(reader.db, reader.item("Rated").id).copies[0].uid != 1


def test_one_message_in_two_folders_is_one_item(reader, imap):
    both = letter("Both")
    imap.deliver(both)
    imap.deliver(both, folder="Work")
    reader.configure(folders=("INBOX", "Work"))
    assert reader.sync() == 1
    before = reader.items()

    imap.delete("Both")
    reader.sync()
    assert reader.items() == before
    imap.delete("Both", "Work")
    reader.sync()
    assert reader.items() == []


def test_two_messages_with_one_message_id_are_two_rows(reader, imap):
    same = {"message_id": "<same@example.org>", "date": "Tue, 04 Mar 2025 09:00:00 +0000"}
    imap.deliver(letter("Alert", "Disk full.", **same), letter("Alert", "Disk fine.", **same))
    assert reader.sync() == 2
    assert len({item.group_id for item in reader.items()}) == 2


def test_two_syncs_at_once_double_nothing_even_without_the_lock(reader, imap, monkeypatch):
    monkeypatch.setattr(run, "syncing", lambda *_: nullcontext())
    imap.fill_inbox(letter(f"Mail {n}") for n in range(150))
    reader.configure(since=NOW + timedelta(2))
    reader.sync()
    reader.configure(since=None)
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(run.sync, [reader.profile] * 2)

    assert ((first + second).new, (first + second).failed, len(reader.items())) == (150, (), 150)


def test_a_thread_is_one_story_in_whatever_order_it_arrives(reader, imap):
    for message in (
        letter("Re: Re: Plan", in_reply_to="<b@x>"),
        letter("Plan", message_id="<a@x>"),
        letter("Other"),
        letter("Re: Plan", message_id="<b@x>", references="<a@x>"),
    ):
        imap.deliver(message)
        reader.sync()
    thread = items.in_group(reader.db, reader.item("Plan").group_id)
    assert sorted(item.title for item in thread) == ["Plan", "Re: Plan", "Re: Re: Plan"]


def test_lists_and_newsletters_are_sources_of_their_own(reader, imap):
    garden = {"list_id": "Gardeners <garden.example.org>", "list_post": "<mailto:g@example.org>"}
    imap.deliver(
        letter("Beans", **garden),
        letter("Peas", sender="bob@example.org", **garden),
        letter(
            "Issue 9", sender="Weekly <w@example.org>", list_unsubscribe="<https://x.example/u>"
        ),
        letter("Lunch?"),
    )
    reader.sync()

    assert {item.title: item.source for item in reader.items()} == {
        "Beans": "Gardeners",
        "Peas": "Gardeners",
        "Issue 9": "Weekly",
        "Lunch?": reader.account.name,
    }
    assert len(sources.listed(reader.db, reader.account.key)) == 3
    mail = messages.of_item(reader.db, reader.item("Issue 9").id)
    assert mail.unsubscribe == "https://x.example/u"

    sources.remove(reader.db, reader.item("Beans").source_id)
    assert reader.sync() == 0


@pytest.mark.parametrize("folder", ["Sent", "Éléments envoyés", "Out"])
def test_mail_from_people_the_user_has_written_to_is_personal(reader, imap, folder):
    reader.configure(since=LAST_MONTH, sent_folder="Out" if folder == "Out" else "")
    imap.deliver(
        *(letter(name, sender=f"{name}@example.org") for name in ("ann", "bob", "cy", "di"))
    )
    imap.deliver(letter("Hi", to="Ann <ANN@example.org>"), folder=folder, received=LAST_YEAR)
    reader.sync()
    assert [item.title for item in reader.items() if item.personal] == ["ann"]

    imap.deliver(letter("Hi", cc="bob@example.org", bcc="cy@example.org"), folder=folder)
    imap.deliver(letter("ann again", sender="ann@example.org"))
    reader.sync()
    assert [item.title for item in reader.items() if not item.personal] == ["di"]


def test_a_missing_folder_is_named_and_the_rest_arrives(reader, imap):
    imap.deliver(letter("Here"))
    reader.configure(folders=("Nowhere", "inbox"))
    [failure] = reader.try_sync().failed
    assert failure.error == "The server has no folder called Nowhere."
    assert reader.titles() == ["Here"]


def test_a_failing_account_stops_no_other(reader, imap, dovecot):
    other = dovecot.new_user()
    other.deliver(letter("Other"))
    mail_accounts.save(reader.db, MailAccount(other.login))
    imap.set_password("changed")
    progress = reader.try_sync()
    assert (progress.new, progress.finished) == (1, 2)
    assert [failure.source for failure in progress.failed] == [reader.account.name]


def test_an_account_added_again_finds_its_rated_mail(reader, imap):
    imap.deliver(letter("Rated"), letter("Unrated"))
    reader.sync()
    reader.rate("Rated", Verdict.UP)
    account = reader.account
    remove_account(reader.profile, account.key)
    assert reader.titles() == ["Rated"]
    assert sources.listed(reader.db) == []

    mail_accounts.save(reader.db, replace(account, id=0))
    assert reader.sync() == 1
    assert (reader.titles(), reader.ratings()) == (["Rated", "Unrated"], {"Rated": "up"})
