"""The features of every item, in blocks, so that a new item never makes a copy of the rest."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from newsfilter_app.learn.features import Features


class Collection:
    def __init__(self, blocks: Iterable[Features]) -> None:
        """Ids must ascend within each block, and from one block to the next."""
        self.blocks = list(blocks)
        self.ids: NDArray[np.int64] = np.concatenate(
            [np.zeros(0, np.int64), *(block.ids for block in self.blocks)]
        )
        self.encoded_ids: NDArray[np.int64] = np.concatenate(
            [self.ids[:0], *(block.ids[block.encoded] for block in self.blocks)]
        )

    def __contains__(self, item_id: int) -> bool:
        return item_id in self.ids

    def take(self, ids: ArrayLike) -> Features:
        """The features of these items, in this order. There must be at least one."""
        unique, order = np.unique(np.asarray(ids, np.int64), return_inverse=True)
        ends = np.searchsorted(unique, [block.ids[-1] for block in self.blocks], "right")
        parts = [
            block[np.searchsorted(block.ids, wanted)]
            for block, wanted in zip(self.blocks, np.split(unique, ends), strict=False)
            if len(wanted)
        ]
        joined = Features.join(parts)
        return joined if np.array_equal(unique, ids) else joined[order]
