"""Gives the messages of a thread one story, in whatever order they arrive."""

from newsfilter_app.records.mail import Mail
from newsfilter_app.store.database import Database, transaction


def join(db: Database, item_id: int, mail: Mail) -> None:
    with transaction(db):
        stories = {item_id} | _related_stories(db, mail)
        db.conn.executemany(
            "UPDATE items SET story_id = ? WHERE story_id = ?",
            [(min(stories), story_id) for story_id in sorted(stories)[1:]],
        )
        named = [(reference, False) for reference in mail.references] + [(mail.message_id, True)]
        db.conn.executemany(
            "INSERT INTO mail_references VALUES (?, ?, ?)",
            [(message_id, is_own, item_id) for message_id, is_own in named if message_id],
        )


def _related_stories(db: Database, mail: Mail) -> set[int]:
    # Sharing a Message-ID makes no thread: some senders give all their mail the same one.
    links = [(reference, is_own) for reference in mail.references for is_own in (False, True)]
    links.append((mail.message_id, False))
    rows = [
        db.execute(
            """SELECT story_id FROM mail_references JOIN items ON id = item_id
            WHERE message_id = ? AND is_own = ? LIMIT 1""",
            link,
        ).fetchone()
        for link in links
    ]
    twin = db.execute(
        "SELECT story_id FROM mails JOIN items ON items.id = item_id WHERE fingerprint = ? LIMIT 1",
        [mail.fingerprint],
    ).fetchone()
    return {row["story_id"] for row in [*rows, twin] if row}
