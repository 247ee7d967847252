"""Archiving and its undo. Both only queue a move, so they are instant and work offline."""

from datetime import UTC, datetime

from newsfilter_app.actions.step import Step
from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.mail import Purpose
from newsfilter_app.store import items
from newsfilter_app.store.database import Database, transaction
from newsfilter_app.store.mail import mail_accounts, messages, runs


def archive(db: Database, item_id: int) -> Step:
    """Mark a mail and the rest of its thread read, and queue their move."""
    with transaction(db):
        item_ids = items.with_their_groups(db, [item_id])
        mails = {id_: mail for id_ in item_ids if (mail := messages.of_item(db, id_))}
        if not mails:
            raise NewsfilterError("Only mail can be archived.")
        for account_id in {mail.account_id for mail in mails.values()}:
            if not (account := mail_accounts.get(db, account_id)).write_back:
                raise NewsfilterError(
                    f"Archiving changes the mailbox, so it needs write-back turned on for "
                    f"{account.name}, in that account's settings."
                )
        run_id = runs.start(db, Purpose.ARCHIVE, datetime.now(UTC))
        if not runs.queue(db, run_id, mails, destination=""):
            raise NewsfilterError("That mail has already been archived or moved.")
        items.set_read(db, mails, True)
    return Step("Archived", lambda db: _unarchive(db, run_id), item_id)


def _unarchive(db: Database, run_id: int) -> None:
    with transaction(db):
        runs.queue_undo(db, run_id, datetime.now(UTC))
        runs.restore_unread(db, run_id)
