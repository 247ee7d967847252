"""Reads whole columns of numbers as arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from newsfilter_app.store.database import Database

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]


def columns(db: Database, names: Sequence[str], origin: str, **values: object) -> list[Ids]:
    """`SELECT names origin`, with an array for each name.

    SQLite joins each column into one text, and NumPy splits it again. Rows as Python objects
    would take five times as long, and hold up the GUI thread.
    """
    joined = ", ".join(f"group_concat({name})" for name in names)
    row = db.execute(f"SELECT {joined} {origin}", values).fetchone()
    return [np.fromstring(text or "", np.int64, sep=",") for text in row]


def are_among(values: ArrayLike, ids: Ids) -> Mask:
    """As `np.isin`, but it does not go through all of `ids`, which must ascend."""
    return np.asarray(ids.searchsorted(values, "right") > ids.searchsorted(values, "left"))


def rows_among(ids: Ids, chosen: Ids) -> NDArray[np.intp]:
    """Where in `ids`, which must ascend, each of `chosen` is. Any that is missing is left out."""
    return ids.searchsorted(chosen[are_among(chosen, ids)])


def mask_of(ids: Ids, chosen: Ids) -> Mask:
    """Which of `ids`, which must ascend, are among `chosen`."""
    mask = np.zeros(len(ids), bool)
    mask[rows_among(ids, chosen)] = True
    return mask
