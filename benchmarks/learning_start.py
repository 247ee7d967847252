"""How good the list is after a new user's first ratings, on items as short as a feed's."""

from functools import cache

import numpy as np

from benchmarks.corpora import corpus_named
from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.examples import SCORE, Example
from newsfilter_app.learn.features import Extractor, Text
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.options import DEFAULT
from newsfilter_app.learn.training import TrainingSet
from newsfilter_app.sim.metrics import mean_measures, measure
from newsfilter_app.sim.scenarios import Phase

NARROW = "reuters", ("acq", "crude", "trade", "grain", "money-fx")
BROAD = "newsgroups", ("comp.*", "rec.*", "sci.*", "talk.politics.*")
_ITEMS = 10_000  # in the list, drawn at random
_CHARACTERS = 200
_DRAWS = 4  # for each seed


@cache
def _short_items(corpus, seed):
    documents = [d for d in corpus_named(corpus).documents if d.entry.title and d.entry.text]
    places = np.random.default_rng(seed).permutation(len(documents))[:_ITEMS]
    drawn = [documents[place] for place in places]
    texts = [Text(d.entry.title, d.entry.text[:_CHARACTERS]) for d in drawn]
    return drawn, Extractor().extract(np.arange(len(texts)), texts)


def first_ratings(case, ups, downs, seeds, options=DEFAULT):
    """The measures of the unrated items, as means over topics and random draws."""
    corpus, topics = case
    return mean_measures(
        _one_start(corpus, topic, ups, downs, seed, draw, options)
        for seed in seeds
        for topic in topics
        for draw in range(_DRAWS)
    )


def _one_start(corpus, topic, ups, downs, seed, draw, options):
    documents, features = _short_items(corpus, seed)
    taste = Phase((topic,), 0)
    liked = np.array([any(map(taste.likes, document.topics)) for document in documents])
    order = np.random.default_rng([seed, draw]).permutation(len(liked))
    rated = [*order[liked[order]][:ups], *order[~liked[order]][:downs]]
    history = RatingHistory(options)
    history.add(Example(row, row, bool(liked[row]), 0) for row in rated)
    model = TrainingSet(Collection([features]), history, features.ids).fit()
    scores = model.with_scores(model.votes(features), history.weights)[:, SCORE]
    return measure(np.delete(liked, rated), np.delete(scores, rated))
