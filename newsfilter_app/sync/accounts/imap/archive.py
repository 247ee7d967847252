"""Archiving and its undo. Both only queue a move, so they are instant and work offline."""

from collections.abc import Iterable
from datetime import UTC, datetime

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.mail import Purpose
from newsfilter_app.store import items
from newsfilter_app.store.database import Database, transaction
from newsfilter_app.store.mail import accounts, messages, runs


def archive(db: Database, item_ids: Iterable[int]) -> int:
    """Mark the mail read and queue its move. Returns what `unarchive` needs."""
    with transaction(db):
        mails = {item_id: mail for item_id in item_ids if (mail := messages.of_item(db, item_id))}
        if not mails:
            raise NewsfilterError("Only mail can be archived.")
        for account_id in {mail.account_id for mail in mails.values()}:
            if not (account := accounts.get(db, account_id)).write_back:
                raise NewsfilterError(
                    f"Archiving changes the mailbox, so it needs write-back turned on for "
                    f"{account.name}, in that account's settings."
                )
        run_id = runs.start(db, Purpose.ARCHIVE, datetime.now(UTC))
        if not runs.queue(db, run_id, mails, destination=""):
            raise NewsfilterError("That mail has already been archived or moved.")
        items.set_read(db, mails, True)
    return run_id


def unarchive(db: Database, run_id: int) -> None:
    with transaction(db):
        runs.queue_undo(db, run_id, datetime.now(UTC))
        runs.restore_unread(db, run_id)
