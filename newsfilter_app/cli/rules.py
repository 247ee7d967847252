"""The commands for mutes and "always show"."""

import argparse
from dataclasses import asdict
from datetime import UTC, date, datetime, time

from newsfilter_app.actions.rules import add_rule, remove_rule
from newsfilter_app.cli.command import (
    add_actions,
    add_command,
    print_result,
    whole_number,
)
from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.rules import RuleTarget
from newsfilter_app.store import rules, sources
from newsfilter_app.store.database import Database, open_store


def declare_rules(parser: argparse.ArgumentParser) -> None:
    actions = add_actions(parser)
    for name, summary in (("mute", "hide matching items"), ("show", "always show matching items")):
        parser = add_command(actions, name, _add, summary)
        parser.set_defaults(mutes=name == "mute")
        target = parser.add_mutually_exclusive_group(required=True)
        target.add_argument("--word", help="a word or phrase")
        target.add_argument("--source", help="a source's title or address")
        target.add_argument("--sender", help="a mail address, an @domain, or an author's name")
        parser.add_argument("--until", type=_future_day, metavar="YYYY-MM-DD")
    add_command(actions, "list", _list, "list the rules in force")
    parser = add_command(actions, "remove", _remove, "remove a rule")
    parser.add_argument("id", type=whole_number, metavar="ID")


def _future_day(text: str) -> datetime:
    try:
        moment = datetime.combine(date.fromisoformat(text), time()).astimezone(UTC)
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2030-03-05") from None
    if moment <= datetime.now(UTC):
        raise argparse.ArgumentTypeError(f"{text} is not in the future")
    return moment


def _add(profile: Profile, args: argparse.Namespace) -> None:
    target = next(target for target in RuleTarget if getattr(args, target) is not None)
    with open_store(profile.store_path) as db:
        value = (
            _source_id(db, args.source) if target is RuleTarget.SOURCE else getattr(args, target)
        )
        rule_id = add_rule(db, args.mutes, target, value, args.until).result
    print_result(args, {"id": rule_id}, [f"Added rule {rule_id}."])


def _source_id(db: Database, name: str) -> str:
    named = [
        source
        for source in sources.listed(db)
        if name.casefold() in (source.address.casefold(), source.title.casefold())
    ]
    if len(named) > 1:
        addresses = ", ".join(source.address for source in named)
        raise NewsfilterError(f"Several sources are called {name!r}. Name one of: {addresses}")
    if not named:
        raise NewsfilterError(f"No source has the title or address {name!r}.")
    return str(named[0].id)


def _list(profile: Profile, args: argparse.Namespace) -> None:
    with open_store(profile.store_path) as db:
        in_force = rules.in_force(db, datetime.now(UTC))
    print_result(args, [*map(asdict, in_force)], (f"{rule.id:>4}  {rule}" for rule in in_force))


def _remove(profile: Profile, args: argparse.Namespace) -> None:
    with open_store(profile.store_path) as db:
        remove_rule(db, args.id)
    print_result(args, {"id": args.id}, [f"Removed rule {args.id}."])
