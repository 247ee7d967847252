"""Notices when a sync is worthwhile: news on a server, or changes here that wait to be sent."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from newsfilter_app.errors import NewsfilterError, describe
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.mail import MailAccount
from newsfilter_app.store.database import Database, change_counter, open_store
from newsfilter_app.store.mail import accounts, flags, moves
from newsfilter_app.sync.accounts.imap.run import is_due

LOOK_SECONDS = 1.0

log = logging.getLogger(__name__)


def watch_mail(profile: Profile, notify: Callable[[], object], stop: threading.Event) -> None:
    """Until `stop` is set, call `notify` whenever an account becomes due for a sync."""
    watch = _Watch(profile, notify)
    try:
        while not stop.is_set():
            try:
                with open_store(profile.store_path) as db:
                    watch.run(db, stop)
            except NewsfilterError as error:  # the store; a sync will tell the user
                log.warning("Cannot watch mail: %s", describe(error))
                stop.wait(60 * LOOK_SECONDS)
    finally:
        watch.listen_to([])


class _Watch:
    def __init__(self, profile: Profile, notify: Callable[[], object]) -> None:
        self._profile, self._notify = profile, notify
        self._listeners: dict[MailAccount, threading.Event] = {}  # and what ends each
        self._owed: dict[int, set[object]] = {}
        self._announced: set[tuple[int, int]] = set()

    def run(self, db: Database, stop: threading.Event) -> None:
        version, listed = None, []
        while not stop.is_set():
            if version != (version := change_counter(db)):
                for account in accounts.listed(db):
                    self._notice_changes_to_send(db, account)
                listed = accounts.listed(db)
                self._announced.clear()  # it may have synced and become due again, in one second
                self.listen_to([account for account in listed if not account.password_refused])
            due = {(account.id, account.due_at) for account in listed if is_due(account)}
            if due - self._announced:
                self._notify()
            self._announced = due
            stop.wait(LOOK_SECONDS)

    def listen_to(self, listed: list[MailAccount]) -> None:
        wanted = {replace(account, error=None, due_at=0) for account in listed}
        for account in self._listeners.keys() - wanted:
            self._listeners.pop(account).set()
        for account in wanted - self._listeners.keys():
            from newsfilter_app.sync.accounts.imap.listen import listen  # imports the IMAP client

            ended = self._listeners[account] = threading.Event()
            arguments = (self._profile, account, ended)
            threading.Thread(target=listen, args=arguments, daemon=True).start()

    def _notice_changes_to_send(self, db: Database, account: MailAccount) -> None:
        owed: set[object] = {move.id for move in moves.owed(db, account.id)}
        if account.write_back:
            owed.update(flags.unsent(db, account.id))
        if owed - self._owed.get(account.id, set()):
            accounts.set_due(db, account.id, datetime.now(UTC))
        self._owed[account.id] = owed
