"""Syncs mail accounts side by side, so that one stalled server delays no other."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import UTC, datetime, timedelta

from newsfilter_app.errors import describe
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.locks import one_mail_sync_at_a_time
from newsfilter_app.profile.settings import Settings
from newsfilter_app.records.mail import MailAccount
from newsfilter_app.sources.mail.errors import LoginRefusedError
from newsfilter_app.store.database import open_store
from newsfilter_app.store.mail import accounts
from newsfilter_app.sync.tally import Tally

_LOOK_SECONDS = 0.5

log = logging.getLogger(__name__)


def sync_mail(profile: Profile, settings: Settings, tally: Tally, *, due_only: bool) -> None:
    """A refused password is tried again only on request."""
    with open_store(profile.store_path) as db, one_mail_sync_at_a_time(profile):
        listed = accounts.listed(db)
        with ThreadPoolExecutor(len(listed) or 1) as pool:

            def start(chosen: list[MailAccount]) -> dict[int, Future[None]]:
                if chosen:
                    tally.expect(len(chosen))
                return {
                    a.id: pool.submit(sync_account, profile, settings, a, tally) for a in chosen
                }

            latest = start([account for account in listed if not due_only or is_due(account)])
            first = list(latest.values())
            while wait(first, _LOOK_SECONDS).not_done:  # news for others need not wait for these
                busy = {account_id for account_id, job in latest.items() if not job.done()}
                due = filter(is_due, accounts.listed(db))
                latest |= start([a for a in due if a.id not in busy and not a.error])
        for job in (*first, *latest.values()):
            job.result()


def is_due(account: MailAccount) -> bool:
    return not account.password_refused and account.due_at <= datetime.now(UTC).timestamp()


def sync_account(profile: Profile, settings: Settings, account: MailAccount, tally: Tally) -> None:
    from newsfilter_app.sync.accounts.imap.account import visit  # imports the IMAP client

    with open_store(profile.store_path) as db:
        # Set first, so that news which comes during the sync can make the account due again.
        next_time = datetime.now(UTC) + timedelta(minutes=settings.refresh_minutes)
        accounts.set_due(db, account.id, next_time)
        refused = False
        try:
            problem = " ".join(visit(profile, settings, db, account, tally)) or None
        except Exception as error:  # noqa: BLE001 - one account's failure must stop no other
            problem, refused = describe(error), isinstance(error, LoginRefusedError)
        if problem:
            log.warning("%s: %s", account.name, problem)
            tally.failed(account.name, problem)
        accounts.record_outcome(db, account.id, problem, datetime.now(UTC), refused=refused)
    tally.finished_source()
