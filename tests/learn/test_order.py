import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.learn.order import Band, best_first, staleness, with_explorations

ITEMS = st.lists(
    st.tuples(
        st.sampled_from(Band),
        st.floats(-2, 2, width=32) | st.just(np.nan),
        st.integers(0, 10_000),
        st.integers(1, 3),
        st.integers(-1, 2),
    )
)


def ordered(items):
    kinds = (np.int8, np.float32, np.int64, np.int64, np.int16)
    return best_first(
        *(np.array([item[n] for item in items], k) for n, k in enumerate(kinds))
    ).tolist()


@given(ITEMS)
def test_every_item_gets_one_place_and_no_score_lifts_it_out_of_its_band(items):
    order = ordered(items)
    assert sorted(order) == list(range(len(items)))
    assert [items[row][0] for row in order] == sorted(item[0] for item in items)


def test_news_is_by_score_and_people_are_by_date():
    news, people = (
        [(band, 1.0, 10, 1, 0), (band, 0.5, 20, 1, 0)] for band in (Band.WANTED, Band.PEOPLE)
    )
    assert (ordered(news), ordered(people)) == ([0, 1], [1, 0])


def test_a_weaker_subject_gets_its_turn():
    items = [(Band.WANTED, 2 - n / 100, 0, 1, 0) for n in range(30)] + [(Band.WANTED, 1.5, 0, 1, 1)]
    assert 1 <= ordered(items).index(30) < 10


def test_an_item_goes_stale_at_the_pace_of_its_source():
    day = 86_400
    wire, blog = 100 * day - np.arange(0, 20 * day, 3600), 100 * day - np.arange(0, 80, 7) * day
    stale = staleness(np.r_[wire, blog], np.repeat([1, 2], [len(wire), len(blog)]))
    assert stale[0] == stale[len(wire)] == 0
    assert stale[7 * 24] > 1 > 0.25 > stale[len(wire) + 1]  # both are a week old


def test_explorations_come_at_even_places_of_the_news_and_nothing_is_lost():
    bands = np.array([Band.LETTERS] + [Band.WANTED] * 6 + [Band.MAYBE] * 3 + [Band.HIDDEN], np.int8)
    rows = with_explorations(np.arange(11), bands, np.array([9, 99, 7]), spacing=3)
    assert rows.tolist() == [0, 1, 2, 9, 3, 4, 7, 5, 6, 8, 10]
