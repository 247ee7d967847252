"""How well one batch was classified and ranked."""

from collections.abc import Iterable
from math import isnan, nan
from statistics import fmean
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Labels: TypeAlias = NDArray[np.bool_]  # True for relevant
Scores: TypeAlias = NDArray[np.floating]  # above zero is called relevant
Rows: TypeAlias = NDArray[np.intp]  # places in a batch
Measures: TypeAlias = dict[str, float]  # named in `names.MEASURES`; NaN where a batch cannot tell


def measure(relevant: Labels, scores: Scores) -> Measures:
    called = scores > 0
    recall, specificity = share(called[relevant]), share(~called[~relevant])
    return {
        "accuracy": share(called == relevant),
        "recall": recall,
        "precision": share(relevant[called]) if called.any() else 0.0,
        "class_accuracy": known_mean((recall, specificity)),
        "r_precision": r_precision(relevant, scores),
    }


def r_precision(relevant: Labels, scores: Scores) -> float:
    """The relevant share of the top R, where R documents are relevant.

    Documents that tie at the cut share the places left, so their order cannot matter.
    """
    places = int(relevant.sum())
    if places in (0, len(relevant)):
        return nan
    cut = np.sort(scores)[-places]
    above, tied = scores > cut, scores == cut
    return float(relevant[above].sum() + (places - above.sum()) * relevant[tied].mean()) / places


def mean_measures(many: Iterable[Measures]) -> Measures:
    rows = list(many)
    return {name: known_mean(row[name] for row in rows) for name in rows[0]}


def known_mean(values: Iterable[float]) -> float:
    known = [value for value in values if not isnan(value)]
    return fmean(known) if known else nan


def share(flags: Labels) -> float:
    return float(flags.mean()) if len(flags) else nan
