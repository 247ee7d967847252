"""Puts what the model has learned into whole words."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.learn.features import Text, column_of
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.space import Floats, Vectors, likeness
from newsfilter_app.learn.words import own_text, rejoined, stem

_NOTABLE = 0.04  # of the greatest contribution
_SMALL_WORDS = frozenset((RESOURCES / "small-words.txt").read_text(encoding="utf-8").split())
_ROOT = 5  # letters; two words that share them, as "crypto" and "crypt" do, say the same
_RARITY = 0.4  # at 1, the rarest words would name a subject, and at 0 the commonest
_CLOSE = 0.25  # the likeness from which two items are worth showing side by side
_TELLING_IDF = 1.5  # words in more than about a fifth of all items name no interest,
_TELLING_LEAD = 0.5  # unless they have this much of the whole effect
_BY_CHANCE = 0.1  # a word that marks a smaller share of some texts says nothing of them


def contributions(model: Model, weights: Floats, text: Text, item: Vectors) -> dict[str, float]:
    """What each word and origin adds to an item's score. Its meaning and the bias add the rest."""
    names = {column_of(term): name for term, name in text.origins().items()}
    counted = [word for word in chain(*text.words()) if stem(word)]
    names |= {column_of(stem(word)): word for word in _rarest_first(counted)}
    counts = item.items.counts
    by_term = weights @ model.terms[:, counts.indices] * counts.data / item.lengths
    shares: dict[str, float] = defaultdict(float)
    for term, share in zip(counts.indices.tolist(), by_term.tolist(), strict=True):
        shares[names.get(term, "")] += share  # no name if the item was edited a moment ago
    return dict(shares)


def by_meaning(model: Model, weights: Floats, item: Vectors) -> float:
    """What the embedding adds to an item's score."""
    return float(model.landmarks.weigh(item, model.meaning)[0] @ weights)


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


def closest(item: Vectors, others: Vectors, count: int) -> list[int]:
    """The ids of the others that are most like the item."""
    alike = likeness(others.directions, item.directions)[:, 0]
    return [int(others.items.ids[row]) for row in np.argsort(-alike)[:count] if alike[row] > _CLOSE]


def distinctive_words(
    idf: Floats,
    groups: Sequence[Sequence[Text]],
    others: Sequence[Text],
    count: int,
    *,
    strict: bool = False,
) -> list[str]:
    """The words that mark every one of `groups`, and not `others`.

    Texts on many subjects share many words by chance, which `strict` leaves out.
    """
    spellings: Counter[str] = Counter()
    *marks, unwanted = (_prevalence(texts, spellings) for texts in (*groups, others))
    strengths = {}
    for term in marks[0]:
        lead = min(mark.get(term, 0) for mark in marks) - unwanted.get(term, 0)
        rarity = float(idf[column_of(term)])
        by_chance = strict * (_BY_CHANCE + 1 / len(groups[0]) + math.exp(-rarity))
        if lead > (min(by_chance, _TELLING_LEAD) if rarity > _TELLING_IDF else _TELLING_LEAD):
            strengths[term] = lead * rarity
    return _best_words(strengths, spellings, groups[0], count)


def naming_words(
    idf: Floats, liked: Sequence[Text], alike: Sequence[Text], count: int
) -> list[str]:
    """Words for a subject. A few likes share words by chance, so items like them have a say."""
    spellings: Counter[str] = Counter()
    texts = [*liked, *alike]
    in_all, in_titles, in_likes = (
        _prevalence(some, spellings) for some in (texts, [Text(t.title, "") for t in texts], liked)
    )
    strengths = {
        term: (share + in_titles.get(term, 0) + in_likes.get(term, 0) / 2)
        * math.exp(_RARITY * idf[column_of(term)])
        for term, share in in_all.items()
    }
    return _best_words(strengths, spellings, texts, count)


def _best_words(
    strengths: Mapping[str, float], spellings: Counter[str], texts: Sequence[Text], count: int
) -> list[str]:
    names = {stem(word): word for word, _ in reversed(spellings.most_common())}
    likely = [names[term] for term in sorted(strengths, key=lambda t: -strengths[t])[: 5 * count]]
    words = _with_substance(likely)
    unlike = [w for n, w in enumerate(words) if w[:_ROOT] not in {e[:_ROOT] for e in words[:n]}]
    best = {word: strengths[stem(word)] for word in unlike[:count]}
    best = rejoined(best, "\n".join(f"{text.title}\n{text.body[:200]}" for text in texts))
    return sorted(best, key=lambda word: -best[word])


def _with_substance(words: Sequence[str]) -> list[str]:
    """Words such as "the" and "would" count, but they explain nothing."""
    return [
        word for word in words if word not in _SMALL_WORDS and (len(word) > 2 or not word.isascii())
    ]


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
