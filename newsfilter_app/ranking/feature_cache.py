"""Holds every item's features in memory, and rereads only the blocks that have changed."""

import numpy as np
from numpy.typing import ArrayLike

from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.features import Features
from newsfilter_app.ranking.indexing import index_new_items
from newsfilter_app.store import features
from newsfilter_app.store.database import Database, rebuild_derived


class FeatureCache:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._stamps: dict[int, int] = {}
        self._blocks: dict[int, Features] = {}
        self.collection = Collection([])
        self.mail_ids = self.letter_ids = np.zeros(0, np.int64)

    def update(self, needed_ids: ArrayLike) -> None:
        """Features that turn out to be damaged, or that lack a needed item, are computed anew."""
        try:
            self._read(needed_ids)
        except (ValueError, TypeError):
            rebuild_derived(self._db)
            self._read(needed_ids)

    def _read(self, needed_ids: ArrayLike) -> None:
        index_new_items(self._db)
        if (stamps := features.stamps(self._db)) != self._stamps:
            for block, _ in stamps.items() ^ self._stamps.items():
                self._blocks.pop(block, None)
            for block, _ in stamps.items() - self._stamps.items():
                if rows := features.in_block(self._db, block):
                    self._blocks[block] = Features.unpack(rows)
            self._stamps = stamps
            self.collection = Collection(self._blocks[block] for block in sorted(self._blocks))
            self.mail_ids, self.letter_ids = features.mail_and_letter_ids(self._db)
        ids = self.collection.ids
        if (np.diff(ids) <= 0).any() or not np.isin(needed_ids, ids).all():
            raise ValueError("damaged features")
