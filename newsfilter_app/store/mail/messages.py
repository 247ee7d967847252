"""Stores downloaded messages: one item for each, however many folders hold it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

from newsfilter_app.records.mail import Download, Flags, Identity, Location, Mail, MailAccount
from newsfilter_app.records.sources import SourceKind
from newsfilter_app.store import items, sources
from newsfilter_app.store.database import Database, to_seconds, transaction
from newsfilter_app.store.mail import accounts, attachments, folders, people, threads
from newsfilter_app.store.mail.folders import KnownFolder


@dataclass(frozen=True, slots=True)
class FolderCopy:
    folder: str
    uid_validity: int
    uid: int


@dataclass(frozen=True, slots=True)
class StoredMail:
    id: int
    account_id: int
    identity: Identity
    reply_to: str
    unsubscribe: str
    location: Location
    gone: bool
    copies: tuple[FolderCopy, ...]


def add(
    db: Database,
    account: MailAccount,
    folder: KnownFolder,
    downloads: Iterable[Download],
    flags: Flags,
    now: datetime,
) -> int:
    """Store the messages together with their UIDs. Returns how many new items they made."""
    new_items = 0
    with transaction(db):
        accounts.get(db, account.id)  # it may have been removed during the download
        for download in downloads:
            if _is_stored(db, folder, download.uid):
                continue
            mail_id, item_id = _same_mail(db, account, folder, download.mail) or (
                _add_mail(db, account, folder.location, download, now),
                None,
            )
            folders.add_copy(db, folder.id, download.uid, mail_id, flags)
            # Mail first seen in the filing folder is only remembered, in case it is moved out.
            if item_id is None and folder.location is not Location.FILED:
                _add_item(db, account, mail_id, download, flags, now)
                new_items += 1
    return new_items


def of_item(db: Database, item_id: int) -> StoredMail | None:
    row = db.execute("SELECT * FROM mails WHERE item_id = ?", [item_id]).fetchone()
    if row is None:
        return None
    copies = db.execute(
        """SELECT name, uid_validity, uid FROM mail_copies JOIN mail_folders ON id = folder_id
        WHERE mail_id = ?""",
        [row["id"]],
    )
    return StoredMail(
        id=row["id"],
        account_id=row["account_id"],
        identity=folders.identity(row),
        reply_to=row["reply_to"],
        unsubscribe=row["unsubscribe"],
        location=Location(row["location"]),
        gone=bool(row["gone"]),
        copies=tuple(FolderCopy(*copy) for copy in copies),
    )


def _is_stored(db: Database, folder: KnownFolder, uid: int) -> bool:
    query = "SELECT 1 FROM mail_copies WHERE folder_id = ? AND uid = ?"
    return db.execute(query, [folder.id, uid]).fetchone() is not None


def _same_mail(
    db: Database, account: MailAccount, folder: KnownFolder, mail: Mail
) -> tuple[int, int | None] | None:
    """A message that has moved or been copied here. Two alike in one folder are two messages."""
    row = db.execute(
        """WITH sent AS (SELECT * FROM mail_moves WHERE state = 'sent')
        SELECT id, item_id,
            NOT EXISTS (SELECT 1 FROM mail_copies WHERE mail_id = id) AS is_missing,
            id IN (SELECT mail_id FROM sent WHERE origin = :name) AS went,
            id IN (SELECT mail_id FROM sent WHERE destination = :name) AS comes
        FROM mails
        WHERE fingerprint = :fingerprint AND account_id = :account
            AND NOT EXISTS (SELECT 1 FROM mail_copies WHERE mail_id = id AND folder_id = :id)
        -- Of several alike, take the one most expected here. One that we may have moved away comes
        -- last, or finishing its move would expunge its twin.
        ORDER BY went, (is_missing AND location = :location AND NOT gone) DESC, comes DESC,
            item_id IS NULL, is_missing DESC, location = 'archived', id""",
        {"fingerprint": mail.fingerprint, "account": account.id, **asdict(folder)},
    ).fetchone()
    return None if row is None else (row["id"], row["item_id"])


def _add_mail(
    db: Database, account: MailAccount, location: Location, download: Download, now: datetime
) -> int:
    mail, received = download.mail, to_seconds(download.received or now)
    mail_id = db.execute(
        """INSERT INTO mails (account_id, fingerprint, message_id, received, location)
        VALUES (?, ?, ?, ?, ?)""",
        [account.id, mail.fingerprint, mail.message_id, received, location],
    ).lastrowid
    assert mail_id is not None
    return mail_id


def _add_item(
    db: Database,
    account: MailAccount,
    mail_id: int,
    download: Download,
    flags: Flags,
    now: datetime,
) -> None:
    mail, entry = download.mail, download.mail.entry
    if download.received and not (entry.published and entry.published <= now):
        entry = replace(entry, published=download.received.astimezone(UTC))
    item_id = items.add(db, _source_id(db, account, mail), entry, now)
    seen, flagged = download.uid in flags.seen, download.uid in flags.flagged
    db.execute(
        "UPDATE items SET read = ?, starred = ?, personal = ? WHERE id = ?",
        [seen, flagged, people.is_correspondent(db, entry.sender), item_id],
    )
    unsubscribe = mail.mailing_list.unsubscribe if mail.mailing_list else ""
    db.execute(
        """UPDATE mails SET item_id = ?, reply_to = ?, unsubscribe = ?, seen = ?, flagged = ?
        WHERE id = ?""",
        [item_id, mail.reply_to, unsubscribe, seen, flagged, mail_id],
    )
    attachments.add(db, item_id, mail.attachments)
    threads.join(db, item_id, mail)


def _source_id(db: Database, account: MailAccount, mail: Mail) -> int:
    address, title = f"mail:{account.id}", account.name
    if mail.mailing_list:
        address, title = f"{address}/{mail.mailing_list.key}", mail.mailing_list.title
    if known := sources.find(db, SourceKind.MAIL, address):
        return known.id
    source_id = sources.add(db, SourceKind.MAIL, address, title)
    db.execute("INSERT OR IGNORE INTO mail_sources VALUES (?, ?)", [source_id, account.id])
    return source_id
