"""One sync of one account: learn what changed on the server, then send what we owe it."""

from datetime import UTC, datetime

from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import Settings
from newsfilter_app.records.mail import Location, MailAccount
from newsfilter_app.records.ratings import Rating, RatingContext, Verdict
from newsfilter_app.sources.mail.credentials import sign_in
from newsfilter_app.sources.secrets import Secrets
from newsfilter_app.store import ratings
from newsfilter_app.store.database import Database, transaction
from newsfilter_app.store.mail import flags, locations, moves
from newsfilter_app.store.mail.locations import Relocation
from newsfilter_app.sync.accounts.imap.mirror import Mirror
from newsfilter_app.sync.accounts.imap.write_back import Mover, send_flags
from newsfilter_app.sync.tally import Tally

_VERDICT_OF_MOVE = {
    (Location.READ, Location.FILED): Verdict.DOWN,
    (Location.FILED, Location.READ): Verdict.UP,
}


def visit(
    profile: Profile, settings: Settings, db: Database, account: MailAccount, tally: Tally
) -> list[str]:
    """Returns the problems that did not end the visit."""
    with sign_in(account.login, Secrets(profile.name)) as mailbox:
        mirror = Mirror(db, mailbox, account, tally)

        def catch_up() -> None:
            saw_everything = mirror.refresh()
            _settle(db, settings, account, saw_everything)

        catch_up()
        knows_people = mirror.read_sent_mail()
        problems = send_flags(db, mailbox, account)
        mover = Mover(db, mailbox, account, may_file=knows_people)
        for run_id in sorted({move.run_id for move in moves.owed(db, account.id)}):
            mover.carry_out(run_id)
            catch_up()
            problems += send_flags(db, mailbox, account)  # to mail that has come back
    return list(dict.fromkeys([*mirror.problems, *problems, *mover.problems]))


def _settle(db: Database, settings: Settings, account: MailAccount, saw_everything: bool) -> None:
    """Apply the moves, deletions and flags of other mail programs."""
    sure, doubtful = list[Relocation](), list[Relocation]()
    for relocation in locations.relocations(db, account.id):
        # The message may be the very one that the server would not hand over this time.
        is_sure = saw_everything or relocation.in_doubt or relocation.after is Location.READ
        (sure if is_sure else doubtful).append(relocation)
    given = _ratings_in(db, settings, sure)
    if sure or doubtful:
        with transaction(db):
            ratings.record(db, given)
            for relocation in sure:
                locations.accept(db, relocation)
            for relocation in doubtful:
                locations.doubt(db, relocation)
    flags.take_from_server(db, account.id)


def _ratings_in(db: Database, settings: Settings, relocations: list[Relocation]) -> list[Rating]:
    verdicts = {
        relocation.item_id: verdict
        for relocation in relocations
        if relocation.item_id and relocation.after
        if (verdict := _VERDICT_OF_MOVE.get((relocation.before, relocation.after)))
        # One that had been away may have been there before the folder was chosen for filing.
        if not (relocation.was_gone and verdict is Verdict.DOWN)
    }
    if not verdicts:
        return []
    from newsfilter_app.ranking.ranker import Ranker  # slow to import, and seldom needed

    now = datetime.now(UTC)
    ranking = Ranker(db).rank(settings, now)
    return [
        Rating(item_id, verdicts[item_id], now, ranking.prediction(item_id), RatingContext.MOVED)
        for item_id in sorted(verdicts)
    ]
