"""What has been learned about the user's mail. It uses words alone, so no letter is encoded."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.examples import Example
from newsfilter_app.learn.features import Features
from newsfilter_app.learn.junk import fit_junk_model
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.space import Floats, Space
from newsfilter_app.ranking.saved_models import Arrays, saved_or_fitted
from newsfilter_app.store.database import Database


class MailModel:
    def __init__(
        self, db: Database, mail: Features, examples: list[Example], digest: bytes
    ) -> None:
        space = replace(Space.of(mail), centre=None)

        def fit() -> Arrays:
            junk = fit_junk_model(mail, examples, space)
            return [*junk.svm.arrays(), np.array(junk.limit)]

        *arrays, limit = saved_or_fitted(db, "junk", digest, fit)
        self.digest, self.svm, self.limit = digest, Model.from_arrays(arrays, space), float(limit)
        self.liked_ids = [example.item_id for example in examples if example.liked]
        self._by_block: dict[Features, Floats] = {}

    def scores(self, collection: Collection, mail_ids: NDArray[np.int64]) -> Floats:
        """NaN for an item that is no mail."""
        known, self._by_block = self._by_block, {}
        for block in collection.blocks:
            if (scores := known.get(block)) is None:
                scores = np.full(len(block), np.nan, np.float32)
                if len(rows := np.flatnonzero(np.isin(block.ids, mail_ids))):
                    scores[rows] = self.svm.votes(block[rows])[:, 0]
            self._by_block[block] = scores
        return np.concatenate(list(self._by_block.values()))
