"""The 1998 streams: five categories of business news, dealt evenly into batches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor

import numpy as np

from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.corpora.documents import CorpusError, Document
from newsfilter_app.sim.methods.interface import Batch
from newsfilter_app.sim.protocols.streams import Stream, check_topics
from newsfilter_app.sim.scenarios import Category, Scenario


def stand_in(reuters: Corpus, categories: Sequence[Category]) -> Corpus:
    """The Reuters stories with a body that fall in exactly one category's topics."""
    places, documents = [], []
    for place, story in enumerate(reuters.documents):
        matches = [each for each in categories if set(each.stand_in) & set(story.topics)]
        if len(matches) == 1 and story.entry.title and story.entry.text:
            places.append(place)
            documents.append(replace(story, topic=matches[0].topic, topics=(matches[0].topic,)))
    return Corpus(documents, reuters.counts[places])


def share_out(documents: Sequence[Document], categories: Sequence[Category]) -> list[Document]:
    """A document that was judged for several topics counts toward the one that is shortest."""
    counts = Counter(each.topic for each in documents if len(each.topics) == 1)
    wanted = {category.topic: category.documents for category in categories}
    shared_out = []
    for document in documents:
        topic = min(document.topics, key=lambda each: counts[each] / wanted[each])
        counts[topic] += len(document.topics) > 1
        shared_out.append(replace(document, topic=topic))
    return shared_out


def draw_collection(corpus: Corpus, scenario: Scenario, seed: int) -> Corpus:
    """As many documents of each category as the scenario asks for, or all that there are."""
    available = Counter(document.topic for document in corpus.documents)
    generator = np.random.default_rng(seed)
    places: list[int] = []
    for category in scenario.categories:
        if available[category.topic] < scenario.batches:
            raise CorpusError(
                f"Too few documents: topic {category.topic} has {available[category.topic]}, "
                f"and each of the {scenario.batches} batches needs one."
            )
        members = [n for n, each in enumerate(corpus.documents) if each.topic == category.topic]
        places += generator.permutation(members)[: category.documents].tolist()
    return Corpus([corpus.documents[place] for place in places], corpus.counts[places])


def deal_stream(collection: Corpus, scenario: Scenario, seed: int) -> Stream:
    """One trial. The few documents that would not fill a round of the deal are dropped."""
    topics = [str(document.topic) for document in collection.documents]
    check_topics(scenario, set(topics))
    generator, count = np.random.default_rng([seed, 3]), scenario.batches
    shuffled = generator.permutation(len(topics))[len(topics) % count :]
    by_topic = np.array(sorted(shuffled, key=lambda place: topics[place]))
    batches, labels = [], []
    for number in range(count):
        ids = generator.permutation(by_topic[number::count])
        chances = [_chance(collection.documents[place], scenario, number / count) for place in ids]
        batches.append(Batch.of(collection, ids))
        labels.append(generator.random(len(ids)) < chances)
    changes = []
    for phase in scenario.phases[1:]:
        start, end = round(phase.start * count, 9), round((phase.start + phase.fade) * count, 9)
        first = floor(start) + 1 if phase.fade else ceil(start)
        changes.append((first, max(first, ceil(end) - 1)))
    return Stream(batches, labels, tuple(changes))


def _chance(document: Document, scenario: Scenario, position: float) -> float:
    """A document of two topics is relevant while either is."""
    topics = {str(document.topic), *document.topics}
    return min(1.0, sum(scenario.chance(topic, position) for topic in topics))
