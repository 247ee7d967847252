"""Gives the messages of a thread one `thread_id`, in whatever order they arrive."""

from newsfilter_app.records.mail import Mail
from newsfilter_app.store.database import AMONG_IDS, Database, as_json, transaction


def join(db: Database, item_id: int, mail: Mail) -> None:
    with transaction(db):
        if len(threads := {item_id} | _related_threads(db, mail)) > 1:
            db.conn.executemany(
                "UPDATE items SET thread_id = ? WHERE group_id = -?",
                [(min(threads), thread_id) for thread_id in sorted(threads)[1:]],
            )
            db.execute(
                f"UPDATE items SET thread_id = ? WHERE thread_id IS NULL AND id {AMONG_IDS}",
                [min(threads), as_json(threads)],
            )
        named = [(reference, False) for reference in mail.references] + [(mail.message_id, True)]
        db.conn.executemany(
            "INSERT INTO mail_references VALUES (?, ?, ?)",
            [(message_id, is_own, item_id) for message_id, is_own in named if message_id],
        )


def _related_threads(db: Database, mail: Mail) -> set[int]:
    """A message that is in no thread yet stands for one by its own id."""
    # Sharing a Message-ID makes no thread: some senders give all their mail the same one.
    links = [(reference, is_own) for reference in mail.references for is_own in (False, True)]
    links.append((mail.message_id, False))
    rows = [
        db.execute(
            """SELECT ifnull(thread_id, id) FROM mail_references JOIN items ON id = item_id
            WHERE message_id = ? AND is_own = ? LIMIT 1""",
            link,
        ).fetchone()
        for link in links
    ]
    twin = db.execute(
        """SELECT ifnull(thread_id, items.id) FROM mails JOIN items ON items.id = item_id
        WHERE fingerprint = ? LIMIT 1""",
        [mail.fingerprint],
    ).fetchone()
    return {row[0] for row in [*rows, twin] if row}
