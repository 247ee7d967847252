"""When the filter is sure enough that an item is wanted to announce it."""

import math
from collections.abc import Sequence

import numpy as np

from newsfilter_app.learn.examples import SCORE, Example

_FEWEST_OF_A_CLASS = 20
_RECENT = 600  # ratings
_LEAST_SCORE = 0.3
_TOLERANCE = 0.02


def sure_above(examples: Sequence[Example]) -> float:
    """A score above that of nearly every item that was lately disliked."""
    recent = examples[-_RECENT:]
    liked = sum(example.liked for example in recent)
    if min(liked, len(recent) - liked) < _FEWEST_OF_A_CLASS:
        return math.inf
    mistakes = [e.votes[SCORE] for e in recent if e.was_judged and not e.liked]
    return max(_LEAST_SCORE, float(np.quantile(mistakes or [0], 1 - _TOLERANCE)))
