"""The `mail` commands. Those for accounts are in `mail_setup`."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from newsfilter_app.actions import filing
from newsfilter_app.actions.attachments import save_in
from newsfilter_app.cli.command import (
    add_actions,
    add_command,
    print_message,
    print_result,
    whole_number,
)
from newsfilter_app.cli.items import describe_items, filter_now, item_line
from newsfilter_app.cli.mail_setup import NO_ACCOUNTS, add_commands, named
from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.sync import Failure
from newsfilter_app.sources.mail.files import safe_name
from newsfilter_app.sources.mail.folders import Folder
from newsfilter_app.store import items
from newsfilter_app.store.database import open_store
from newsfilter_app.store.mail import attachments, mail_accounts, people, runs
from newsfilter_app.sync.accounts.imap.filing import check_folder, to_file


def declare_mail(parser: argparse.ArgumentParser) -> None:
    group = add_actions(parser)
    add_commands(group)

    parser = add_command(group, "file", _file, "list the mail that filing would move, or move it")
    parser.add_argument("--to", required=True, metavar="FOLDER")
    parser.add_argument("--apply", action="store_true", help="move it; nothing moves without this")
    parser.add_argument("--account", help="a name or number from `mail list` (default: all)")

    parser = add_command(group, "unfile", _unfile, "move the mail of the last filing run back")
    parser.add_argument("--run", type=whole_number, metavar="N", help="another from `mail log`")
    add_command(group, "log", _log, "list the filing runs")

    parser = add_command(group, "attachments", _attachments, "list or save a mail's attachments")
    parser.add_argument("id", type=whole_number, metavar="ID")
    parser.add_argument("--save", type=Path, metavar="DIR", help="replaces no file")


def _file(profile: Profile, args: argparse.Namespace) -> int:

    with open_store(profile.store_path) as db:
        chosen = [named(db, args.account)] if args.account else mail_accounts.listed(db)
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
    return _report(outcome.failed)


def _unfile(profile: Profile, args: argparse.Namespace) -> int:

    outcome = filing.unfile(profile, args.run)
    with open_store(profile.store_path) as db:
        listed = describe_items(db, filter_now(profile, db), outcome.moved) if outcome.moved else []
    print_result(args, listed, map(item_line, listed))
    has_news = listed or outcome.failed
    print_message(f"Moved {len(listed):,} back." if has_news else "There is nothing to move back.")
    return _report(outcome.failed)


def _log(profile: Profile, args: argparse.Namespace) -> None:
    with open_store(profile.store_path) as db:
        log = runs.filing_log(db)
        described = [asdict(run) | {"items": runs.moved_item_ids(db, run.id)} for run in log]
    lines = (
        f"{run.id:>5}  {run.started:%Y-%m-%d %H:%M} UTC  {run.moved:,} to {run.folder}"
        + " (undone)" * run.undone
        for run in log
    )
    print_result(args, described, lines)


def _attachments(profile: Profile, args: argparse.Namespace) -> None:

    with open_store(profile.store_path) as db:
        listed = attachments.listed(db, items.get(db, args.id).id)
    described = []
    for attachment in listed:
        name, size, path = safe_name(attachment.name), attachment.size, None
        if args.save:
            [saved] = save_in(profile, [(args.id, attachment)], args.save.expanduser())
            size, path = saved.stat().st_size, str(saved)
        described.append({"name": name, "type": attachment.media_type, "size": size, "path": path})
    lines = (f"{one['size']:>11,}  {one['path'] or one['name']}" for one in described)
    print_result(args, described, lines)


def _report(failures: Sequence[Failure]) -> int:
    for failure in failures:
        print_message(f"newsfilter: {failure.source}: {failure.error}")
    return 1 if failures else 0
