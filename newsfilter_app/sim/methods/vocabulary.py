"""How common each word is among the documents that have arrived, labelled or not."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsfilter_app.sim.methods.interface import Batch
from newsfilter_app.sim.metrics import Rows
from newsfilter_app.sim.words import document_frequencies


class Vocabulary:
    def __init__(self, least_documents: int) -> None:
        """A word counts once it has been in `least_documents`."""
        self._least = least_documents
        self._seen: set[int] = set()
        self._frequencies: NDArray[np.int64] = np.zeros(1, np.int64)

    def add(self, batch: Batch) -> Rows:
        """Returns the rows that had not arrived before."""
        new = np.flatnonzero([place not in self._seen for place in batch.ids.tolist()])
        self._seen.update(batch.ids[new].tolist())
        self._frequencies = self._frequencies + document_frequencies(batch.counts[new])
        return new

    def weights(self) -> NDArray[np.float64]:
        idf = 1 + np.log((1 + len(self._seen)) / (1 + self._frequencies))
        return np.asarray(idf * (self._frequencies >= self._least))


def sublinear(counts: csr_array) -> csr_array:
    return csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), shape=counts.shape)
