"""The learner's parts. The app always uses them all; the benchmarks leave them out in turn."""

from dataclasses import dataclass

LONGEST_WINDOW = 1500  # ratings


@dataclass(frozen=True)
class LearnerOptions:
    window_limit: int = LONGEST_WINDOW
    round_cuts: bool = True  # by the window rule, after any bad round
    confirmation: bool = True  # of changes, after which all that came before is set aside
    companions: bool = True
    embedding: bool = True
    faint_examples: bool = True
    guesses: bool = True
    calibrated_cut: bool = True
    mixed_tray: bool = True


DEFAULT = LearnerOptions()
