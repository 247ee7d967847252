"""The narrow columns of every item, kept in memory and up to date."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.store.columns import Ids, columns
from newsfilter_app.store.database import Database

# The small values are read as one number, two bits each, since each column costs a pass.
_STATES = ("read", "starred", "personal", "form", "authentication")
_PACKED = " + ".join(f"({name} << {2 * place})" for place, name in enumerate(_STATES))
_COLUMNS = ("id", "group_id", "source_id", "published", _PACKED)
_TOUCHED = "FROM touched_items WHERE id > :since"


@dataclass(frozen=True, eq=False)
class ItemColumns:
    """An array for each of `_COLUMNS`, by ascending id."""

    arrays: list[Ids]
    last_touch: int  # the newest entry of `touched_items` that they take account of

    def state(self, name: str) -> NDArray[np.int8]:
        return (self.arrays[-1] >> 2 * _STATES.index(name) & 3).astype(np.int8)


def read_items(db: Database, earlier: ItemColumns | None) -> ItemColumns:
    """Given an `earlier` reading, it reads only what has changed. Call it inside a transaction."""
    first, last = db.execute(
        """SELECT ifnull((SELECT min(id) FROM touched_items), 0),
            ifnull((SELECT max(id) FROM touched_items), 0)"""
    ).fetchone()
    if earlier and len(earlier.arrays[0]) and first - 1 <= earlier.last_touch <= last:
        return ItemColumns(_updated(db, earlier), last)
    return ItemColumns(_read(db, ""), last)


def _updated(db: Database, earlier: ItemColumns) -> list[Ids]:
    known_ids, since = earlier.arrays[0], earlier.last_touch
    newest = int(known_ids[-1])
    arrived = _read(db, "WHERE id > :newest", newest=newest)
    [touched] = columns(db, ["item_id"], _TOUCHED, since=since)
    if not (len(touched) or len(arrived[0])):
        return earlier.arrays
    arrays = [np.concatenate(pair) for pair in zip(earlier.arrays, arrived, strict=True)]

    where = f"WHERE id IN (SELECT item_id {_TOUCHED}) AND id <= :newest"
    changed = _read(db, where, since=since, newest=newest)
    for array, values in zip(arrays, changed, strict=True):
        array[np.searchsorted(known_ids, changed[0])] = values

    if len(deleted := np.setdiff1d(touched[touched <= newest], changed[0])):
        remains = ~np.isin(arrays[0], deleted)
        return [array[remains] for array in arrays]
    return arrays


def _read(db: Database, where: str, **values: object) -> list[Ids]:
    arrays = columns(db, _COLUMNS, f"FROM items {where}", **values)
    by_id = np.argsort(arrays[0], kind="stable")
    return [array[by_id] for array in arrays]
