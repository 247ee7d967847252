import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.features import Extractor, Features, Text, column_of

TEXTS = st.builds(Text, st.text(), st.text(), st.text(max_size=5), st.text(max_size=5))


def extract(*texts):
    return Extractor().extract(range(len(texts)), texts)


def test_the_title_and_origins_count_three_times():
    counts = extract(Text("Comet", "comets orbit", "feed", "ann@example.org")).counts.toarray()[0]
    terms = ["comet", "orbit", "source:feed", "sender:ann@example.org", "domain:@example.org"]
    assert counts[list(map(column_of, terms))].tolist() == [38, 16, 34, 34, 34]  # 16 (1 + ln n)
    assert np.count_nonzero(counts) == 5


@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_an_items_features_depend_on_it_alone_and_survive_storing(texts):
    together = Features.unpack(list(extract(*texts).packed()))
    alone = Features.join([extract(text) for text in texts])
    assert (together.counts != alone.counts).nnz == 0
    assert np.array_equal(together.embeddings, alone.embeddings)


def test_forgetting_words_changes_no_features(monkeypatch):
    monkeypatch.setattr(Extractor, "_WORD_LIMIT", 1)
    extractor, text = Extractor(), Text("Comet", "in orbit")
    extractor.extract([0], [Text("Flour", "and butter")])
    assert list(extractor.extract([0], [text]).packed()) == list(extract(text).packed())


def test_a_collection_gives_items_in_any_order_across_blocks():
    features = extract(*(Text(f"word{n}", "") for n in range(6)))
    taken = Collection([features[:2], features[2:3], features[3:]]).take([5, 0, 3, 0])
    assert list(taken.packed()) == list(features[np.array([5, 0, 3, 0])].packed())


def test_only_the_embeddings_that_exist_take_room_in_the_store():
    features = extract(Text("Comet", ""), Text("Flour", ""))
    features.embeddings[1] = 7
    packed = list(features.packed())
    assert [len(row[-1]) for row in packed] == [0, 384]
    assert np.array_equal(Features.unpack(packed).embeddings, features.embeddings)
