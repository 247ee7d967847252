"""The streams that the learning benchmarks replay, and the running of one method on one."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean

import numpy as np

from newsfilter_app.learn.features import Extractor, Features
from newsfilter_app.learn.options import DEFAULT, LearnerOptions
from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.app_method import AppMethod, text_of
from newsfilter_app.sim.corpora.corpus import Corpus, load_corpus
from newsfilter_app.sim.lindstrom import BalancedWindow
from newsfilter_app.sim.metrics import mean_measures
from newsfilter_app.sim.readers import READERS
from newsfilter_app.sim.replay import Method, replay
from newsfilter_app.sim.scenarios import Phase, Scenario, load_scenario
from newsfilter_app.sim.streams import Stream, build_stream

ARCHIVES = {
    "reuters": "reuters21578.tar.gz",
    "newsgroups": "20news-19997.tar.gz",
    "spamassassin": "spamassassin.tar.gz",
}


def phases(corpus: str, *interests: str, first_change: float | None = None) -> Scenario:
    """Equal phases, each liking the topics that one of `interests` names."""
    starts = [n / len(interests) for n in range(len(interests))]
    if first_change:
        starts[1] = first_change
    liked = [tuple(interest.split()) for interest in interests]
    name = " > ".join(dict.fromkeys(interests))
    return Scenario(name, corpus, tuple(map(Phase, liked, starts)))


SEVEN = [
    load_scenario(name)
    for name in (
        *("reuters-shift", "reuters-drift", "reuters-return"),
        *("newsgroups-shift", "newsgroups-drift", "newsgroups-return", "spam"),
    )
]

# Pairs of interests, the old and the new. No setting was chosen by its results on KEPT_ASIDE.
TUNED_ON = [
    ("reuters", "acq", "earn"),
    ("reuters", "earn", "crude trade"),
    ("reuters", "crude acq", "grain trade"),
    ("newsgroups", "alt.atheism soc.religion.christian talk.religion.misc", "comp.*"),
    ("newsgroups", "sci.space rec.sport.hockey", "sci.med rec.autos"),
    ("newsgroups", "comp.*", "sci.space"),
]
KEPT_ASIDE = [
    ("reuters", "money-fx interest", "ship sugar coffee"),
    ("reuters", "grain", "money-fx interest"),
    ("newsgroups", "sci.crypt", "rec.sport.baseball"),
    ("newsgroups", "talk.politics.*", "misc.forsale rec.motorcycles"),
    ("newsgroups", "rec.motorcycles sci.electronics", "talk.politics.mideast talk.politics.guns"),
]

# Phases of about 20 batches, and of 100 or more.
SHORT_PHASES = [
    phases("reuters", *["acq", "earn", "crude trade grain"] * 3, "acq"),
    phases("newsgroups", *["comp.*", "rec.*", "talk.politics.*", "sci.*"] * 2, "comp.*", "rec.*"),
]
LONG_PHASES = [
    phases("reuters", "crude acq", "grain trade"),
    phases("newsgroups", "sci.space rec.sport.hockey", "sci.med rec.autos"),
]


@cache
def corpus_named(name: str) -> Corpus:
    archive = Path(os.environ["NEWSFILTER_CORPORA"], ARCHIVES[name])
    return load_corpus(name, archive, Profile.locate().cache_root)


@cache
def features_of_corpus(name: str) -> Features:
    """An item's features depend on it alone, so computing them ahead tells a method nothing."""
    texts = [text_of(document.entry) for document in corpus_named(name).documents]
    extractor, ids = Extractor(), np.arange(len(texts))
    parts = [slice(at, at + 1000) for at in range(0, len(texts), 1000)]
    return Features.join([extractor.extract(ids[part], texts[part]) for part in parts])


@lru_cache(maxsize=30)
def stream_of(scenario: Scenario, seed: int) -> Stream:
    return build_stream(corpus_named(scenario.corpus), scenario, seed)


@dataclass(frozen=True)
class Setup:
    """A method of `newsfilter simulate`, and the conditions that it works under."""

    method: str = "app"
    labels: int = 15
    wrong_share: float = 0.0
    options: LearnerOptions = DEFAULT


@dataclass(frozen=True)
class Result:
    class_accuracy: float
    r_precision: float
    labels: float  # in each batch of 100
    rounds: int
    notices: tuple[int, ...]  # the batch whose ratings brought each one
    changes: tuple[int, ...]  # the batch in which each true change began


def method_for(setup: Setup, scenario: Scenario, seed: int) -> Method:
    if not setup.method.startswith("app"):
        return BalancedWindow()
    method = READERS.get(setup.method, AppMethod)(seed, setup.options)
    method.features_of = lambda batch: features_of_corpus(scenario.corpus)[batch.ids]
    return method


def run(setup: Setup, scenario: Scenario, seed: int) -> Result:
    stream, method = stream_of(scenario, seed), method_for(setup, scenario, seed)
    outcomes, notices = [], []
    for outcome in replay(stream, method, setup.labels, wrong_share=setup.wrong_share, seed=seed):
        outcomes.append(outcome)
        if isinstance(method, AppMethod):
            notices += [len(outcomes)] * (len(method.history.changes) - len(notices))
    means = mean_measures(outcome.measures for outcome in outcomes)
    return Result(
        means.class_accuracy,
        means.r_precision,
        fmean(outcome.labels_used for outcome in outcomes),
        len(outcomes),
        tuple(notices),
        tuple(first for first, _ in stream.changes),
    )
