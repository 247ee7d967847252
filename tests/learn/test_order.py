import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.learn.order import Band, best_first

ITEMS = st.lists(
    st.tuples(
        st.sampled_from(Band),
        st.floats(-2, 2, width=32) | st.just(np.nan),
        st.integers(0, 10_000),
        st.integers(1, 3),
    )
)


def ordered(items):
    kinds = (np.int8, np.float32, np.int64, np.int64)
    return best_first(
        *(np.array([item[n] for item in items], k) for n, k in enumerate(kinds))
    ).tolist()


@given(ITEMS)
def test_every_item_gets_one_place_and_no_score_lifts_it_out_of_its_band(items):
    order = ordered(items)
    assert sorted(order) == list(range(len(items)))
    assert [items[row][0] for row in order] == sorted(item[0] for item in items)


def test_news_is_by_score_and_people_are_by_date():
    news, people = ([(band, 1.0, 10, 1), (band, 0.5, 20, 1)] for band in (Band.WANTED, Band.PEOPLE))
    assert (ordered(news), ordered(people)) == ([0, 1], [1, 0])
