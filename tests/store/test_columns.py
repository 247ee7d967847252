import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.store.columns import are_among, mask_of

IDS = st.integers(0, 30)


@given(st.lists(IDS), st.sets(IDS))
def test_the_quick_search_for_ids_agrees_with_the_plain_one(values, ids):
    found = are_among(values, np.array(sorted(ids), np.int64))
    assert found.tolist() == [value in ids for value in values]


@given(st.sets(IDS), st.lists(IDS))
def test_a_mask_leaves_out_the_chosen_ids_that_are_missing(ids, chosen):
    mask = mask_of(np.array(sorted(ids), np.int64), np.array(chosen, np.int64))
    assert mask.tolist() == [each in chosen for each in sorted(ids)]
