"""Klinkenberg and Joachims (2000): the window with the lowest estimated leave-one-out error."""

import numpy as np

from newsfilter_app.learn.options import LONGEST_WINDOW
from newsfilter_app.sim.methods.keep_all import Fit, KeepAll


class Joachims(KeepAll):
    """The paper tries every number of batches. This tries doublings, and the last window grown."""

    _start = 0  # of the last window, among the labels

    def train(self) -> Fit:
        count, least = len(self.labels), self.tuning.least_window
        sizes = {count - self._start, *(least << doublings for doublings in range(12))}
        largest_first = sorted({min(size, count, LONGEST_WINDOW) for size in sizes}, reverse=True)
        fits = {size: self.fit_newest(size) for size in largest_first}
        best = min(fits, key=lambda size: self.estimated_errors(fits[size]))
        self._start = count - best
        return fits[best]

    def estimated_errors(self, fit: Fit) -> int:
        """The ξα estimate: how many of the newest labels could be got wrong if left out."""
        newest = slice(-self.tuning.least_window, None)
        vectors, signs = self.vectors[fit.rows[newest]], 2 * self.labels[fit.rows[newest]] - 1
        slack = (1 - signs * fit.scores(vectors)).clip(min=0)
        multipliers = 2 * fit.costs[newest] * slack  # as holds for the squared hinge loss
        squared_lengths = vectors.power(2).sum(axis=1)
        return int(np.sum(self.tuning.rho * multipliers * squared_lengths + slack >= 1))
