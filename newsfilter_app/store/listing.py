"""Reads what the views are made from, a whole column at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.records.ratings import Verdict
from newsfilter_app.records.rules import Rule, RuleTarget
from newsfilter_app.store import coverage
from newsfilter_app.store.columns import Ids, Mask, columns, mask_of
from newsfilter_app.store.database import Database
from newsfilter_app.store.digest_columns import Digests, read_digests
from newsfilter_app.store.item_columns import ItemColumns, read_items
from newsfilter_app.store.mail.senders import IS_LIST, Senders, senders


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Every item, without its content. The arrays run in step, by ascending id."""

    ids: Ids
    group_ids: Ids
    source_ids: Ids
    published: NDArray[np.int64]
    read: Mask
    starred: Mask
    personal: Mask
    form: NDArray[np.int8]
    authentication: NDArray[np.int8]
    senders: Senders
    digests: Digests
    liked: Mask
    disliked: Mask
    rule_ids: Ids  # the rule that decides on the item, or 0
    rules: dict[int, Rule]
    muted: Mask  # by the rule that decides
    always_shown: Mask  # likewise
    from_muted_sender: Mask  # or a muted list, whether that rule decides or not
    under_a_show_rule: Mask  # likewise
    stored: ItemColumns

    @cached_property
    def alone(self) -> Mask:
        """In no story or thread with another. Most are, and need no sorting into groups."""
        is_own = self.group_ids == self.ids
        return np.asarray(is_own & ~mask_of(self.ids, self.group_ids[~is_own]))

    def with_their_groups(self, marked: Mask) -> Mask:
        """The marked items, and the others of their stories and threads."""
        rows, found = np.flatnonzero(~self.alone), marked.copy()
        groups = self.group_ids[rows]
        found[rows] = np.isin(groups, groups[marked[rows]])
        return found

    def rule_for(self, item_id: int) -> Rule | None:
        row = int(np.searchsorted(self.ids, item_id))
        is_listed = row < len(self.ids) and self.ids[row] == item_id
        return self.rules.get(int(self.rule_ids[row])) if is_listed else None


def catalogue(db: Database, now: datetime, earlier: Catalogue | None = None) -> Catalogue:
    """An `earlier` one of the same store spares most of the reading."""
    with _one_snapshot(db):
        stored = read_items(db, earlier.stored if earlier else None)
        ids, group_ids, source_ids, published, _ = stored.arrays
        in_force = coverage.weakest_first(db, now)
        lists = {str(id_) for (id_,) in db.execute(f"SELECT id FROM sources WHERE {IS_LIST}")}
        rule_ids = np.zeros(len(ids), np.int64)  # unlike `zeros_like`, it takes no memory yet
        muted, from_muted_sender, under_a_show_rule = np.zeros((3, len(ids)), bool)
        for rule in in_force:
            rows = np.searchsorted(ids, coverage.covered_by(db, rule))
            rule_ids[rows], muted[rows] = rule.id, rule.mutes
            is_on_list = rule.target is RuleTarget.SOURCE and rule.value in lists
            if not rule.mutes:
                under_a_show_rule[rows] = True
            elif rule.target is RuleTarget.SENDER or is_on_list:
                from_muted_sender[rows] = True
        return Catalogue(
            ids=ids,
            group_ids=group_ids,
            source_ids=source_ids,
            published=published,
            read=stored.state("read") > 0,
            starred=stored.state("starred") > 0,
            personal=stored.state("personal") > 0,
            form=stored.state("form"),
            authentication=stored.state("authentication"),
            senders=senders(db, ids),
            digests=read_digests(db, ids),
            liked=mask_of(ids, _rated(db, Verdict.UP)),
            disliked=mask_of(ids, _rated(db, Verdict.DOWN)),
            rule_ids=rule_ids,
            rules={rule.id: rule for rule in in_force},
            muted=muted,
            always_shown=under_a_show_rule & ~muted,
            from_muted_sender=from_muted_sender,
            under_a_show_rule=under_a_show_rule,
            stored=stored,
        )


def matching(db: Database, query: str, *, first_id: int = 0) -> Ids:
    """The items, from one on, whose words or attachments' names match an FTS5 query."""
    origin = """FROM (
        SELECT rowid AS id FROM search WHERE search MATCH :query AND rowid >= :first
        UNION ALL SELECT rowid >> 16 FROM attachment_search WHERE attachment_search MATCH :query
    )"""
    return columns(db, ["id"], origin, query=query, first=first_id)[0]


def written_by(db: Database, query: str, *, first_id: int = 0) -> Ids:
    origin = "FROM search WHERE search MATCH 'byline: ' || :query AND rowid >= :first"
    return columns(db, ["rowid"], origin, query=query, first=first_id)[0]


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
