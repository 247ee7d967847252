"""All that has been learned about the user's taste in news, and what it says of each item."""

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn import exploring
from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.dislikes import Dislikes
from newsfilter_app.learn.examples import VOTERS
from newsfilter_app.learn.features import Features
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.space import Floats, Vectors
from newsfilter_app.learn.subjects import NO_SUBJECT, Subjects
from newsfilter_app.learn.training import TrainingSet
from newsfilter_app.ranking.saved_models import saved_or_fitted
from newsfilter_app.store.database import Database

_COMPARED_BY_WORDS = 8000  # the newest items; without embeddings, comparing more is too slow
_EXPLORED = 400  # the newest maybes


class NewsModel:
    def __init__(self, db: Database, training_set: TrainingSet, digest: bytes) -> None:
        self.digest, self.examples = digest, training_set.examples
        arrays = saved_or_fitted(db, "news", digest, lambda: training_set.fit().arrays())
        self.svms = Model.from_arrays(arrays, training_set.space)
        self.subjects = Subjects(self.examples)
        self._dislikes = Dislikes(self.examples, training_set.sample)
        self._by_block: dict[Features, Floats] = {}

    def judge(self, collection: Collection) -> tuple[Floats, Floats, NDArray[np.int16]]:
        """Each item's votes, its resemblance to what is disliked, and its subject."""
        first_compared = collection.ids[-_COMPARED_BY_WORDS:][0]
        self._by_block = {
            block: known
            if (known := self._by_block.get(block)) is not None
            else self._judge(block, first_compared)
            for block in collection.blocks
        }
        rows = np.concatenate(list(self._by_block.values()))
        return rows[:, VOTERS], rows[:, -2], rows[:, -1].astype(np.int16)

    def unexplored(self, collection: Collection, maybes: NDArray[np.int64]) -> NDArray[np.int64]:
        """`maybes` are unread, and the newest come first."""
        if self.svms.space.centre is not None:
            maybes = maybes[np.isin(maybes, collection.encoded_ids)]
        maybes = maybes[~np.isin(maybes, self.examples.items.ids)][:_EXPLORED]
        if len(maybes) < exploring.FEWEST_CANDIDATES:
            return maybes[:0]
        candidates = Vectors(collection.take(maybes), self.svms.space)
        return maybes[exploring.unexplored(candidates.directions, self.examples.vectors.directions)]

    def _judge(self, block: Features, first_compared: int) -> Floats:
        space = self.svms.space
        comparisons = np.tile(np.array([0, NO_SUBJECT], np.float32), (len(block), 1))
        rows = (
            np.flatnonzero(block.ids >= first_compared) if space.centre is None else block.encoded
        )
        vectors = Vectors(block, space)
        if len(rows):
            compared = vectors if len(rows) == len(block) else Vectors(block[rows], space)
            comparisons[rows] = np.c_[
                self._dislikes.resemblance(compared), self.subjects.of(compared)
            ]
        return np.column_stack([self.svms.votes(vectors), comparisons])
