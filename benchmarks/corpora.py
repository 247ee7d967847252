"""Finds the corpora in the folder that NEWSFILTER_CORPORA names."""

import os
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.corpora.corpus import load_corpus
from newsfilter_app.sim.experiment import Experiment
from newsfilter_app.sim.scenario_files import load_scenario

FILE_NAMES = {
    **dict.fromkeys(("trec", "reuters"), "reuters21578*"),
    "newsgroups": "20news-19997*",
    "spamassassin": "spamassassin*",
    **dict.fromkeys(("libraries", "screening"), "people"),
}
SCENARIOS_2010 = (
    *("reuters-shift", "reuters-drift", "newsgroups-shift", "newsgroups-drift", "spam"),
    *("reuters-return", "newsgroups-return"),
)


def path_of(corpus):
    folder = os.environ.get("NEWSFILTER_CORPORA")
    if not (found := folder and sorted(Path(folder).glob(FILE_NAMES[corpus]))):
        sys.exit(f"Set NEWSFILTER_CORPORA to a folder that holds {FILE_NAMES[corpus]}")
    return found[0]


@cache
def corpus_named(name):
    return load_corpus(name, path_of(name), Profile.locate().cache_root)


def experiment_on(name, part, sizes=None, **choices):
    """The two parts have different seeds too."""
    scenario = replace(load_scenario(name), **sizes or {})
    seed = int(part == "kept-aside")
    return Experiment(scenario, path_of(scenario.corpus), part=part, seed=seed, **choices)
