"""Holds the features of the ranked items in memory, and rereads only those that have changed."""

import numpy as np
from numpy.typing import ArrayLike

from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.features import Features
from newsfilter_app.ranking.indexing import index_new_items
from newsfilter_app.store import features, ranked
from newsfilter_app.store.columns import Ids, are_among
from newsfilter_app.store.database import Database, rebuild_derived
from newsfilter_app.store.features import BLOCK


class FeatureCache:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._stamps: dict[int, int] = {}
        self._blocks: dict[int, Features] = {}
        self._older: list[Features] = []  # one at most, of the items before those blocks
        self._first_block = 0  # of the newest items
        self.collection = Collection([])
        self.mail_ids = self.letter_ids = self._unread_ids = np.zeros(0, np.int64)

    def update(self, needed_ids: ArrayLike, wanted_ids: ArrayLike = ()) -> None:
        """Features that turn out to be damaged, or that lack a needed item, are computed anew."""
        needed, wanted = (np.asarray(ids, np.int64) for ids in (needed_ids, wanted_ids))
        try:
            self._read(needed, wanted)
        except (ValueError, TypeError):
            rebuild_derived(self._db)
            self._read(needed, wanted)

    def to_sample(self, ids: Ids, until: int | None) -> Ids:
        """Those of `ids` that tell what is usual: the newest, up to an item if that leaves some."""
        start = int(ids.searchsorted(self._first_block * BLOCK))
        start = min(start, max(0, len(ids) - BLOCK))
        end = len(ids) if until is None else int(ids.searchsorted(until, "right"))
        return ids[start : max(end, start + BLOCK) if start else end]

    def _read(self, needed: Ids, wanted: Ids) -> None:
        index_new_items(self._db)
        stamps, older = features.stamps(self._db), self._older
        if changed := {block for block, _ in stamps.items() ^ self._stamps.items()}:
            self._read_blocks(stamps, changed)
        if self._first_block:
            self._read_older(np.r_[needed, wanted, self.mail_ids, self._unread_ids], changed)
        else:
            self._older = []
        if changed or self._older != older:
            blocks = (self._blocks[block] for block in sorted(self._blocks))
            self.collection = Collection([*self._older, *blocks])
        self._stamps, ids = stamps, self.collection.ids
        if (np.diff(ids) <= 0).any() or not are_among(needed, ids).all():
            raise ValueError("damaged features")

    def _read_blocks(self, stamps: dict[int, int], changed: set[int]) -> None:
        db = self._db
        self._first_block = ranked.first_block(db)
        held = {block for block in stamps if block >= self._first_block}
        self._blocks = {
            block: self._blocks[block] for block in self._blocks.keys() & held - changed
        }
        for block in held - self._blocks.keys():
            if rows := features.in_block(db, block):
                self._blocks[block] = Features.unpack(rows)
        self.mail_ids, self.letter_ids = features.mail_and_letter_ids(db)
        if self._first_block:
            self._unread_ids = ranked.unread_ids(db)

    def _read_older(self, ids: Ids, changed: set[int]) -> None:
        ids, parts = ids[ids < self._first_block * BLOCK], []
        for older in self._older:
            is_kept = are_among(older.ids, np.sort(ids)) & ~np.isin(older.ids // BLOCK, [*changed])
            parts = [older if is_kept.all() else older[np.flatnonzero(is_kept)]]
            ids = ids[~are_among(ids, parts[0].ids)]
        if rows := features.of_items(self._db, ids):
            joined = Features.join([*parts, Features.unpack(rows)])
            parts = [joined[np.argsort(joined.ids)]]
        self._older = [part for part in parts if len(part)]
