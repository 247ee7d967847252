from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.ranking.history import HistoryLoader
from newsfilter_app.records.ratings import Evidence, EvidenceKind

SITTINGS = st.tuples(st.integers(0, 25), st.booleans(), st.booleans())


@given(st.lists(SITTINGS, max_size=12), st.randoms())
def test_a_history_that_is_kept_up_equals_one_that_is_read_afresh(sittings, chance):
    loader, evidence, now, number = HistoryLoader(), [], 0, 0
    for count, is_later, takes_one_back in sittings:
        now += is_later
        evidence = evidence[takes_one_back:]
        for _ in range(count):
            number += 1
            votes, liked = (chance.uniform(-1, 1),) * 4, chance.random() < 0.5
            evidence.append(Evidence(number, number, EvidenceKind.THUMB, liked, now, votes))
        kept, fresh = loader.load(evidence, []), HistoryLoader().load(evidence, [])
        assert (kept.examples, kept.window_sizes) == (fresh.examples, fresh.window_sizes)
