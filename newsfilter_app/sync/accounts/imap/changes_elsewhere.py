"""Applies the moves, deletions and flags of other mail programs."""

from datetime import UTC, datetime

from newsfilter_app.profile.settings import Settings
from newsfilter_app.ranking.ranker import Encodes, Ranker
from newsfilter_app.records.mail import Location, MailAccount
from newsfilter_app.records.ratings import RatingContext, Verdict
from newsfilter_app.store import items, ratings
from newsfilter_app.store.database import Database, transaction
from newsfilter_app.store.mail import flags, locations
from newsfilter_app.store.mail.locations import Relocation
from newsfilter_app.sync.accounts.imap.mirror import Survey


def take_changes(db: Database, settings: Settings, account: MailAccount, survey: Survey) -> None:
    sure, doubtful = list[Relocation](), list[Relocation]()
    for change in locations.relocations(db, account.id):
        if change.after is Location.READ or survey.saw_every_message:
            sure.append(change)
        elif survey.saw_every_folder:  # else it may be in the folder that could not be read
            # It may be the very message that the server would not hand over this time.
            (sure if change.in_doubt else doubtful).append(change)
    verdicts = {
        change.item_id: verdict
        for change in sure
        if change.item_id and (verdict := _verdict_of(db, change, survey))
    }
    now = datetime.now(UTC)
    given = (
        Ranker(db, encodes=Encodes.NEVER)
        .rank(settings, now)
        .ratings(verdicts, now, RatingContext.MOVED)
        if verdicts
        else []
    )
    if sure or doubtful:
        with transaction(db):
            ratings.record(db, given)
            for change in sure:
                locations.accept(db, change)
            for change in doubtful:
                locations.doubt(db, change)
    if account.filing_folder and survey.saw_every_message:
        locations.note_those_in_both(db, account.id)
    flags.take_from_server(db, account.id)


def _verdict_of(db: Database, change: Relocation, survey: Survey) -> Verdict | None:
    """A rescue from the filing folder is thumbs up. A move into it may be thumbs down."""
    if (change.before, change.after) == (Location.FILED, Location.READ):
        return Verdict.UP
    if (change.before, change.after) != (Location.READ, Location.FILED) or not change.item_id:
        return None
    # One that had been away may have been there before the folder was chosen for filing.
    if survey.files_in_archive or change.was_in_both or change.was_gone:
        return None
    item = items.get(db, change.item_id)
    return None if item.rating is Verdict.UP or item.group_starred else Verdict.DOWN
