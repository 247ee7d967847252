"""What an account must be able to do, whatever its kind."""

import threading
from dataclasses import dataclass
from typing import Protocol

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import Settings
from newsfilter_app.records.sources import Credentials, Source
from newsfilter_app.records.sync import SyncRequest
from newsfilter_app.store.database import Database
from newsfilter_app.sync.ingest import Ingest
from newsfilter_app.sync.tally import Tally


@dataclass(frozen=True)
class SyncRun:
    """One sync of one account."""

    request: SyncRequest
    settings: Settings
    ingest: Ingest
    tally: Tally


class Account(Protocol):
    """Each method raises `SourceError` if the account as a whole cannot be reached.

    A class that inherits from this needs only the methods for what its kind can do.
    """

    def __init__(self, profile: Profile, db: Database, key: str) -> None: ...

    def pull(self, run: SyncRun) -> list[str]:
        """Hand what is new to `run.ingest`. Returns the problems that did not stop it."""
        return []

    def push(self, run: SyncRun) -> list[str]:
        """Send what waits in the outbox. Returns the problems that did not stop it."""
        return []

    def subscribe(self, address: str, folder: str, credentials: Credentials) -> Source:
        """Follow the feed at an address. Its items come with the next pull."""
        raise NewsfilterError("This account holds no feeds.")

    def unsubscribe(self, source_id: int) -> None:
        """Stop following a feed. What the user rated or starred stays."""
        raise NewsfilterError("This account holds no feeds.")

    def remove(self) -> None:
        """Forget the account and its items. Nothing changes on its server."""
        raise NewsfilterError("This account cannot be removed.")

    def listen(self, ended: threading.Event) -> None:
        """If its server can announce news, make the account due each time, until `ended`."""

    def close(self) -> None:
        """Drop any connection."""
