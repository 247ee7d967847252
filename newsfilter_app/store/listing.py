"""Reads what the views are made from, a whole column at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.records.ratings import Verdict
from newsfilter_app.records.rules import Rule, RuleTarget
from newsfilter_app.store import rules
from newsfilter_app.store.columns import Ids, ItemColumns, columns
from newsfilter_app.store.database import Database
from newsfilter_app.store.search import phrase_query, typed_query

Mask = NDArray[np.bool_]

_FROM_BROAD_TO_NARROW = (RuleTarget.SOURCE, RuleTarget.SENDER, RuleTarget.WORD)
_COVERED_BY = {
    RuleTarget.SOURCE: "FROM items WHERE source_id = :value AND NOT (:mutes AND personal)",
    RuleTarget.SENDER: """FROM search JOIN items ON id = search.rowid
        WHERE search MATCH 'byline: ' || :phrase
        AND searchable(:value) COLLATE NOCASE IN (searchable(sender), searchable(author))""",
    RuleTarget.WORD: """FROM search JOIN items ON id = search.rowid
        WHERE search MATCH '{title text}: ' || :phrase AND NOT (:mutes AND personal)""",
}


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Every item, without its content. The arrays run in step, by ascending id."""

    ids: Ids
    story_ids: Ids
    source_ids: Ids
    published: NDArray[np.int64]
    read: Mask
    starred: Mask
    personal: Mask
    liked: Mask
    disliked: Mask
    rule_ids: Ids  # the rule that decides on the item, or 0
    rules: dict[int, Rule]
    stored: ItemColumns

    def under_rules(self, *, mutes: bool) -> Mask:
        return np.isin(self.rule_ids, [r.id for r in self.rules.values() if r.mutes == mutes])

    def rule_for(self, item_id: int) -> Rule | None:
        row = int(np.searchsorted(self.ids, item_id))
        is_listed = row < len(self.ids) and self.ids[row] == item_id
        return self.rules.get(int(self.rule_ids[row])) if is_listed else None


def catalogue(db: Database, now: datetime, earlier: Catalogue | None = None) -> Catalogue:
    """An `earlier` one of the same store spares most of the reading."""
    with _one_snapshot(db):
        stored = (earlier.stored if earlier else ItemColumns()).brought_up_to_date(db)
        ids, story_ids, source_ids, published, bits = stored.arrays
        rule_ids = np.zeros_like(ids)
        in_force = _weakest_first(db, now)
        for rule in in_force:
            rule_ids[np.isin(ids, _covered_by(db, rule))] = rule.id
        liked, disliked = (np.isin(ids, _rated(db, verdict)) for verdict in Verdict)
    read, starred, personal = (bits & bit > 0 for bit in (1, 2, 4))
    return Catalogue(
        *(ids, story_ids, source_ids, published, read, starred, personal, liked, disliked),
        rule_ids,
        {rule.id: rule for rule in in_force},
        stored,
    )


def matching(db: Database, typed: str) -> Ids:
    """The items that hold every word and phrase of a search."""
    if not (query := typed_query(typed)):
        return np.zeros(0, np.int64)
    return columns(db, ["rowid"], "FROM search WHERE search MATCH :query", query=query)[0]


def muted_ids(db: Database, now: datetime) -> set[int]:
    muted: set[int] = set()
    for rule in _weakest_first(db, now):
        apply = muted.update if rule.mutes else muted.difference_update
        apply(_covered_by(db, rule).tolist())
    return muted


def always_shown_ids(db: Database, now: datetime) -> set[int]:
    """Also those that a narrower mute hides here: that is no reason to move them on a server."""
    shown = (rule for rule in rules.in_force(db, now) if not rule.mutes)
    return {item_id for rule in shown for item_id in _covered_by(db, rule).tolist()}


def _weakest_first(db: Database, now: datetime) -> list[Rule]:
    """The narrower rule wins, and between equals the one that hides nothing."""
    return sorted(
        rules.in_force(db, now),
        key=lambda rule: (_FROM_BROAD_TO_NARROW.index(rule.target), not rule.mutes),
    )


def _covered_by(db: Database, rule: Rule) -> Ids:
    """Only a mute that names the sender can hide mail from someone the user writes to."""
    origin, phrase = _COVERED_BY[rule.target], phrase_query(rule.value)
    return columns(db, ["id"], origin, value=rule.value, phrase=phrase, mutes=rule.mutes)[0]


def _rated(db: Database, verdict: Verdict) -> Ids:
    origin = "FROM covering_ratings WHERE verdict = :verdict"
    return columns(db, ["item_id"], origin, verdict=verdict)[0]


@contextmanager
def _one_snapshot(db: Database) -> Iterator[None]:
    db.execute("SAVEPOINT snapshot")
    try:
        yield
    finally:
        db.execute("RELEASE snapshot")
