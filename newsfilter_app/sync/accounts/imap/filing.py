"""Moves mail that the filter is sure is unwanted to a folder, and back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import compress
from typing import TYPE_CHECKING

from newsfilter_app.errors import NewsfilterError, SourceError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.locks import one_mail_sync_at_a_time
from newsfilter_app.profile.settings import Settings
from newsfilter_app.records.items import Item
from newsfilter_app.records.mail import INBOX, MailAccount, Purpose
from newsfilter_app.records.ratings import Rating, Verdict
from newsfilter_app.sources.mail.folders import Folder, Role, same_name
from newsfilter_app.store import items, listing, ratings
from newsfilter_app.store.database import Database, open_store, transaction
from newsfilter_app.store.mail import accounts, moves, runs
from newsfilter_app.sync.accounts.imap.run import sync_account
from newsfilter_app.sync.tally import Failure, Tally

if TYPE_CHECKING:
    from newsfilter_app.ranking.results import Ranking

DEFAULT_FOLDER = "Filtered"


@dataclass(frozen=True)
class FilingResult:
    moved: tuple[int, ...] = ()  # item ids
    failed: tuple[Failure, ...] = ()


def sure_unwanted(
    db: Database, ranking: "Ranking", account_id: int, *, again: bool = True
) -> list[int]:
    """The items that filing would move, the nearest to wanted first."""
    allowed = runs.fileable_item_ids(db, account_id, again=again)
    ids = sorted(allowed - listing.always_shown_ids(db, datetime.now(UTC)))
    scores = dict(zip(ids, ranking.scores_of(ids).tolist(), strict=True))
    unwanted = compress(ids, ranking.surely_unwanted(ids))
    return sorted(unwanted, key=scores.__getitem__, reverse=True)


def preview(profile: Profile, settings: Settings, account_id: int) -> list[Item]:
    with open_store(profile.store_path) as db:
        return items.get_many(db, sure_unwanted(db, _rank(db, settings), account_id))


def keep(profile: Profile, settings: Settings, item_ids: Iterable[int]) -> None:
    """Give thumbs up to mail in the preview, which both protects it and corrects the filter."""
    with open_store(profile.store_path) as db:
        ranking, now = _rank(db, settings), datetime.now(UTC)
        ratings.record(
            db, [Rating(id_, Verdict.UP, now, ranking.prediction(id_)) for id_ in item_ids]
        )


def set_automatic(profile: Profile, account_id: int, folder: str, automatic: bool) -> None:
    with open_store(profile.store_path) as db:
        if automatic:
            use_folder(profile, db, accounts.get(db, account_id), folder)
        accounts.set_filing(db, account_id, accounts.get(db, account_id).filing_folder, automatic)


def file_mail(
    profile: Profile, settings: Settings, folder: str, previewed: Mapping[int, Sequence[int]]
) -> FilingResult:
    """Move the items, given by account, and make `folder` those accounts' filing folder."""
    with open_store(profile.store_path) as db, one_mail_sync_at_a_time(profile):
        ready, failed = {}, []
        for account_id, item_ids in previewed.items():
            account = accounts.get(db, account_id)
            try:
                use_folder(profile, db, account, folder)
                ready[account_id] = item_ids
            except SourceError as error:
                failed.append(Failure(account.name, str(error)))
        outcome = _file(profile, settings, db, ready)
    return replace(outcome, failed=(*failed, *outcome.failed))


def file_automatically(profile: Profile, settings: Settings) -> FilingResult:
    """For after each sync. Does nothing unless an account has it turned on."""
    with open_store(profile.store_path) as db:
        chosen = [
            a for a in accounts.listed(db) if a.files_automatically and not a.password_refused
        ]
        if not chosen:
            return FilingResult()
        with one_mail_sync_at_a_time(profile):
            ranking = _rank(db, settings)
            plan = {a.id: sure_unwanted(db, ranking, a.id, again=False) for a in chosen}
            outcome = _file(profile, settings, db, plan)
    known = {Failure(account.name, account.error or "") for account in chosen}  # from that sync
    return replace(outcome, failed=tuple(one for one in outcome.failed if one not in known))


def unfile(profile: Profile, settings: Settings, run_id: int | None = None) -> FilingResult:
    """Undo a filing run: by default, the latest that has not been undone."""
    with open_store(profile.store_path) as db, one_mail_sync_at_a_time(profile):
        standing = [run.id for run in runs.filing_log(db) if not run.undone]
        if run_id is None and not standing:
            return FilingResult()
        if run_id is not None and run_id not in standing:
            raise NewsfilterError(f"There is no filing run {run_id} to undo.")
        undo_id = runs.queue_undo(db, run_id or standing[0], datetime.now(UTC))
        return _carry_out(profile, settings, db, undo_id)


def objection_to(account: MailAccount, folder: Folder) -> str:
    """Why mail cannot be filed there, or ""."""
    if any(same_name(folder.name, name) for name in (*account.folders, INBOX)):
        return "it is read from there"
    if folder.role is Role.TRASH:
        return "servers empty the trash"
    is_sent = folder.role is Role.SENT or same_name(folder.name, account.sent_folder)
    if is_sent or folder.is_view or folder.role is Role.DRAFTS:
        return "it has a use of its own"
    return ""


def check_folder(account: MailAccount, folder: Folder) -> None:
    if not folder.name.strip() or not folder.name.isprintable():
        raise NewsfilterError("Name a folder to file mail in.")
    if objection := objection_to(account, folder):
        raise NewsfilterError(f"Mail cannot be filed in {folder.name}, because {objection}.")


def use_folder(profile: Profile, db: Database, account: MailAccount, name: str) -> None:
    """Make it the account's filing folder, creating it on the server if need be."""
    from newsfilter_app.sources.mail.credentials import sign_in  # imports the IMAP client
    from newsfilter_app.sources.secrets import Secrets

    check_folder(account, Folder(name.strip()))
    with sign_in(account.login, Secrets(profile.name)) as mailbox:
        folder = mailbox.ensure_folder(name.strip())
    check_folder(account, folder)
    accounts.set_filing(db, account.id, folder.name, account.files_automatically)


def _file(
    profile: Profile, settings: Settings, db: Database, plan: Mapping[int, Sequence[int]]
) -> FilingResult:
    if not any(plan.values()):
        return FilingResult()
    with transaction(db):
        run_id = runs.start(db, Purpose.FILE, datetime.now(UTC))
        for account_id, item_ids in plan.items():
            runs.queue(db, run_id, item_ids, accounts.get(db, account_id).filing_folder)
    return _carry_out(profile, settings, db, run_id)


def _carry_out(profile: Profile, settings: Settings, db: Database, run_id: int) -> FilingResult:
    tally = Tally()
    for account in accounts.listed(db):
        if any(move.run_id == run_id for move in moves.owed(db, account.id)):
            sync_account(profile, settings, account, tally)
    return FilingResult(tuple(runs.moved_item_ids(db, run_id)), tally.progress.failed)


def _rank(db: Database, settings: Settings) -> "Ranking":
    from newsfilter_app.ranking.ranker import Ranker  # slow to import, and seldom needed

    return Ranker(db).rank(settings, datetime.now(UTC))
