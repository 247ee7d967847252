"""The app in the hands of readers who do not simply answer the tray."""

from collections.abc import Callable
from functools import partial

import numpy as np

from newsfilter_app.learn.examples import SCORE
from newsfilter_app.learn.options import DEFAULT, LearnerOptions
from newsfilter_app.sim.methods.app_learner import AppLearner
from newsfilter_app.sim.methods.interface import Method, Oracle

_VISITS = 1 / 3  # the share of batches in which the reader rates anything
_HALF_WAY_DOWN = 15  # the chance of rating an item halves with this many rows
_SLIPS = 0.05


class CasualReader(AppLearner):
    """Ignores the tray, and rates in bursts, mostly from the top of the list, sometimes wrongly."""

    def __init__(
        self, seed: int = 0, options: LearnerOptions = DEFAULT, *, only_up: bool = False
    ) -> None:
        super().__init__(seed, options)
        self._only_up = only_up

    def learn(self, oracle: Oracle) -> None:
        if self._generator.random() > _VISITS:
            return
        best_first = np.argsort(-self.votes[:, SCORE], kind="stable")
        chances = 0.5 ** (np.arange(len(best_first)) / _HALF_WAY_DOWN)
        places = self._generator.choice(
            len(best_first), oracle.budget, replace=False, p=chances / chances.sum()
        )
        rows = best_first[np.sort(places)]
        liked = oracle.ask(rows) ^ (self._generator.random(len(rows)) < _SLIPS)
        if self._only_up:
            rows, liked = rows[liked], liked[liked]
        self._rate(rows.tolist(), liked.tolist())


READERS: dict[str, Callable[..., Method]] = {
    "app-thrifty": partial(AppLearner, thrifty=True),
    "app-casual": CasualReader,
    "app-thumbs-up": partial(CasualReader, only_up=True),
}
