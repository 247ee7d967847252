"""A profile's own ratings. Every method predicts each of them, and then learns from it.

Most rated items were picked for being hard, so only the tray's random picks are a fair sample.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from newsfilter_app.sim.corpora.ratings import PastRating
from newsfilter_app.sim.methods.interface import Batch, Method, Oracle
from newsfilter_app.sim.metrics import Labels, Measures, Rows, Scores, measure
from newsfilter_app.sim.protocols.episode import Draw, Episode, Material, Slips
from newsfilter_app.sim.results import Outcome, Trial
from newsfilter_app.sim.scenarios import Scenario

_MOST_ROUNDS, _SMALLEST_ROUND = 150, 5
_FIRST_OF_A_CLASS = 2  # ratings, that every method starts with
_FAIR_SAMPLE, _FAIR_OF_A_CLASS = 20, 5  # the fewest random picks that will do
_PARTS = 5


def episodes(material: Material, scenario: Scenario, draw: Draw) -> list[Episode]:
    documents = Batch.of(material.corpus, np.arange(len(material.corpus.documents)))
    return [History(documents, material.ratings, Slips(scenario.wrong, draw.seed))]


class History(Episode):
    def __init__(self, documents: Batch, ratings: Sequence[PastRating], slips: Slips) -> None:
        self._documents, self.documents = documents, len(documents)
        columns = map(np.array, zip(*ratings, strict=True))
        self._places, self._liked, self._stored, at_random, self._arrived = columns
        self._answers = slips.spoil(self._liked)
        rarer = np.minimum(self._liked.cumsum(), (~self._liked).cumsum())
        first = 1 + int(np.argmax(rarer >= _FIRST_OF_A_CLASS))
        size = max(_SMALLEST_ROUND, len(ratings) // _MOST_ROUNDS)
        self._bounds = [*range(first, len(ratings), size), len(ratings)]

        later = np.arange(len(ratings)) >= first
        scored = later & ~np.isnan(self._stored)
        self._is_scored = 2 * scored.sum() >= later.sum()
        self._rated = scored if self._is_scored else later
        picks = self._liked[self._rated & at_random]
        is_fair = (
            len(picks) >= _FAIR_SAMPLE and min(picks.sum(), (~picks).sum()) >= _FAIR_OF_A_CLASS
        )
        self._sample = self._rated & at_random if is_fair else self._rated
        self.setting = f"{len(ratings):,} ratings, learned {size} at a time. " + (
            f"The first two measures are of the {len(picks):,} that the tray picked at random."
            if is_fair
            else f"Only {len(picks)} were picked at random by the tray, and it takes {_FAIR_SAMPLE}"
            f" with {_FAIR_OF_A_CLASS} each way. So the measures are of all {self._rated.sum():,}"
            " that were predicted, which are harder than the items that usually arrive."
        )
        if not self._is_scored:
            self.setting += " Most were given before there was a model, so live has no figures."

    def recorded_method(self, name: str) -> Method | None:
        scores = np.zeros(self.documents)
        scores[self._places] = np.nan_to_num(self._stored)
        return _Recorded(scores) if name == "live" else None

    def play(self, method: Method, budget: int) -> Trial:
        places, first = self._places, self._bounds[0]
        method.start(self._documents[places[:first]], self._answers[:first].copy())
        is_shown, scores = np.isin(np.arange(self.documents), places[:first]), np.zeros(len(places))
        is_known = self._is_scored or not isinstance(method, _Recorded)
        outcomes = []
        for start, end in pairwise(self._bounds):
            news = np.flatnonzero(~is_shown[: self._arrived[start]])
            shown = np.union1d(news, places[start:end])
            is_shown[shown] = True
            rows, answers = shown.searchsorted(places[start:end]), np.zeros(len(shown), bool)
            scores[start:end], window = method.score(self._documents[shown])[rows], method.window
            answers[rows] = self._answers[start:end]
            method.learn(Oracle(answers, 0, rows))
            counted = start + np.flatnonzero(self._rated[start:end] & is_known)
            outcomes.append(Outcome(self._measure(counted, scores), window, end - start))

        sample, rated = (np.flatnonzero(each & is_known) for each in (self._sample, self._rated))
        on_all = self._measure(rated, scores)
        measures = self._measure(sample, scores) | {
            f"rated_{name}": on_all[name] for name in ("class_accuracy", "r_precision")
        }
        by_class = sample[np.argsort(self._liked[sample], kind="stable")]
        parts = {str(n): self._measure(by_class[n::_PARTS], scores) for n in range(_PARTS)}
        return Trial(tuple(outcomes), measures, parts=parts)

    def _measure(self, ratings: Rows, scores: Scores) -> Measures:
        measures = measure(self._liked[ratings], scores[ratings])
        return measures if len(ratings) else dict.fromkeys(measures, np.nan)


class _Recorded:
    """What the profile's filter really did: the score that it stored with each rating."""

    window = 0

    def __init__(self, scores: Scores) -> None:
        self._scores = scores

    def start(self, batch: Batch, labels: Labels) -> None:
        """It has learned already."""

    def score(self, batch: Batch) -> Scores:
        return self._scores[batch.ids]

    def learn(self, oracle: Oracle) -> None:
        """It has learned already."""
