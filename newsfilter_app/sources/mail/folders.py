"""An account's folders, and what each is for."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from newsfilter_app.records.mail import INBOX


class Role(StrEnum):
    """The special uses of RFC 6154 and RFC 8457, in the order of a folder list."""

    INBOX = "inbox"
    NONE = ""
    ARCHIVE = "archive"
    ALL = "all"
    FLAGGED = "flagged"
    IMPORTANT = "important"
    SENT = "sent"
    DRAFTS = "drafts"
    JUNK = "junk"
    TRASH = "trash"


# For servers that mark no special use. Mail programs name these folders in the user's language.
_USUAL_NAMES = {
    Role.SENT: (
        "sent, sent items, sent mail, sent messages, sent-mail, gesendet, gesendete elemente, "
        "gesendete objekte, envoyés, éléments envoyés, messages envoyés, enviados, enviadas, "
        "elementos enviados, itens enviados, posta inviata, inviata, verzonden, verzonden items, "
        "skickat, sendt, wysłane, отправленные, 送信済み, 送信済みアイテム, 已发送"
    ),
    Role.ARCHIVE: "archive, archives, archiv",
    Role.DRAFTS: "drafts",
    Role.JUNK: "junk, spam, junk e-mail, junk email",
    Role.TRASH: "trash, deleted items, deleted messages",
}
_ARCHIVE_NAME = re.compile(r"ar[ck]h?i[vew]|arquiv|архив|アーカイブ|归档", re.I)
_ROLE_OF_NAME = {name: role for role, names in _USUAL_NAMES.items() for name in names.split(", ")}


@dataclass(frozen=True, slots=True)
class Folder:
    name: str
    role: Role = Role.NONE

    @property
    def is_archive(self) -> bool:
        """Also one below the archive, as for a year, or one that is only named so."""
        return self.role is Role.ARCHIVE or bool(_ARCHIVE_NAME.search(self.name))

    @property
    def is_view(self) -> bool:
        """Whether it only shows mail that lives in other folders."""
        return self.role in (Role.ALL, Role.FLAGGED, Role.IMPORTANT)


def from_listing(listing: Iterable[tuple[tuple[bytes, ...], bytes | None, str]]) -> list[Folder]:
    """The folders of a LIST reply that can hold mail, the inbox first."""
    folders = []
    for attributes, separator, name in listing:
        marks = {mark.decode("ascii", "ignore").lstrip("\\").lower() for mark in attributes}
        if marks & {"noselect", "nonexistent"}:
            continue
        last_name = name.rpartition((separator or b"/").decode())[2].casefold()
        usual = _ROLE_OF_NAME.get(last_name, Role.NONE)
        role = next((role for role in Role if role in marks), usual)
        folders.append(Folder(INBOX, Role.INBOX) if name.upper() == INBOX else Folder(name, role))
    return sorted(folders, key=lambda f: (list(Role).index(f.role), f.name.casefold()))


def find(folders: Iterable[Folder], typed: str) -> Folder | None:
    """The folder of that name or, failing that, the only one that differs in letter case."""
    alike = [folder for folder in folders if same_name(folder.name, typed)]
    exact = [folder for folder in alike if folder.name == typed]
    return (exact or alike)[0] if exact or len(alike) == 1 else None


def same_name(one: str, other: str) -> bool:
    return len({unicodedata.normalize("NFC", name).casefold() for name in (one, other)}) == 1
