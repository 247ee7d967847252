"""Puts what the model has learned into whole words."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, compress

import numpy as np

from newsfilter_app.learn.embedding import embed
from newsfilter_app.learn.features import (
    EMBEDDING_SCALE,
    REPEATS_IN_EMBEDDING,
    Features,
    Text,
    column_of,
)
from newsfilter_app.learn.model import Floats, Model, lengths
from newsfilter_app.learn.words import own_text, rejoined, stem

_NOTABLE = 0.1  # of the greatest contribution
_LEAST_SUBSTANCE = 6.5
_CLOSE = 0.2  # the likeness from which two items are worth showing side by side
_TELLING_IDF = 1.5  # words in more than about a fifth of all items name no interest,
_TELLING_LEAD = 0.5  # unless they have this much of the whole effect


def contributions(model: Model, weights: Floats, text: Text, item: Features) -> dict[str, float]:
    """What each word and origin adds to an item's score. With the bias, they sum to it."""
    parts = text.words()
    counted = [word for word in chain(*parts) if stem(word)]
    meant = chain(*(part * times for part, times in zip(parts, REPEATS_IN_EMBEDDING, strict=True)))
    names = {column_of(term): name for term, name in text.origins().items()}
    names |= {column_of(stem(word)): word for word in _rarest_first(counted)}
    terms = item.counts.indices
    by_term = weights @ model.terms[:, terms] * item.counts.data / lengths(item.counts, model.idf)
    shares: dict[str, float] = defaultdict(float)
    for term, share in zip(terms.tolist(), by_term.tolist(), strict=True):
        shares[names.get(term, "")] += share  # no name if the item was edited a moment ago

    if repeats := Counter(filter(stem, meant)):
        vectors = embed(list(repeats)) * np.array(list(repeats.values()))[:, None]
        scale = EMBEDDING_SCALE / np.linalg.norm(vectors.sum(axis=0))
        for word, share in zip(repeats, weights @ model.embedding @ vectors.T * scale, strict=True):
            shares[names[column_of(stem(word))]] += float(share)
    return dict(shares)


def strongest(
    shares: Mapping[str, float], text: Text, idf: Floats, count: int
) -> list[tuple[str, float]]:
    """Up to `count` contributions on each side, from most in favour to most against."""
    origins = text.origins().values()
    names = [*_with_substance([name for name in shares if name and name not in origins]), *origins]
    greatest = max((abs(shares.get(name, 0)) for name in names), default=0)

    def is_notable(name: str) -> bool:
        is_rare = name in origins or idf[column_of(stem(name))] > _TELLING_IDF
        return abs(shares.get(name, 0)) > greatest * (_NOTABLE if is_rare else _TELLING_LEAD)

    notable = {name: shares[name] for name in filter(is_notable, names)}
    whole = rejoined(notable, f"{text.title}\n{own_text(text.body)}")
    ordered = sorted(whole.items(), key=lambda share: -share[1])
    in_favour = [(name, share) for name, share in ordered[:count] if share > 0]
    return in_favour + [(name, share) for name, share in ordered[-count:] if share < 0]


def closest(model: Model, item: Features, others: Features, count: int) -> list[int]:
    """The ids of the others that are most like the item, by their words and their embedding."""
    shared = others.counts @ (item.counts.toarray()[0] * np.square(model.idf))
    by_words = shared / lengths(others.counts, model.idf) / lengths(item.counts, model.idf)
    by_embedding = others.embeddings @ item.embeddings[0].astype(np.float32) / EMBEDDING_SCALE**2
    likeness = (by_words + by_embedding) / 2
    return [int(others.ids[row]) for row in np.argsort(-likeness)[:count] if likeness[row] > _CLOSE]


def distinctive_words(
    idf: Floats, groups: Sequence[Sequence[Text]], others: Sequence[Text], count: int
) -> list[str]:
    """The words that mark every one of `groups`, and not `others`."""
    spellings: Counter[str] = Counter()
    *marks, unwanted = (_prevalence(texts, spellings) for texts in (*groups, others))
    strengths = {}
    for term in marks[0]:
        lead = min(mark.get(term, 0) for mark in marks) - unwanted.get(term, 0)
        rarity = float(idf[column_of(term)])
        if lead > (0 if rarity > _TELLING_IDF else _TELLING_LEAD):
            strengths[term] = lead * rarity
    names = {stem(word): word for word, _ in reversed(spellings.most_common())}
    likely = [names[term] for term in sorted(strengths, key=lambda t: -strengths[t])[: 3 * count]]
    best = {word: strengths[stem(word)] for word in _with_substance(likely)[:count]}
    best = rejoined(best, "\n".join(f"{text.title}\n{text.body[:200]}" for text in groups[0]))
    return sorted(best, key=lambda word: -best[word])


def _with_substance(words: Sequence[str]) -> list[str]:
    """Words such as "the" and "would" have short vectors. They count, but they explain nothing."""
    return list(compress(words, np.linalg.norm(embed(words), axis=1) > _LEAST_SUBSTANCE))


def _prevalence(texts: Sequence[Text], spellings: Counter[str]) -> dict[str, float]:
    """The share of the texts that have each term, for terms in two or more."""
    found: Counter[str] = Counter()
    for text in texts:
        title, lead, _ = text.words()
        words = list(filter(stem, title + lead))
        spellings.update(words)
        found.update(dict.fromkeys(map(stem, words), 1))
    return {term: number / len(texts) for term, number in found.items() if number >= 2}


def _rarest_first(words: Sequence[str]) -> list[str]:
    return [word for word, _ in reversed(Counter(words).most_common())]
