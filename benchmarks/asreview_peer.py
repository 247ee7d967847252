"""ASReview's default model, run by its own code, as a method for `simulate screening`.

    uv run --with asreview==3.0.8 newsfilter simulate screening --corpus FILE \\
        --method app --method benchmarks.asreview_peer:Elas
"""

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config


class Elas:
    def start(self, batch, labels):
        self._cycle = ActiveLearningCycle.from_meta(get_ai_config("elas_u4")["value"])
        self._vectors, self._labels = None, {}

    @property
    def window(self):
        return len(self._labels)

    def score(self, batch):
        if self._vectors is None:  # the first batch is the whole review
            texts = [(entry.title, entry.text) for entry in batch.entries]
            self._vectors = self._cycle.transform(
                pd.DataFrame(texts, columns=["title", "abstract"])
            )
            self._row_of = {id_: row for row, id_ in enumerate(batch.ids)}
        self._rows = np.array([self._row_of[id_] for id_ in batch.ids])
        if not self._labels:
            return np.zeros(len(batch))
        self._cycle.fit(self._vectors[list(self._labels)], np.array([*self._labels.values()], int))
        return -np.argsort(self._cycle.rank(self._vectors[self._rows]))

    def learn(self, oracle):
        rows = oracle.volunteered
        self._labels.update(zip(self._rows[rows], oracle.ask(rows), strict=True))
