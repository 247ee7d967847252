"""The junk model: one SVM that learns from mail alone, so that taste in news judges no letter."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn.examples import Example
from newsfilter_app.learn.features import Features
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.space import Space, Vectors
from newsfilter_app.learn.svm import fit_svm

_FEWEST_OF_A_CLASS = 20  # ratings, before it is sure of anything
_FOLDS = 4
_LEAST_MARGIN = 0.3
_TOLERANCE = 0.01  # the share of liked mail that may score under the limit


@dataclass(frozen=True, eq=False)
class JunkModel:
    svm: Model
    limit: float  # mail that scores less is surely junk


def fit_junk_model(mail: Features, examples: Sequence[Example], space: Space) -> JunkModel:
    """The limit is set by how each liked mail scores in an SVM that has not seen it."""
    liked = np.array([example.liked for example in examples])
    weights = np.array([example.weight for example in examples])

    def fit(rows: NDArray[np.intp]) -> Model:
        return fit_svm(Vectors(mail[rows], space), liked[rows], weights[rows])

    svm = fit(np.arange(len(mail)))
    if min(liked.sum(), (~liked).sum()) < _FEWEST_OF_A_CLASS:
        return JunkModel(svm, -math.inf)
    folds = np.where(liked, liked.cumsum(), (~liked).cumsum()) % _FOLDS
    unseen_scores = [
        fit(np.flatnonzero(folds != fold)).votes(mail[np.flatnonzero(liked & (folds == fold))])
        for fold in range(_FOLDS)
    ]
    lowest = float(np.quantile(np.concatenate(unseen_scores), _TOLERANCE))
    return JunkModel(svm, min(lowest, -_LEAST_MARGIN))
