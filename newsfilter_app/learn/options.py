"""The learner's parts. The app always uses them all; the benchmarks leave them out in turn."""

from dataclasses import dataclass

LONGEST_WINDOW = 1500  # ratings


@dataclass(frozen=True)
class LearnerOptions:
    round_cuts: bool = True  # by the window rule, after any bad round
    confirmation: bool = True  # of changes, after which all that came before is set aside
    own_windows: bool = True  # for each interest
    companions: bool = True
    embedding: bool = True
    blending: bool = True  # of each embedding with its neighbours
    kernel: bool = True  # or else likeness is not squared
    background: bool = True  # of unrated items, as faint dislikes
    guesses: bool = True
    evened_likes: bool = True
    calibrated_cut: bool = True
    mixed_tray: bool = True
    turns: bool = True
    exploring: bool = True


DEFAULT = LearnerOptions()
