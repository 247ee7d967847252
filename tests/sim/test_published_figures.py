"""On the real corpora. `benchmarks.simulation` runs the whole of both papers."""

from collections import Counter

import pytest

from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.corpora.corpus import load_corpus, read_documents
from newsfilter_app.sim.experiment import Experiment
from newsfilter_app.sim.protocols.trec import stand_in
from newsfilter_app.sim.report.published import CELLS
from newsfilter_app.sim.run import simulate
from newsfilter_app.sim.scenario_files import load_scenario


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """Shared, so that Reuters is parsed once."""
    return Profile.locate(data_dir=tmp_path_factory.mktemp("data"))


@pytest.fixture
def reuters(corpora):
    return corpora / "reuters21578.tar.gz"


def test_reuters_has_the_papers_counts(reuters, profile):
    corpus = load_corpus("reuters", reuters, profile.cache_root)
    topics = Counter(document.topic for document in corpus.documents)
    assert (topics["acq"], topics["earn"], topics.total() - topics[None]) == (2429, 3968, 21_559)
    pool = stand_in(corpus, load_scenario("trec-a").categories)
    sizes = Counter(document.topic for document in pool.documents)
    assert sizes == {"1": 533, "3": 2180, "4": 437, "5": 549, "6": 867}


def test_the_newsgroups_are_all_there(corpora):
    posts = read_documents("newsgroups", corpora / "20news-19997.tar.gz")
    assert (len(posts), len({post.topic for post in posts})) == (19_997, 20)


def test_the_svm_is_within_three_points_of_the_1998_paper(reuters, profile):
    results = simulate(Experiment(load_scenario("trec-a"), reuters, learners=("svm",)), profile)
    assert [len(run.trials) for run in results.runs] == [4] * 4
    for run in results.runs:
        published = CELLS["trec-a", "svm", run.setup.memory][0]
        assert 100 * run.measures["accuracy"] == pytest.approx(published, abs=3)


def test_a_few_labels_come_close_to_all_as_in_the_2010_paper(reuters, profile):
    methods = ("none", "uncertain", "all")
    results = simulate(
        Experiment(load_scenario("reuters-shift"), reuters, methods=methods), profile
    )
    none, uncertain, every = (run.measures["class_accuracy"] for run in results.runs)
    assert none + 0.2 < uncertain < every < uncertain + 0.05
