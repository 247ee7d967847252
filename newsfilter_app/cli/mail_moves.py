"""The `mail` commands that move mail, undo that, and list what was moved."""

import argparse
from dataclasses import asdict

from newsfilter_app.actions import filing, moving
from newsfilter_app.cli.asking import ask_for_unsaved_passwords
from newsfilter_app.cli.command import (
    Commands,
    add_command,
    print_message,
    print_result,
    report_failures,
    whole_number,
)
from newsfilter_app.cli.item_output import describe_items, filter_now, item_line
from newsfilter_app.cli.mail_setup import NO_ACCOUNTS, account_named
from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.mail import Purpose
from newsfilter_app.sources.mail.folders import Folder
from newsfilter_app.store import items
from newsfilter_app.store.database import open_store
from newsfilter_app.store.mail import mail_accounts, move_log, people, runs
from newsfilter_app.sync.accounts.imap.filing import check_folder, to_file

_SUBJECTS_SHOWN = 10  # of each run, unless one is named


def add_commands(group: Commands) -> None:
    parser = add_command(group, "move", _move, "move mail, with the rest of its thread")
    parser.add_argument("ids", type=whole_number, nargs="+", metavar="ID")
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--to", metavar="FOLDER")
    for place in (moving.ARCHIVE, moving.JUNK, moving.TRASH):
        summary = f"to the server's {place.name} folder"
        where.add_argument(
            f"--{place.purpose}", dest="place", action="store_const", const=place, help=summary
        )
    parser.add_argument("--create", action="store_true", help="make FOLDER if it is missing")
    parser = add_command(group, "unmove", _unmove, "undo the last move that you made")
    parser.add_argument(
        "--run", type=whole_number, metavar="N", help="another from `mail log --all`"
    )

    parser = add_command(group, "file", _file, "list the mail that filing would move, or move it")
    parser.add_argument("--to", required=True, metavar="FOLDER")
    parser.add_argument("--apply", action="store_true", help="move it; nothing moves without this")
    parser.add_argument("--account", help="a name or number from `mail list` (default: all)")

    parser = add_command(group, "unfile", _unfile, "move the mail of the last filing run back")
    parser.add_argument("--run", type=whole_number, metavar="N", help="another from `mail log`")
    parser = add_command(group, "log", _log, "list the filing runs, and what each moved")
    parser.add_argument("--all", action="store_true", help="also the moves that you made")
    parser.add_argument("--run", type=whole_number, metavar="N", help="only this one, in full")


def _move(profile: Profile, args: argparse.Namespace) -> int:
    place = args.place or moving.Destination(Purpose.MOVE, args.to, args.create)
    with open_store(profile.store_path) as db:
        run_id = moving.move(db, [items.get(db, id_).id for id_ in args.ids], place).result
    ask_for_unsaved_passwords(profile)
    return _print_moved(profile, args, filing.send_run(profile, run_id), f"to {place.name}")


def _unmove(profile: Profile, args: argparse.Namespace) -> int:
    with open_store(profile.store_path) as db:
        run_id = moving.undo_logged(db, args.run)
    ask_for_unsaved_passwords(profile)
    return _print_moved(profile, args, filing.send_run(profile, run_id), "back")


def _file(profile: Profile, args: argparse.Namespace) -> int:
    with open_store(profile.store_path) as db:
        chosen = [account_named(db, args.account)] if args.account else mail_accounts.listed(db)
        if not chosen:
            raise NewsfilterError(NO_ACCOUNTS)
        for account in chosen:
            check_folder(account, Folder(args.to))
            if not people.count(db, account.id):
                print_message(
                    f"{account.name}: no sent mail was found, so nobody is protected as someone "
                    "you write to. `mail set --sent-folder NAME` names its folder."
                )
        filtered = filter_now(profile, db)
        plan = {one.id: to_file(db, filtered, one.id) for one in chosen}
        outcome = filing.FilingResult(tuple(item_id for ids in plan.values() for item_id in ids))
        if args.apply:
            ask_for_unsaved_passwords(profile)
            outcome = filing.file_mail(profile, args.to, plan)
        listed = describe_items(db, filtered, outcome.moved)
    print_result(args, listed, map(item_line, listed))
    if args.apply:
        print_message(
            f"Moved {len(listed):,} to {args.to}." + " `mail unfile` undoes it." * bool(listed)
        )
    elif listed:
        print_message(f"Nothing was moved. With --apply, these {len(listed):,} go to {args.to}.")
    else:
        print_message("The filter is not sure of any mail to move. Ratings make it surer.")
    return report_failures(outcome.failed)


def _unfile(profile: Profile, args: argparse.Namespace) -> int:
    ask_for_unsaved_passwords(profile)
    return _print_moved(profile, args, filing.unfile(profile, args.run), "back")


def _log(profile: Profile, args: argparse.Namespace) -> None:
    purposes = move_log.FILING + (move_log.BY_THE_USER if args.all or args.run else ())
    described, lines = [], []
    with open_store(profile.store_path) as db:
        for run in move_log.listed(db, purposes):
            if args.run not in (None, run.id):
                continue
            mails = items.get_many(db, runs.moved_item_ids(db, run.id))
            ids, subjects = [mail.id for mail in mails], [mail.title for mail in mails]
            described.append(asdict(run) | {"items": ids, "subjects": subjects})
            lines.append(
                f"{run.id:>5}  {run.started:%Y-%m-%d %H:%M} UTC  {run.moved:,} to {run.folder}"
                + " (undone)" * run.undone
            )
            shown = mails if args.run else mails[:_SUBJECTS_SHOWN]
            lines += [f"{mail.id:>12}  {mail.sender}: {mail.title}" for mail in shown]
            if more := len(mails) - len(shown):
                lines.append(f"{'':>12}  and {more:,} more, which `mail log --run {run.id}` lists")
    if args.run is not None and not described:
        raise NewsfilterError(f"There is no run {args.run}.")
    print_result(args, described, lines)


def _print_moved(
    profile: Profile, args: argparse.Namespace, outcome: filing.FilingResult, where: str
) -> int:
    with open_store(profile.store_path) as db:
        listed = describe_items(db, filter_now(profile, db), outcome.moved) if outcome.moved else []
    print_result(args, listed, map(item_line, listed))
    has_news = listed or outcome.failed
    print_message(
        f"Moved {len(listed):,} {where}." if has_news else f"There is nothing to move {where}."
    )
    return report_failures(outcome.failed)
