from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.store import items
from newsfilter_app.store.database import open_store, transaction
from newsfilter_app.store.item_columns import read_items
from tests.support.stock import add, join_story

CHANGES = {
    "add": lambda db, _: add(db, "News"),
    "read": lambda db, item_id: items.set_read(db, [item_id], True),
    "star": lambda db, item_id: items.set_starred(db, [item_id], True),
    "join": lambda db, item_id: join_story(db, 1, item_id),
    "delete": lambda db, item_id: items.delete_unless_kept(db, [item_id]),
}


def assert_current(columns, db):
    assert np.array_equal(columns.arrays, read_items(db, None).arrays)


@given(st.lists(st.lists(st.tuples(st.sampled_from([*CHANGES]), st.integers(1, 5))), max_size=6))
def test_following_changes_gives_what_reading_afresh_gives(rounds):
    with TemporaryDirectory() as folder, open_store(Path(folder, "store")) as db, transaction(db):
        for _ in range(3):
            add(db, "News")
        columns = read_items(db, None)
        for changes in rounds:
            for name, item_id in changes:
                CHANGES[name](db, item_id)
            assert_current(columns := read_items(db, columns), db)


def test_a_reader_that_has_fallen_behind_reads_afresh(db):
    early, busy = add(db, "Early"), add(db, "Busy")
    columns = read_items(db, None)
    with transaction(db):
        items.set_read(db, [early], True)
        for turn in range(8000):
            items.set_starred(db, [busy], turn % 2 == 0)

    assert db["touched_items"].count <= 6000
    assert_current(read_items(db, columns), db)
