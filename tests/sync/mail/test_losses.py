"""A slip or a failure loses no mail, and removed mail leaves no trace."""

from zipfile import ZipFile

import pytest

from tests.support.dovecot import letter
from tests.support.imap_relay import tagged


@pytest.fixture
def read(cli, reader, imap):
    """Gives each stored mail's title and whether it is read, of which one is to begin with."""
    imap.deliver(letter("One"), letter("Two"))
    imap.deliver(letter("Listed"), folder="Lists")
    reader.sync()
    cli("mark", "--read", reader.item("One").id)
    return lambda: {item.title: item.read for item in reader.items()}


@pytest.mark.parametrize("option", ["--folder", "--sent-folder"])
def test_a_mistyped_folder_is_refused_at_once(cli, reader, read, option):
    before = reader.account
    run = cli("mail", "set", option, "INBX")
    assert (run.status, "no folder called INBX" in run.err, "Lists" in run.err) == (1, True, True)
    assert (reader.account, reader.sync(), reader.sync()) == (before, 0, 0)
    assert read() == {"One": True, "Two": False}


def test_syncs_that_miss_a_folder_change_nothing(reader, read):
    reader.configure(folders=("INBX",))
    for _ in range(3):
        assert reader.try_sync().failed
    assert read() == {"One": True, "Two": False}
    reader.configure(folders=("INBOX",))
    assert (reader.sync(), read()) == (0, {"One": True, "Two": False})


def test_mail_moved_to_a_folder_that_cannot_be_read_is_not_dropped(reader, imap, relay, read):
    reader.configure(folders=("INBOX", "Lists"))
    imap.move("One", "INBOX", "Lists")
    relay.on_command = lambda line: tagged(line, b"NO Busy") if b'"Lists"' in line else line
    for _ in range(3):
        assert reader.try_sync().failed
    assert read() == {"One": True, "Two": False}


def test_a_read_mark_outlasts_a_spell_of_reading_another_folder(cli, reader, read):
    for folder in ("Lists", "INBOX"):
        assert cli("mail", "set", "--folder", folder).status == 0
        reader.sync()
    assert read() == {"One": True, "Two": False}


def test_the_words_of_removed_mail_are_in_neither_store_nor_backup(
    cli, profile, reader, imap, tmp_path
):
    for batch in range(3):
        imap.deliver(
            letter(
                f"Note {batch}",
                "the zanzibarquokka diagnosis",
                list_id="Xylo <xylophonists.example>",
            )
        )
        reader.sync()
    imap.deliver(letter("Kept", "the marmalade recipe"))
    reader.sync()
    cli("mark", "--star", reader.item("Kept").id)
    cli("mail", "remove")
    cli("backup", tmp_path / "copy.zip")

    stored = b"".join(path.read_bytes() for path in profile.folder.iterdir())
    with ZipFile(tmp_path / "copy.zip") as archive:
        for content in (stored, archive.read("store.sqlite")):
            assert [word in content for word in (b"quokka", b"xylophon", b"marmalade")] == [
                False,
                False,
                True,
            ]
    assert len(cli("list", "--search", "marmalade", "--json").json) == 1


def test_a_backup_has_no_word_of_mail_that_was_deleted_on_the_server(cli, reader, imap, tmp_path):
    imap.deliver(letter("Gone", "the zanzibarquokka diagnosis"), letter("Other"))
    reader.sync()
    imap.delete("Gone")
    reader.sync()
    cli("backup", tmp_path / "copy.zip")
    with ZipFile(tmp_path / "copy.zip") as archive:
        assert b"quokka" not in archive.read("store.sqlite")
