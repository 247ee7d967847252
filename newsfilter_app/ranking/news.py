"""All that has been learned about the user's taste in news, and what it says of each item."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn import exploring
from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.dislikes import Dislikes
from newsfilter_app.learn.examples import VOTERS
from newsfilter_app.learn.features import Features
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.order import RECENT
from newsfilter_app.learn.space import Floats, Rows, Vectors
from newsfilter_app.learn.subjects import NO_SUBJECT, Subjects
from newsfilter_app.learn.training import TrainingSet
from newsfilter_app.ranking.saved_models import saved_or_fitted
from newsfilter_app.store.database import Database

_EXPLORED = 400  # the newest maybes


class NewsModel:
    def __init__(self, db: Database, training_set: TrainingSet, digest: bytes) -> None:
        self.digest, self.examples = digest, training_set.examples
        arrays = saved_or_fitted(db, "news", digest, lambda: training_set.fit().arrays())
        self.svms = Model.from_arrays(arrays, training_set.space)
        self.subjects = Subjects(self.examples, training_set.sample)
        self._dislikes = Dislikes(self.examples, training_set.sample)
        self._by_block: dict[Features, tuple[Rows, Floats]] = {}
        self._compared = np.zeros(0, np.int64)

    def judge(
        self, collection: Collection, unread: NDArray[np.int64]
    ) -> tuple[Floats, Floats, NDArray[np.int16]]:
        """Each item's votes, its resemblance to what is disliked, and its subject.

        To compare items takes time, so old ones that were read are judged by their words alone.
        """
        self._compared = np.r_[collection.ids[-RECENT:], unread, self.examples.items.ids]
        known, self._by_block = self._by_block, {}
        for block in collection.blocks:
            rows = np.flatnonzero(np.isin(block.ids, self._compared, kind="table"))
            is_known = block in known and np.array_equal(known[block][0], rows)
            self._by_block[block] = known[block] if is_known else (rows, self._judge(block, rows))
        verdicts = np.concatenate([each for _, each in self._by_block.values()])
        return verdicts[:, VOTERS], verdicts[:, -2], verdicts[:, -1].astype(np.int16)

    def compares(self, item_id: int) -> bool:
        """Whether the last verdict on the item went beyond its words."""
        return item_id in self._compared

    def unexplored(self, collection: Collection, maybes: NDArray[np.int64]) -> NDArray[np.int64]:
        """`maybes` are unread, and the newest come first."""
        if self.svms.space.centre is not None:
            maybes = maybes[np.isin(maybes, collection.encoded_ids)]
        maybes = maybes[~np.isin(maybes, self.examples.items.ids)][:_EXPLORED]
        if len(maybes) < exploring.FEWEST_CANDIDATES:
            return maybes[:0]
        candidates, known = Vectors(collection.take(maybes), self.svms.space), self.examples
        return maybes[
            exploring.unexplored(candidates.directions, known.vectors.directions, known.weights)
        ]

    def _judge(self, block: Features, rows: Rows) -> Floats:
        svms, space = self.svms, self.svms.space
        votes = svms.votes(Vectors(block, replace(space, centre=None)))
        comparisons = np.tile(np.array([0, NO_SUBJECT], np.float32), (len(block), 1))
        if space.centre is not None:
            rows = rows[block.embeddings[rows].any(axis=1)]
        if len(rows):
            compared = Vectors(block[rows], space)
            votes[rows] += svms.landmarks.weigh(compared, svms.meaning)
            comparisons[rows] = np.c_[
                self._dislikes.resemblance(compared), self.subjects.of(compared)
            ]
        return np.column_stack([votes, comparisons])
