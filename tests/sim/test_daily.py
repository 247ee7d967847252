from dataclasses import replace
from math import isnan

import numpy as np
import pytest

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.corpora.documents import Document
from newsfilter_app.sim.methods.catalogue import make_method
from newsfilter_app.sim.methods.interface import Listing
from newsfilter_app.sim.protocols import daily
from newsfilter_app.sim.protocols.catalogue import CHANGES
from newsfilter_app.sim.protocols.episode import Draw, Material
from newsfilter_app.sim.scenarios import Phase, Scenario
from tests.support.simulation import small_corpus

CORPUS = small_corpus(1500).with_features()
PHASES = (Phase(("crude", "acq")), Phase(("crude", "grain"), start=0.5))
SWAP = Scenario("swap", "reuters", PHASES, days=6, batch_size=100, rates=4, labels=0)


def play(method, scenario=SWAP, corpus=CORPUS):
    [episode] = daily.episodes(Material(corpus), scenario, Draw(0, 0))
    return episode.play(method, scenario.labels)


class LikesOil:
    """Cheats, by looking up each document's topic."""

    window = 0

    def start(self, batch, labels):
        self.started_with, self.rated = len(batch), []

    def score(self, batch):
        self.topics = np.array([CORPUS.documents[place].topic for place in batch.ids])
        return np.where(self.topics == "crude", 1.0, -1.0)

    def listing(self):
        return Listing(np.flatnonzero(self.topics == "crude")[:10], self.topics == "acq")

    def learn(self, oracle):
        self.rated += zip(
            self.topics[oracle.volunteered], oracle.ask(oracle.volunteered), strict=True
        )


def test_the_reader_starts_from_nothing_and_rates_from_the_top_of_the_list():
    trial = play(method := LikesOil(), replace(SWAP, measured_from=4))
    assert (method.started_with, method.rated) == (0, [("crude", True)] * 24)
    before = trial.outcomes[2].measures
    assert (before["top_liked"], before["top_interests"], before["others_hidden"]) == (0.5, 1, 0)
    assert 0.3 < before["liked_hidden"] < 0.7
    assert (trial.measures["liked_hidden"], trial.measures["stayed_recall"]) == (0, 1)
    assert isnan(trial.measures["notices"])


def test_some_answers_are_wrong():
    play(method := LikesOil(), replace(SWAP, days=15, rates=10, wrong=0.2))
    assert 0.7 < np.mean([liked for _, liked in method.rated]) < 0.9


def test_a_question_about_an_earlier_day_is_answered_by_todays_taste():
    class AsksAboutYesterday(LikesOil):
        yesterday = None

        def learn(self, oracle):
            if self.yesterday is not None:
                row = np.argmax(self.yesterday == "acq") - len(self.yesterday)
                self.rated += oracle.ask([row]).tolist()
            self.yesterday = self.topics

    play(method := AsksAboutYesterday(), replace(SWAP, labels=1))
    assert method.rated == [True, True, False, False, False]


def test_the_real_tray_spends_a_third_of_its_budget_once_it_has_settled():
    steady = replace(SWAP, phases=PHASES[:1], days=10, rates=0, labels=10)
    trial = play(make_method("app-thrifty", CHANGES, 0), steady)
    assert [outcome.labels_used for outcome in trial.outcomes] == [10] * 6 + [4] * 4
    assert trial.outcomes[-1].measures["top_liked"] == 1
    assert trial.measures["notices"] == 0


def test_the_whole_app_hides_what_is_disliked_and_announces_a_change():
    phases = (Phase(("crude",)), Phase(("grain",), start=0.6))
    trial = play(
        make_method("app", CHANGES, 0),
        replace(SWAP, phases=phases, days=25, batch_size=60, labels=12),
    )
    settled = trial.outcomes[12].measures
    assert (settled["liked_hidden"], trial.measures["notices"]) == (0, 1)
    assert settled["others_hidden"] > 0.3


@pytest.mark.parametrize("name", CHANGES.all_methods)
def test_no_method_is_moved_by_what_comes_later(name):
    scenario = replace(SWAP, labels=6, batch_size=40)
    [episode] = daily.episodes(Material(CORPUS), scenario, Draw(0, 0))
    early = set(episode._arrivals.ids[: 3 * 40].tolist())
    rewritten = [
        each if place in early else Document(Entry("", "zebra oil merger"), "trade")
        for place, each in enumerate(CORPUS.documents)
    ]
    same, altered = (
        [*map(repr, play(make_method(name, CHANGES, 0), scenario, corpus).outcomes)]
        for corpus in (CORPUS, Corpus.of(rewritten))
    )
    assert same[:3] == altered[:3]
    assert same[3] != altered[3]


def test_a_reply_is_left_out_beside_the_post_that_it_answers():
    titles = ["Oil", "Re: oil", "Wheat", "RE: Re:Oil", "", ""]
    corpus = Corpus.of([Document(Entry(title, "text"), "") for title in titles])
    assert daily.first_of_each_thread(corpus, range(6)) == [0, 2, 4, 5]


def test_too_many_days_for_the_corpus():
    with pytest.raises(NewsfilterError, match="16 days of 100 take 1,600, and there are 1,500"):
        play(LikesOil(), replace(SWAP, days=16))


def test_cases_of_ones_own_are_reported_apart(cli, tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        'corpus = "demo"\ndays = 4\nbatch_size = 30\nlabels = 5\n'
        '[[case]]\nname = "same"\nphase = [{relevant = ["space"]}]\n[[case]]\nname = "other"\n'
        'phase = [{relevant = ["space"]}, {start = 0.5, relevant = ["cooking"]}]\n'
    )
    result = cli("simulate", path, "--method", "app", "--out", tmp_path, "--json").json
    runs = [(run["case"], run["stayed_recall"] is None) for run in result["runs"]]
    assert runs == [("same", False), ("other", True)]
    assert result["changes"] == [{"first": 3, "last": 3}]
    assert (tmp_path / "mine-other.png").exists()
    assert len(cli("simulate", path, "--case", "same", "--json").json["runs"]) == 3
