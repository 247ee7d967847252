"""Picks the items that would show the user a subject on which there is no evidence yet."""

import numpy as np

from newsfilter_app.learn.space import Directions, Rows, likeness

FEWEST_CANDIDATES = 40  # a shorter list is seen whole

_PICKS = 6
_UNKNOWN = 0.5  # of a close item's worth of evidence


def unexplored(candidates: Directions, known: Directions) -> Rows:
    """Rows that many candidates are like, and that no known item and no earlier pick is like."""
    closeness = np.square(likeness(candidates, candidates).clip(min=0))
    np.fill_diagonal(closeness, 0)
    crowds = closeness.sum(axis=1)
    evidence = np.square(likeness(candidates, known).clip(min=0)).sum(axis=1)
    picks: list[int] = []
    for _ in range(min(_PICKS, len(crowds))):
        picks.append(pick := int(np.argmax(crowds / (_UNKNOWN + evidence))))
        evidence += closeness[pick] * 4
        crowds[pick] = -1
    return np.array(picks, np.intp)


def rows_between_explorations(examples: int) -> int:
    """The more evidence there is, the fewer places go to exploring."""
    return min(5 + examples // 6, 30)
