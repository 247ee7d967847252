"""The commands that list, show, rate and mark items."""

import argparse
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from newsfilter_app.cli.command import (
    Commands,
    UsageError,
    add_command,
    print_result,
    whole_number,
)
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import load_settings
from newsfilter_app.records.ratings import Rating, RatingContext, Verdict
from newsfilter_app.store import items, ratings
from newsfilter_app.store.database import Database, open_store, transaction

if TYPE_CHECKING:
    from newsfilter_app.ranking.ranker import Ranker
    from newsfilter_app.timeline.arrange import FilterResult

_VERDICTS = {"up": Verdict.UP, "down": Verdict.DOWN, "clear": None}
_MARKS = {
    "read": (items.set_read, True),
    "unread": (items.set_read, False),
    "star": (items.set_starred, True),
    "unstar": (items.set_starred, False),
}


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "list", _list, "list unread, unrated items, best first")
    parser.add_argument(
        "--limit", type=whole_number, metavar="N", help="0 for all (default: 30; all with --json)"
    )
    parser.add_argument("--order", choices=("best", "date"), default="best")
    parser.add_argument("--search", metavar="TEXT", help='words and "phrases" that must all occur')
    parser.add_argument(
        "--all", action="store_true", help="also read, rated and muted items, and every duplicate"
    )

    parser = add_command(commands, "show", _show, "show one item, and why it scores as it does")
    parser.add_argument("id", type=whole_number, metavar="ID")

    parser = add_command(commands, "tray", _tray, "list what the filter would like you to rate")
    parser.add_argument("--size", type=whole_number, metavar="N", help="ask for exactly N items")

    _add_id_lists(add_command(commands, "rate", _rate, "store ratings, all or none"), [*_VERDICTS])
    _add_id_lists(add_command(commands, "mark", _mark, "mark items read or starred"), [*_MARKS])
    add_command(commands, "status", _status, "count items and ratings; list changes of interest")


def _add_id_lists(parser: argparse.ArgumentParser, options: list[str]) -> None:
    for option in options:
        parser.add_argument(
            f"--{option}", type=whole_number, nargs="+", action="extend", default=[], metavar="ID"
        )


def _list(profile: Profile, args: argparse.Namespace) -> None:
    import numpy as np

    from newsfilter_app.store.listing import matching

    with open_store(profile.store_path) as db:
        _, filtered = judge(profile, db)
        ids = filtered.catalogue.ids
        # The space says that the last word is whole.
        shown = np.isin(ids, matching(db, f"{args.search} ") if args.search else ids)
        if args.all:
            chosen = np.flatnonzero(shown)
        else:
            waiting = filtered.pending & ~filtered.catalogue.liked & ~filtered.muted
            chosen = filtered.one_per_story(shown & waiting)
        limit = args.limit if args.limit is not None else 0 if args.json else 30
        best = ids[filtered.ordered(chosen, args.order == "date")][: limit or None]
        listed = describe_items(db, filtered, best.tolist())
    print_result(args, listed, map(item_line, listed))


def _show(profile: Profile, args: argparse.Namespace) -> None:
    with open_store(profile.store_path) as db:
        body = items.body(db, items.get(db, args.id).id)
        ranker, filtered = judge(profile, db)
        [item] = describe_items(db, filtered, [args.id])
        reasons = ranker.explain(args.id).reasons

    def lines() -> Iterator[str]:
        yield item["title"]
        yield f"{item['source']}, {item['published']:%Y-%m-%d %H:%M} UTC  {item['link']}".strip()
        if reasons:
            yield "Why: " + ", ".join(f"{r.term} {r.weight:+.2f}" for r in reasons)
        yield f"\n{body.text}"
        yield from (f"Enclosure: {enclosure.url}" for enclosure in body.enclosures)

    extras = {
        "text": body.text,
        "html": body.html,
        "enclosures": [*map(asdict, body.enclosures)],
        "reasons": [*map(asdict, reasons)],
    }
    print_result(args, item | extras, lines())


def _tray(profile: Profile, args: argparse.Namespace) -> None:
    with open_store(profile.store_path) as db:
        _, filtered = judge(profile, db, args.size)
        because = {question.item_id: question.asked_because for question in filtered.ranking.tray}
        asked = [
            item | {"asked_because": because[item["id"]]}
            for item in describe_items(db, filtered, [*because])
        ]
    print_result(args, asked, (f"{item_line(i)}\n{'':15}{i['asked_because']}" for i in asked))


def _rate(profile: Profile, args: argparse.Namespace) -> None:
    verdicts: dict[int, Verdict | None] = {}
    for option, verdict in _VERDICTS.items():
        for item_id in getattr(args, option):
            if verdicts.setdefault(item_id, verdict) != verdict:
                raise UsageError(f"item {item_id} is given two different ratings")
    if not verdicts:
        raise UsageError("name at least one item with --up, --down or --clear")
    with open_store(profile.store_path) as db:
        ranking, now = judge(profile, db)[1].ranking, datetime.now(UTC)
        asked = {question.item_id: question.context for question in ranking.tray}
        # By id, since all the ups followed by all the downs would look like a change of heart.
        given = [
            Rating(
                id_,
                verdicts[id_],
                now,
                ranking.prediction(id_),
                asked.get(id_, RatingContext.BROWSING),
            )
            for id_ in sorted(verdicts)
        ]
        ratings.record(db, given)
        judge(profile, db)  # retrains, so that the next list need not
    print_result(args, {"rated": len(given)}, [f"Stored {len(given)}."])


def _mark(profile: Profile, args: argparse.Namespace) -> None:
    if not any(getattr(args, option) for option in _MARKS):
        raise UsageError("name at least one item with --read, --unread, --star or --unstar")
    for item_id in {*args.read} & {*args.unread} | {*args.star} & {*args.unstar}:
        raise UsageError(f"item {item_id} is given two opposite marks")
    changed = 0
    with open_store(profile.store_path) as db, transaction(db):
        for option, (set_flag, value) in _MARKS.items():
            ids = [items.get(db, item_id).id for item_id in getattr(args, option)]
            if set_flag is items.set_read:
                ids = items.with_their_stories(db, ids)
            changed += len(set_flag(db, ids, value))
    print_result(args, {"changed": changed}, [f"Changed {changed}."])


def _status(profile: Profile, args: argparse.Namespace) -> None:
    with open_store(profile.store_path) as db:
        ranking = judge(profile, db)[1].ranking
        counts = {"items": items.count(db), "ratings": ratings.count(db), "window": ranking.window}
    lines = [
        f"Profile: {profile.folder}",
        "{items:,} items; {ratings:,} ratings, {window:,} in the window".format_map(counts),
    ]
    for change in ranking.changes:
        what = "forgot on request" if change.requested else "interests changed"
        sides = {"fading": change.fading, "rising": change.rising}
        details = "".join(f"; {side}: {', '.join(terms)}" for side, terms in sides.items() if terms)
        lines.append(f"{change.at:%Y-%m-%d} {what}{details}{' (undone)' * change.undone}")
    print_result(args, counts | {"interest_changes": [*map(asdict, ranking.changes)]}, lines)


def judge(
    profile: Profile, db: Database, tray_size: int | None = None
) -> tuple["Ranker", "FilterResult"]:
    from newsfilter_app.ranking.ranker import Ranker
    from newsfilter_app.store.listing import catalogue
    from newsfilter_app.timeline.arrange import FilterResult

    ranker, now = Ranker(db), datetime.now(UTC)
    ranking = ranker.rank(load_settings(profile), now, tray_size)
    return ranker, FilterResult(catalogue(db, now), ranking)


def describe_items(
    db: Database, filtered: "FilterResult", item_ids: Sequence[int]
) -> list[dict[str, Any]]:
    """Items as every command's JSON gives them. The score is 0 while there is no model."""
    listed = items.get_many(db, item_ids)
    rows = filtered.catalogue.ids.searchsorted([item.id for item in listed])
    return [
        {
            "id": item.id,
            "title": item.title,
            "link": item.link,
            "source": item.source,
            "published": item.published,
            "score": 0.0 if math.isnan(score) else round(score, 6),
            "wanted": wanted,
            "rating": item.rating,
            "read": item.read,
            "starred": item.starred,
        }
        for item, score, wanted in zip(
            listed, filtered.scores[rows].tolist(), filtered.wanted[rows].tolist(), strict=True
        )
    ]


def item_line(item: dict[str, Any]) -> str:
    score = f"{item['score']:+.2f}" if item["score"] else ""
    return f"{item['id']:>7} {score:>5}  {item['title']}  ({item['source']})"
