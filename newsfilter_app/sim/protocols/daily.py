"""A reader who starts from nothing, looks at the top of each day's list, and rates a little."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from math import nan

import numpy as np

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.learn.features import Features
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.methods.interface import (
    Batch,
    Listens,
    Listing,
    Method,
    Oracle,
    listing_of,
    notices_of,
)
from newsfilter_app.sim.metrics import Labels, Measures, Rows, Scores, mean_measures, measure, share
from newsfilter_app.sim.names import TOP
from newsfilter_app.sim.protocols.episode import Draw, Episode, Material, Slips
from newsfilter_app.sim.protocols.streams import check_topics
from newsfilter_app.sim.results import Outcome, Trial
from newsfilter_app.sim.scenarios import Scenario

_CHANCES_OF_OPENING = 0.6, 0.05  # an item that is liked, and another
_REPLY = re.compile(r"^(re: *)+")


def episodes(material: Material, scenario: Scenario, draw: Draw) -> list[Episode]:
    corpus = material.corpus
    places = [n for n, document in enumerate(corpus.documents) if document.topic is not None]
    check_topics(scenario, {str(corpus.documents[place].topic) for place in places})
    if scenario.one_per_thread:
        places = first_of_each_thread(corpus, places)
    if len(places) < (needed := scenario.days * scenario.batch_size):
        raise NewsfilterError(
            f"Too few documents: {scenario.days} days of {scenario.batch_size} take {needed:,}, "
            f"and there are {len(places):,}."
        )
    drawn = np.random.default_rng([draw.seed, 6]).permutation(places)[:needed]
    topics = [str(corpus.documents[place].topic) for place in drawn]
    texts, liked = dict(scenario.phrases), scenario.phases[0].relevant if scenario.typed else ()
    if untold := set(liked) - texts.keys():
        raise NewsfilterError(f"The scenario has no phrase to type for {min(untold)}.")
    phrases = {texts[topic]: material.phrases.get(topic) for topic in liked}
    return [Days(Batch.of(corpus, drawn), topics, phrases, scenario, draw.seed)]


class Days(Episode):
    def __init__(
        self,
        arrivals: Batch,
        topics: list[str],
        phrases: Mapping[str, Features | None],
        scenario: Scenario,
        seed: int,
    ) -> None:
        self._arrivals, self._scenario, self._seed = arrivals, scenario, seed
        self._topics, self._topic_numbers = np.unique(topics, return_inverse=True)
        # A document is liked while its topic's chance is above its own number.
        self._luck = np.random.default_rng([seed, 7]).random(len(topics))
        self.documents, self._phrases = len(arrivals), phrases
        self.changes = tuple(
            (self._day_at(phase.start), self._day_at(phase.start + phase.fade))
            for phase in scenario.phases[1:]
        )
        deeds = [f"rates {scenario.rates} of the top {TOP}"] * bool(scenario.rates)
        deeds += [f"answers up to {scenario.labels} questions"] * bool(scenario.labels)
        deeds += ["opens some of the top"] * scenario.opens
        self.setting = (
            f"{scenario.days} days of {scenario.batch_size} documents, measured from day"
            f" {scenario.measured_from}."
            f" Each day the reader {' and '.join(deeds) or 'rates nothing'}."
            f"{' The interests were typed on the first day.' * scenario.typed}"
        )

    def play(self, method: Method, budget: int) -> Trial:
        scenario, size = self._scenario, self._scenario.batch_size
        slips, eye = Slips(scenario.wrong, self._seed), np.random.default_rng([self._seed, 8])
        method.start(self._arrivals[np.arange(0)], np.zeros(0, bool))
        for phrase, features in self._phrases.items():
            if features and isinstance(method, Listens):
                method.hear(phrase, features)
        outcomes = []
        for day in range(scenario.days):
            today, liked = np.arange(day * size, (day + 1) * size), self._liked_on(day)
            scores = method.score(self._arrivals[today])
            listing, window = listing_of(method, scores), method.window
            measures = self._measure(self._topic_numbers[today], liked[today], scores, listing)
            rated = eye.permutation(listing.order[:TOP])[: scenario.rates]
            answers = slips.spoil(liked)
            oracle = Oracle(answers[today], budget, rated, answers[: today[0]])
            if scenario.opens:
                top, chances = listing.order[:TOP], np.where(liked[today], *_CHANCES_OF_OPENING)
                is_opened = (eye.random(size) < chances)[top]
                oracle.opened, oracle.passed = top[is_opened], top[~is_opened]
            method.learn(oracle)
            outcomes.append(Outcome(measures, window, oracle.used))
        means = mean_measures(each.measures for each in outcomes[scenario.measured_from - 1 :])
        return Trial(tuple(outcomes), means | {"notices": notices_of(method)})

    def _measure(
        self, topic_numbers: Rows, liked: Labels, scores: Scores, listing: Listing
    ) -> Measures:
        phases, topics = self._scenario.phases, self._topics[topic_numbers]
        top, hidden = listing.order[:TOP], listing.hidden
        liked_on_top = topics[top][liked[top]]
        interests = {pattern for phase in phases for pattern in phase.relevant}
        stayed = np.array([all(p.likes(topic) for p in phases) for topic in self._topics])
        return measure(liked, scores) | {
            "top_liked": len(liked_on_top) / min(TOP, len(liked)),
            "top_interests": sum(
                any(fnmatchcase(topic, pattern) for topic in liked_on_top) for pattern in interests
            ),
            "liked_hidden": nan if hidden is None else share(hidden[liked]),
            "others_hidden": nan if hidden is None else share(hidden[~liked]),
            "stayed_recall": share(scores[stayed[topic_numbers]] > 0),
        }

    def _liked_on(self, day: int) -> Labels:
        position = day / self._scenario.days
        chances = np.array([self._scenario.chance(topic, position) for topic in self._topics])
        return np.asarray(self._luck < chances[self._topic_numbers])

    def _day_at(self, position: float) -> int:
        days = self._scenario.days
        return next((day + 1 for day in range(days) if day / days >= position), days)


def first_of_each_thread(corpus: Corpus, places: Iterable[int]) -> list[int]:
    """A reply quotes what it answers, which would make it too easy."""
    firsts: dict[object, int] = {}
    for place in places:
        subject = _REPLY.sub("", corpus.documents[place].entry.title.lower())
        firsts.setdefault(subject or place, place)
    return list(firsts.values())
