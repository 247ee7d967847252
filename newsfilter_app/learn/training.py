"""From ratings to a model: which items each SVM learns from, and how much each one weighs."""

import hashlib
import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn import versions
from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.dislikes import FEWEST_RATINGS, NEWEST_DISLIKES, Dislikes
from newsfilter_app.learn.examples import SCORE
from newsfilter_app.learn.features import TERMS, Features
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.model import Floats, Model
from newsfilter_app.learn.options import LONGEST_WINDOW
from newsfilter_app.learn.svm import fit_svm

Rows = NDArray[np.intp]

_SAMPLE = 3000  # items, evenly spread, that tell how common each word is
_BACKGROUND = 200  # unrated ones among them, which stand for what usually arrives
_FEWEST_OF_A_CLASS = 5  # a window reaches back for these
# The weight of an unrated item, where a rated one has 1, and how many real ones take its place.
_FAINT, _FAINT_UNTIL = 0.05, 60
_GUESS, _GUESS_UNTIL = 0.15, 30
_GUESSED_SHARE = 0.015  # of the sample
_CUT = 0.45  # of the way from the hyperplane to the usual item
_EARLY_CUT, _EARLY_LIKES = 0.35, 20  # this much further with no likes, and half with this many


class TrainingSet:
    """What the SVMs learn from: the examples, and a sample of the items with ids in `known`."""

    def __init__(
        self, collection: Collection, history: RatingHistory, known: NDArray[np.int64]
    ) -> None:
        self._options, self._sizes = history.options, history.windows
        examples = history.examples[-LONGEST_WINDOW:]
        self._liked = np.array([example.liked for example in examples])
        self._weights = np.array([example.weight for example in examples])
        self._voters = history.weights
        self._rated = collection.take([example.item_id for example in examples])
        self._sample = collection.take(known[:: math.ceil(len(known) / _SAMPLE)])
        rated_ids = [example.item_id for example in history.examples]
        self._unrated = np.flatnonzero(~np.isin(self._sample.ids, rated_ids))
        self._background = self._unrated[:: max(1, round(len(self._unrated) / _BACKGROUND))]
        self.idf = inverse_frequencies(self._sample)

    def digest(self) -> bytes:
        """Equal for two training sets only if they would teach the same."""
        choices = self._options, self._sizes, self._voters.tolist()
        labels = self._liked, self._weights, self._unrated
        return digest_of(choices, *labels, *self._rated.arrays(), *self._sample.arrays())

    def fit(self) -> Model:
        fitted = {size: self._fit_window(_window(self._liked, size)) for size in set(self._sizes)}
        return Model.join([fitted[size] for size in self._sizes])

    def fit_dislikes(self, model: Model) -> Dislikes:
        """From the dislikes since the last change of interest."""
        rows = np.arange(len(self._liked))[-max(self._sizes) :]
        disliked = (
            rows[~self._liked[rows]][-NEWEST_DISLIKES:] if len(rows) >= FEWEST_RATINGS else rows[:0]
        )
        scores = model.with_scores(model.votes(self._sample), self._voters)[:, SCORE]
        return Dislikes.fit(self._rated[disliked], self._sample, scores, self.idf)

    def _fit_window(self, window: Rows) -> Model:
        likes = int(self._liked[window].sum())
        model = self._fit(window, guesses=self._unrated[:0])
        guess_count = int(len(self._unrated) * _GUESSED_SHARE)
        if self._options.guesses and guess_count and 0 < likes < _GUESS_UNTIL:
            # A few likes know few of their subject's words. The items most like them know more.
            votes = model.votes(self._sample)[self._unrated, 0]
            model = self._fit(
                window, self._unrated[np.argsort(-votes, kind="stable")[:guess_count]]
            )
        if not (self._options.calibrated_cut and len(self._background)):
            return model
        # The ratings are no fair sample, and the SVM's zero asks too much of the rarer class.
        usual = np.median(model.votes(self._sample[self._background]), axis=0)
        return replace(model, cut=usual * (_CUT + _EARLY_CUT / (1 + likes / _EARLY_LIKES)))

    def _fit(self, window: Rows, guesses: Rows) -> Model:
        liked = self._liked[window]
        # Unrated items count as disliked, except for someone who has only ever disliked.
        stand_in = not liked.any()
        faint = _FAINT * (1 - np.sum(liked == stand_in) / _FAINT_UNTIL)
        guessed = _GUESS * (1 - liked.sum() / _GUESS_UNTIL)
        is_needed = self._options.faint_examples and faint > 0
        background = np.setdiff1d(self._background, guesses) if is_needed else guesses[:0]
        counts = len(background), len(guesses)
        return fit_svm(
            Features.join([self._rated[window], self._sample[np.r_[background, guesses]]]),
            np.r_[liked, np.repeat([stand_in, True], counts)],
            np.r_[self._weights[window], np.repeat([faint, guessed], counts)],
            self.idf,
            with_embedding=self._options.embedding,
        )


def digest_of(choices: object, *arrays: NDArray[Any]) -> bytes:
    digest = hashlib.sha256(repr((versions.MODEL, choices)).encode())
    for array in arrays:
        digest.update(array.tobytes())
    return digest.digest()


def inverse_frequencies(items: Features) -> Floats:
    """Smoothed, so that a word met once counts for no more than any other rare one."""
    frequencies = np.bincount(items.counts.indices, minlength=TERMS)
    smoothing = max(1.0, len(items) / 200)
    by_frequency = np.log((len(items) + smoothing) / (np.arange(len(items) + 1) + smoothing))
    return by_frequency.astype(np.float32).take(frequencies)


def _window(liked: NDArray[np.bool_], size: int) -> Rows:
    window = np.arange(len(liked)) >= len(liked) - size
    for verdict in (True, False):
        window[np.flatnonzero(liked == verdict)[-_FEWEST_OF_A_CLASS:]] = True
    return np.flatnonzero(window)
