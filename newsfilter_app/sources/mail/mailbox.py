"""The IMAP commands that we use. Messages are named by UID, in the folder last opened."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from imapclient import DELETED, FLAGGED, SEEN

from newsfilter_app.errors import SourceError
from newsfilter_app.records.mail import Flags, Identity, Login
from newsfilter_app.sources.mail import folders
from newsfilter_app.sources.mail.connection import Connection
from newsfilter_app.sources.mail.errors import CommandRefusedError
from newsfilter_app.sources.mail.folders import Folder

UIDS_PER_COMMAND = 500  # keeps a command within the 8,000 bytes that servers must accept


@dataclass(frozen=True, slots=True)
class FolderState:
    name: str
    uid_validity: int
    next_uid: int
    size: int
    last_change: int  # 0 if the server does not count changes


class Mailbox:
    def __init__(self, login: Login, secret: str) -> None:
        self._connection = Connection(login, secret)
        self._talking = self._connection.talking
        self.opened = FolderState("", 0, 0, 0, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._connection.close()

    def reconnect(self) -> None:
        """Carry on in the same folder, for reading."""
        before = self.opened
        self._connection.reconnect()
        if self.open(before.name).uid_validity != before.uid_validity:
            raise SourceError(f"The server renumbered {before.name} during the sync.")

    def can(self, capability: str) -> bool:
        with self._talking() as client:
            return bool(client.has_capability(capability))

    def folders(self) -> list[Folder]:
        with self._talking() as client:
            return folders.from_listing(client.list_folders())

    def ensure_folder(self, name: str) -> Folder:
        """The folder of that name, made if need be where the server keeps the user's own."""
        existing = self.folders()
        with self._talking() as client:
            spaces = client.namespace().personal if client.has_capability("NAMESPACE") else None
            prefix = spaces[0][0] if spaces else ""
            full_name = prefix + name.removeprefix(prefix)
            if found := folders.find(existing, name) or folders.find(existing, full_name):
                return found
            client.create_folder(full_name)
            client.subscribe_folder(full_name)  # or some mail programs would not show it
        return Folder(full_name)

    def open(self, name: str, *, writable: bool = False) -> FolderState:
        with self._talking() as client:
            try:
                reply = client.select_folder(name, readonly=not writable)
            except client.ReadOnlyError:
                client.select_folder(name, readonly=True)  # or imaplib would refuse to go on
                raise CommandRefusedError(f"The server keeps {name} read-only.") from None
            size, next_uid = reply.get(b"EXISTS", 0), reply.get(b"UIDNEXT")
            if next_uid is None:
                next_uid = max(client.search("UID *") if size else [], default=0) + 1
            validity, last_change = reply.get(b"UIDVALIDITY", 0), reply.get(b"HIGHESTMODSEQ", 0)
        self.opened = FolderState(name, validity, next_uid, size, last_change)
        return self.opened

    def uids_from(self, lowest: int) -> set[int]:
        # "n:*" includes the last message even if its UID is below n.
        return {uid for uid in self._search(f"UID {lowest}:* UNDELETED") if uid >= lowest}

    def uids_since(self, moment: datetime | None) -> set[int]:
        return self._search(["UNDELETED", "SINCE", moment.date()] if moment else "UNDELETED")

    def uids_like(self, wanted: Identity) -> set[int]:
        """By Message-ID or, for want of one, by the day of arrival in any time zone."""
        message_id, day = wanted.message_id, wanted.received.date()
        if not (message_id and message_id.isascii() and message_id.isprintable()):
            since, before = day - timedelta(1), day + timedelta(2)
            return self._search(["UNDELETED", "SINCE", since, "BEFORE", before])
        quoted = message_id.replace("\\", "\\\\").replace('"', '\\"')
        return self._search(f'UNDELETED HEADER Message-ID "{quoted}"')

    def flags_from(self, lowest: int) -> Flags:
        """By search, which is quick and which an unrequested FETCH cannot confuse."""
        seen, flagged = (self._search(f"UID {lowest}:* {key}") for key in ("SEEN", "FLAGGED"))
        return Flags(frozenset(seen), frozenset(flagged))

    def fetch(
        self, uids: Sequence[int], items: Sequence[str], expected_bytes: int = 0
    ) -> dict[int, dict[bytes, Any]]:
        """A UID may be missing from the result, or be there without the items asked for."""
        with self._talking(expected_bytes) as client:
            return dict(client.fetch(uids, items))

    def set_seen(self, uids: Sequence[int], seen: bool) -> None:
        self._store(uids, SEEN, seen)

    def set_flagged(self, uids: Sequence[int], flagged: bool) -> None:
        self._store(uids, FLAGGED, flagged)

    def move(self, uids: Sequence[int], destination: str) -> None:
        has_move = self.can("MOVE")
        with self._talking() as client:
            (client.move if has_move else client.copy)(uids, destination)
        if not has_move:
            self.drop_originals(uids)

    def drop_originals(self, uids: Sequence[int]) -> None:
        """Ends a move whose copies exist. A plain EXPUNGE would take other messages with it."""
        self._store(uids, DELETED, True)
        if uids and self.can("UIDPLUS"):
            with self._talking() as client:
                client.uid_expunge(uids)

    def idle(self, is_over: Callable[[], bool]) -> bool:
        """Wait until the open folder changes or `is_over` says so. Returns whether it changed."""
        with self._talking() as client:
            client.idle()
            news: list[tuple[Any, ...]] = []
            while not news and not is_over():
                started = time.monotonic()
                news = client.idle_check(timeout=1)
                if not news and time.monotonic() - started < 0.5:
                    break  # a dead socket answers at once; ending the wait then raises
            news += client.idle_done()[1]
        return any(isinstance(line[0], int) for line in news)

    def _search(self, criteria: str | list[object]) -> set[int]:
        if not self.opened.size:  # some servers refuse "*" in an empty folder
            return set()
        with self._talking() as client:
            return set(client.search(criteria))

    def _store(self, uids: Sequence[int], flag: bytes, present: bool) -> None:
        for batch in in_batches(uids):
            with self._talking() as client:
                (client.add_flags if present else client.remove_flags)(batch, [flag], silent=True)


def in_batches(uids: Sequence[int]) -> Iterator[Sequence[int]]:
    for start in range(0, len(uids), UIDS_PER_COMMAND):
        yield uids[start : start + UIDS_PER_COMMAND]


def section_in(reply: dict[bytes, Any], section: str) -> bytes | None:
    """One BODY[section] of a fetch, whole or partial. None if the server sent none."""
    name = f"BODY[{section}]".encode()
    value = reply.get(name, reply.get(name + b"<0>"))
    return str(value).encode() if isinstance(value, int) else value
