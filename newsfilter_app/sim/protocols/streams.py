"""Turns a corpus and a scenario into labelled batches for the 2010 protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase

import numpy as np

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.methods.interface import Batch
from newsfilter_app.sim.metrics import Labels
from newsfilter_app.sim.results import Changes
from newsfilter_app.sim.scenarios import Scenario

_BATCHES_OF_JITTER = 3


@dataclass(frozen=True, eq=False)
class Stream:
    """Batch 0 is the first training set, and is not scored."""

    batches: Sequence[Batch]
    labels: Sequence[Labels]
    changes: Changes = ()


def build_stream(
    corpus: Corpus, scenario: Scenario, seed: int = 0, *, resampled: bool = False
) -> Stream:
    """The first documents of each class, then all the others in order of arrival.

    In a resampled stream each document arrives earlier or later, by about three batches.
    """
    arrivals = np.arange(len(corpus.documents), dtype=float)
    if resampled:
        spread = _BATCHES_OF_JITTER * scenario.batch_size
        arrivals += np.random.default_rng([seed, 5]).normal(0, spread, len(arrivals))
    topics = {
        place: topic
        for place in np.argsort(arrivals).tolist()
        if (topic := corpus.documents[place].topic) is not None
    }
    check_topics(scenario, set(topics.values()))
    ids = np.array(list(topics))
    liked_at_first = np.array([scenario.phases[0].likes(topic) for topic in topics.values()])
    is_first = _first_of_each_class(liked_at_first, scenario)
    rest = ids[~is_first]
    chances = [scenario.chance(topics[place], n / len(rest)) for n, place in enumerate(rest)]
    relevant = np.random.default_rng(seed).random(len(rest)) < chances
    if relevant.all() or not relevant.any():
        raise NewsfilterError(
            f"Too few documents: only one class is left after the first {is_first.sum()}, "
            "which are for training."
        )

    cuts = range(scenario.batch_size, len(rest), scenario.batch_size)
    batches = [Batch.of(corpus, part) for part in (ids[is_first], *np.split(rest, cuts))]

    def batch_at(position: float) -> int:
        return min(1 + int(position * len(rest)) // scenario.batch_size, len(batches) - 1)

    return Stream(
        batches,
        [liked_at_first[is_first], *np.split(relevant, cuts)],
        tuple((batch_at(p.start), batch_at(p.start + p.fade)) for p in scenario.phases[1:]),
    )


def check_topics(scenario: Scenario, topics: set[str]) -> None:
    """A misspelt topic would otherwise just never be relevant."""
    topics = {"relevant"} if scenario.corpus == "stream" else topics
    for phase in scenario.phases:
        for pattern in phase.relevant:
            if not any(fnmatchcase(topic, pattern) for topic in topics):
                known = sorted(topics - {""})
                close = get_close_matches(pattern, known, n=8, cutoff=0)
                raise NewsfilterError(
                    f"No document has the topic {pattern!r}. The closest are: {', '.join(close)}."
                )


def _first_of_each_class(relevant: Labels, scenario: Scenario) -> Labels:
    wanted = scenario.first_per_class
    liked, others = int(relevant.sum()), int((~relevant).sum())
    if not (liked and others):
        raise NewsfilterError(
            f"The stream has only one class: {'all' if liked else 'none'} of its "
            f"{len(relevant):,} documents are relevant."
        )
    if min(liked, others) <= wanted:
        raise NewsfilterError(
            f"Too few documents: {liked:,} are relevant and {others:,} are not, but the first "
            f"{wanted} of each class are for training and more must follow. "
            "Add documents, or choose a smaller first training set (--first)."
        )
    return np.where(relevant, relevant.cumsum(), (~relevant).cumsum()) <= wanted
