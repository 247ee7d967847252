"""From evidence to a model: which items each SVM learns from, and how much each one weighs."""

import hashlib
import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn import versions
from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.features import Features
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.kernel import Landmarks
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.selection import Hints, Selection
from newsfilter_app.learn.space import Rows, Space, Vectors, likeness
from newsfilter_app.learn.svm import fit_svm

_SAMPLE = 3000  # items, evenly spread, that tell what is usual
_BACKGROUND = 200  # unrated ones among them, which stand for what usually arrives
_UNRATED = 0.03  # each of those counts as this much of a dislike, or of a like while there is none
_LANDMARKS = 300
# The weight of meaning, where words have 1. Only dislikes show which words are there by chance.
_MEANING, _WITH_LIKES_ALONE = 0.65, 1.0
# The weight of a guessed like, where a real one has 1, and how many real ones take its place.
_GUESS, _GUESS_UNTIL = 0.15, 30
_GUESSED_SHARE = 0.015  # of the sample
_EVENING = 0.7  # 1 would give every subject the same weight in all
_LONE_LIKE = 0.3  # keeps a faint like with none of its kind from weighing too much
_CUT = 0.45  # of the way from the hyperplane to the usual item
_EARLY_CUT, _EARLY_LIKES = 0.35, 20  # this much further with no likes, and half with this many


class TrainingSet:
    """What the SVMs learn from: the evidence, and a sample of the items with ids in `known`."""

    def __init__(
        self,
        collection: Collection,
        history: RatingHistory,
        known: NDArray[np.int64],
        hints: Hints = Hints(),  # noqa: B008  (it is frozen)
    ) -> None:
        self._options, self._sizes = history.options, history.windows
        encoded = np.intersect1d(known, collection.encoded_ids, assume_unique=True)
        known = encoded if len(encoded) >= min(len(known), _BACKGROUND) else known
        sample = collection.take(known[:: math.ceil(len(known) / _SAMPLE)])
        space = Space.of(sample)
        self.space = space if self._options.embedding else replace(space, centre=None)
        self.sample = Vectors(sample, self.space)
        self.examples = Selection(collection, history, hints, self.sample)
        self._windows = {size: self.examples.window(size) for size in self._sizes}
        spoken_for = np.r_[self.examples.items.ids, [e.item_id for e in history.examples]]
        self._unrated = np.flatnonzero(~np.isin(sample.ids, spoken_for))
        self._background = self._unrated[:: max(1, round(len(self._unrated) / _BACKGROUND))]

    @property
    def is_empty(self) -> bool:
        return not all(map(len, self._windows.values()))

    def digest(self) -> bytes:
        """Equal for two training sets only if they would teach the same."""
        examples, choices = self.examples, (self._options, self._sizes)
        labels = examples.liked, examples.weights, self._unrated, *self._windows.values()
        return digest_of(choices, *labels, *examples.items.arrays(), *self.sample.items.arrays())

    def fit(self) -> Model:
        fitted = {size: self._fit_window(window) for size, window in self._windows.items()}
        return Model.join([fitted[size] for size in self._sizes])

    @cached_property
    def _landmarks(self) -> Landmarks:
        """Likes and dislikes, and then unrated items while there is room."""
        examples, sample = self.examples, self.sample
        rows = np.intersect1d(examples.current(), examples.vectors.encoded)
        liked = examples.liked[rows]
        rows = np.r_[_some(rows[liked], _LANDMARKS * 2 // 3), _some(rows[~liked], _LANDMARKS // 3)]
        others = _some(np.intersect1d(self._unrated, sample.encoded), _LANDMARKS - len(rows))
        chosen = np.r_[examples.vectors.embeddings[rows], sample.embeddings[others]]
        usual = sample.embeddings[_some(sample.encoded, _LANDMARKS)]
        return Landmarks.among(chosen, usual, self._options.kernel)

    def _fit_window(self, window: Rows) -> Model:
        liked, weights = self.examples.liked[window], self._evened(window)
        likes = weights[liked].sum()
        model = self._fit(window, weights, guesses=self._unrated[:0])
        guess_count = int(len(self._unrated) * _GUESSED_SHARE)
        if self._options.guesses and guess_count and 0 < likes < _GUESS_UNTIL:
            # A few likes know few of their subject's words. The items most like them know more.
            best_first = np.argsort(-model.votes(self.sample)[self._unrated, 0], kind="stable")
            model = self._fit(window, weights, self._unrated[best_first[:guess_count]])
        if not (self._options.calibrated_cut and len(self._background)):
            return model
        # The ratings are no fair sample, and the SVM's zero asks too much of the rarer class.
        usual = np.median(model.votes(self.sample.items[self._background]), axis=0)
        share = np.float32(_CUT + _EARLY_CUT / (1 + likes / _EARLY_LIKES))
        return replace(model, cut=usual * share)

    def _evened(self, window: Rows) -> NDArray[np.float64]:
        """A like among many of its kind weighs less, so that no one interest takes over."""
        weights, liked = self.examples.weights[window], self.examples.liked[window]
        if liked.any() and self._options.evened_likes:
            likes = self.examples.vectors.directions[window[liked]]
            crowds = np.square(likeness(likes, likes).clip(min=0)) @ weights[liked]
            evened = weights[liked] / (crowds + _LONE_LIKE) ** _EVENING
            weights[liked] = evened * weights[liked].sum() / evened.sum()
        return weights

    def _fit(self, window: Rows, weights: NDArray[np.float64], guesses: Rows) -> Model:
        liked = self.examples.liked[window]
        guessed = _GUESS * (1 - weights[liked].sum() / _GUESS_UNTIL)
        usual = np.setdiff1d(self._background, guesses) if self._options.background else guesses[:0]
        items = Features.join(
            [self.examples.items[window], self.sample.items[np.r_[guesses, usual]]]
        )
        return fit_svm(
            Vectors(items, self.space),
            np.r_[liked, np.ones(len(guesses), bool), np.full(len(usual), not liked.any())],
            np.r_[weights, np.full(len(guesses), guessed), np.full(len(usual), _UNRATED)],
            self._landmarks,
            _WITH_LIKES_ALONE if liked.all() else _MEANING,
        )


def _some(rows: Rows, most: int) -> Rows:
    """Evenly spread."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(np.intp)]


def digest_of(choices: object, *arrays: NDArray[Any]) -> bytes:
    digest = hashlib.sha256(repr((versions.MODEL, choices)).encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.digest()
