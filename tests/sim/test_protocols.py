from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.learn.window_rule import WindowRule
from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.corpora.documents import Document
from newsfilter_app.sim.methods.app_learner import AppLearner
from newsfilter_app.sim.methods.interface import Oracle
from newsfilter_app.sim.methods.klinkenberg import WindowedLearner
from newsfilter_app.sim.methods.lindstrom import BalancedWindow, at_random, nearest_the_hyperplane
from newsfilter_app.sim.metrics import mean_measures
from newsfilter_app.sim.names import LEARNERS
from newsfilter_app.sim.protocols.replay import replay
from newsfilter_app.sim.protocols.streams import build_stream
from newsfilter_app.sim.protocols.trec import deal_stream, draw_collection, share_out
from newsfilter_app.sim.scenario_files import load_scenario
from newsfilter_app.sim.scenarios import Phase, Scenario
from newsfilter_app.sim.words import count_words
from tests.support.simulation import TREC_TOPICS, small_corpus

CORPUS = small_corpus(420)
PHASES = (Phase(("crude",)), Phase(("acq",), start=0.5))
SHIFT = Scenario("shift", "reuters", PHASES, batch_size=40, first_per_class=10)
STREAM = build_stream(CORPUS, SHIFT)


def trec_collection(count):
    numbers = {topic: number for number, topic in TREC_TOPICS.items()}
    corpus = small_corpus(count)
    documents = [replace(each, topic=numbers[each.topic]) for each in corpus.documents]
    return Corpus(documents, corpus.counts)


class Recorder:
    """A method that asks about everything, and keeps the answers."""

    window = 0

    def start(self, batch, labels):
        self.answers = []

    def score(self, batch):
        return np.ones(len(batch))

    def learn(self, oracle):
        self.answers += list(oracle.ask(range(oracle.budget)))


def test_words_are_stemmed_and_stop_words_and_numbers_dropped():
    counts = count_words([Entry("The Running", "runs, 42 dogs"), Entry("", "dog")])
    assert counts.toarray().tolist() == [[1, 2], [1, 0]]


def test_the_first_of_each_class_are_taken_out_and_the_rest_keep_their_order():
    first, *later = STREAM.batches
    assert list(first.ids) == [*range(13), *range(15, 50, 5)]
    assert STREAM.labels[0].sum() == 10
    assert list(np.concatenate([b.ids for b in later])) == sorted({*range(420)} - {*first.ids})
    assert [len(batch) for batch in later] == [40] * 10


def test_labels_follow_the_interest_and_the_change_is_marked():
    liked = [
        {CORPUS.documents[place].topic for place in batch.ids[labels]}
        for batch, labels in zip(STREAM.batches, STREAM.labels, strict=True)
    ]
    assert liked == [{"crude"}] * 6 + [{"acq"}] * 5
    assert STREAM.changes == ((6, 6),)


def test_a_misspelt_topic_is_named():
    with pytest.raises(NewsfilterError, match=r"topic 'crud'\. The closest are: crude"):
        build_stream(CORPUS, replace(SHIFT, phases=(Phase(("crud",)),)))


def test_a_stream_of_ones_own_has_no_topics_to_shift_between():
    with pytest.raises(NewsfilterError, match=r"topic 'crude'\. The closest are: relevant"):
        build_stream(CORPUS, replace(SHIFT, corpus="stream"))


def test_the_oracle_keeps_to_its_budget():
    oracle = Oracle(np.array([True, False, True]), budget=2)
    assert list(oracle.ask([2, 1])) == [True, False]
    assert (list(oracle.ask([2])), oracle.used) == ([True], 2)
    with pytest.raises(ValueError, match="budget of 2"):
        oracle.ask([0])


def test_wrong_answers_mislead_the_method_but_not_the_measures():
    honest, misled = Recorder(), Recorder()
    outcomes = [*replay(STREAM, honest, 40)], [*replay(STREAM, misled, 40, wrong_share=0.2)]
    assert 0.15 < np.mean(np.not_equal(honest.answers, misled.answers)) < 0.25
    assert outcomes[0] == outcomes[1]


def test_uncertainty_sampling_starts_at_the_hyperplane():
    assert list(nearest_the_hyperplane(np.array([-2, 0.5, -0.1, 1]))) == [2, 1, 3, 0]


def test_a_new_example_replaces_the_oldest_of_its_own_class():
    words = ["oil", "oil", "wheat", "wheat", "bond", "bond", "bond", "oil", "wheat"]
    corpus = Corpus.of([Document(Entry(word, ""), "") for word in words])
    method, batch = BalancedWindow(), type(STREAM.batches[0]).of
    method.start(batch(corpus, np.arange(4)), np.array([True, True, False, False]))
    method.score(batch(corpus, np.arange(4, 9)))
    method.learn(Oracle(np.array([True, True, True, False, False]), budget=5))
    # The window is now bond, bond against oil, wheat.
    bond, oil, wheat = method.score(batch(corpus, np.arange(6, 9)))
    assert (method.window, oil) == (4, pytest.approx(wheat, abs=1e-3))
    assert bond > 0 > oil


def test_a_method_recovers_from_a_shift_only_with_labels():
    def at_the_end(labels):
        return [*replay(STREAM, BalancedWindow(at_random(0)), labels)][-1]

    assert at_the_end(0).measures["recall"] < 0.3
    assert at_the_end(20).measures["recall"] == 1
    assert (at_the_end(20).labels_used, at_the_end(20).window) == (20, 20)


METHODS = {
    "app": (AppLearner, 8),
    "uncertain": (BalancedWindow, 8),
    "random": (lambda: BalancedWindow(at_random(0)), 8),
    **{
        name: (lambda name=name: WindowedLearner(name, "adaptive", WindowRule()), 40)
        for name in LEARNERS
    },
}


@pytest.mark.parametrize("name", METHODS)
def test_changing_later_batches_changes_no_earlier_result(name):
    make, labels = METHODS[name]
    cut = STREAM.batches[8].ids[0]
    rewritten = [
        Document(Entry("aardvark zebra", "oil merger wheat " * (n % 4)), "acq" if n % 3 else "")
        for n in range(len(CORPUS.documents) - cut)
    ]
    altered = build_stream(Corpus.of([*CORPUS.documents[:cut], *rewritten]), SHIFT)
    before, after = ([*map(repr, replay(each, make(), labels))] for each in (STREAM, altered))
    assert before[:7] == after[:7]
    assert before[7] != after[7]


def test_trec_categories_are_dealt_evenly_and_no_document_comes_twice():
    scenario = load_scenario("trec-a")
    collection = draw_collection(trec_collection(4300), scenario, seed=0)
    stream = deal_stream(collection, scenario, seed=0)
    assert len(collection.documents) == 2608
    assert [len(batch) for batch in stream.batches] == [130] * 20
    assert len({place for batch in stream.batches for place in batch.ids}) == 2600
    counts = [Counter(collection.documents[n].topic for n in b.ids) for b in stream.batches]
    assert all(np.ptp([each[topic] for each in counts]) <= 1 for topic in TREC_TOPICS)
    assert [labels.sum() for labels in stream.labels] == [
        each["1" if number < 10 else "3"] for number, each in enumerate(counts)
    ]


@pytest.mark.parametrize(("name", "change"), [("trec-a", (10, 10)), ("trec-b", (8, 11))])
def test_the_trec_changes_are_marked(name, change):
    assert deal_stream(trec_collection(100), load_scenario(name), seed=0).changes == (change,)


def test_each_memory_keeps_its_own_window_and_the_adaptive_one_does_best():
    stream = deal_stream(trec_collection(400), load_scenario("trec-a"), seed=0)
    batches_kept = {
        "full": list(range(1, 20)),
        "none": [1] * 19,
        "fixed": [1, 2] + [3] * 17,
        "adaptive": [1, 2, 3, 3, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8, 9],
    }
    accuracy = {}
    for memory, kept in batches_kept.items():
        outcomes = [
            *replay(stream, WindowedLearner("naive-bayes", memory, WindowRule(alpha=20)), 20)
        ]
        assert [outcome.window / 20 for outcome in outcomes] == kept
        accuracy[memory] = mean_measures(outcome.measures for outcome in outcomes)["accuracy"]
    assert max(accuracy, key=accuracy.get) == "adaptive"
    assert min(accuracy, key=accuracy.get) == "full"


def test_a_document_of_two_topics_goes_to_the_shorter_and_is_relevant_to_both():
    scenario, collection = load_scenario("trec-a"), trec_collection(100)
    documents = [replace(each, topics=(each.topic,)) for each in collection.documents]
    documents[0] = replace(documents[0], topics=("1", "3"))
    documents = share_out(documents, scenario.categories)
    assert documents[0].topic == "3"
    for seed in range(8):
        stream = deal_stream(Corpus(documents, collection.counts), scenario, seed)
        assert np.concatenate(stream.labels)[np.concatenate([b.ids for b in stream.batches]) == 0]
