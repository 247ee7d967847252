"""Holds every item's features and votes, and redoes only what the store's changes require."""

import numpy as np

from newsfilter_app.learn import reasons
from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.features import Features, Text
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.model import Floats, Model
from newsfilter_app.learn.training import TrainingSet
from newsfilter_app.ranking.indexing import index_new_items
from newsfilter_app.ranking.results import Explanation, Reason
from newsfilter_app.store import features, items
from newsfilter_app.store.database import Database

_REASONS_EACH_WAY = 6
_RESEMBLANCES = 3


class Scorer:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._stamps: dict[int, int] = {}
        self._blocks: dict[int, Features] = {}
        self._votes: dict[int, Floats] = {}
        self._digest = b""
        self.model: Model
        self.collection = Collection([])

    def update(self, history: RatingHistory) -> None:
        """Catch up with the items, and with these ratings, of which there must be some."""
        index_new_items(self._db)
        self._read_changed_blocks()
        horizon = max(
            features.newest_item_by(self._db, max(example.seconds for example in history.examples)),
            *(example.item_id for example in history.examples),
        )
        training_set = TrainingSet(self.collection, history, horizon)
        if (digest := training_set.digest()) != self._digest:
            if packed := features.trained(self._db, digest):
                self.model = Model.unpack(packed, training_set.idf)
            else:
                self.model = training_set.fit()
                features.save_trained(self._db, digest, self.model.packed())
            self._digest, self._votes = digest, {}

    def votes(self, history: RatingHistory) -> Floats:
        """A row for each item of the collection, which ends in its score."""
        for block in self._blocks.keys() - self._votes.keys():
            self._votes[block] = self.model.votes(self._blocks[block])
        votes = np.concatenate([self._votes[block] for block in sorted(self._blocks)])
        return self.model.with_scores(votes, history.weights)

    def explain(self, item_id: int, history: RatingHistory) -> Explanation:
        stored = features.texts(self._db, [item_id])
        if not stored or item_id not in self.collection:
            return Explanation()
        item, text = self.collection.take([item_id]), Text(*stored[0][1:])
        shares = reasons.contributions(self.model, history.weights, text, item)
        source = items.get(self._db, item_id).source
        strongest = tuple(
            Reason(source if name == text.source else name, share)
            for name, share in reasons.strongest(shares, text, self.model.idf, _REASONS_EACH_WAY)
        )
        in_use = history.examples[-max(history.windows) :]
        liked = [e.item_id for e in in_use if e.liked and e.item_id != item_id]
        if not liked:
            return Explanation(strongest)
        alike = reasons.closest(self.model, item, self.collection.take(liked), _RESEMBLANCES)
        return Explanation(strongest, tuple(alike))

    def _read_changed_blocks(self) -> None:
        stamps = features.stamps(self._db)
        if stamps == self._stamps:
            return
        for block, _ in stamps.items() ^ self._stamps.items():
            self._blocks.pop(block, None)
            self._votes.pop(block, None)
        for block, _ in stamps.items() - self._stamps.items():
            if rows := features.in_block(self._db, block):
                self._blocks[block] = Features.unpack(rows)
        self._stamps = stamps
        self.collection = Collection(self._blocks[block] for block in sorted(self._blocks))
