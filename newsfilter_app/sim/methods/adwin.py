"""Bifet and Gavaldà (2007): the window is cut back when ADWIN finds that the error has changed."""

from river.drift import ADWIN

from newsfilter_app.sim.methods.keep_all import Fit, KeepAll
from newsfilter_app.sim.methods.tuning import Tuning
from newsfilter_app.sim.metrics import Labels


class Adwin(KeepAll):
    def __init__(self, tuning: Tuning, seed: int = 0) -> None:
        super().__init__(tuning, seed)
        # By default it looks only at every 32nd label, which here would be days late.
        self._detector = ADWIN(delta=tuning.delta, clock=1)
        self._forgotten = 0

    def train(self) -> Fit:
        return self.fit_newest(len(self.labels) - self._forgotten)

    def note_errors(self, errors: Labels) -> None:
        for count, is_error in enumerate(errors, len(self.labels) - len(errors) + 1):
            before = self._detector.estimation
            self._detector.update(float(is_error))
            # An error that falls shows a filter that is learning, not a change.
            if self._detector.drift_detected and self._detector.estimation > before:
                # river starts afresh at once, so its own width would keep most of the old labels.
                kept = min(int(self._detector.width), self.tuning.least_window)
                self._forgotten = count - kept
