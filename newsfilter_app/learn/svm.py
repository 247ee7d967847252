"""Fits one linear SVM. Nothing else in the learner needs scikit-learn, which is slow to import."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from newsfilter_app.learn.features import TERMS
from newsfilter_app.learn.kernel import NO_LANDMARKS, Landmarks
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.space import Floats, Rows, Vectors


def fit_svm(
    items: Vectors,
    liked: NDArray[np.bool_],
    weights: NDArray[np.float64],
    landmarks: Landmarks = NO_LANDMARKS,
    meaning_weight: float = 1,
) -> Model:
    """The two classes weigh the same in all. If one is missing, an empty item stands for it."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    axes = landmarks.axes * meaning_weight
    terms, rows = _rows(items.words, landmarks.weigh(items, axes))
    if liked.all() or not liked.any():
        rows.resize(len(liked) + 1, rows.shape[1])
        liked, weights = np.append(liked, not liked[0]), np.append(weights, 1)
    totals = np.bincount(liked, weights)
    svm = LinearSVC(C=1, dual=True, tol=0.4, max_iter=100, random_state=0)
    # Copies of a text that were rated both ways converge slowly, to no better end.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(rows, liked, sample_weight=weights * (totals.mean() / totals)[liked.astype(int)])
    words = np.zeros((1, TERMS), np.float32)
    words[:, terms] = svm.coef_[:, : len(terms)] * items.space.idf[terms]
    meaning = svm.coef_[:, len(terms) :].astype(np.float32) @ axes
    bias = svm.intercept_.astype(np.float32)
    return Model(items.space, landmarks, words, meaning, bias, cut=np.zeros_like(bias))


def _rows(words: csr_array, meanings: Floats) -> tuple[Rows, csr_array]:
    """The terms in use, and for each item their weights followed by its meaning."""
    count, width = meanings.shape
    is_used, places = np.zeros(TERMS, bool), np.empty(TERMS, np.int32)
    is_used[words.indices] = is_used[0] = True  # an SVM needs a column, even with no words
    terms = np.flatnonzero(is_used)
    places[terms] = np.arange(len(terms))
    rows = csr_array(
        (words.data.astype(np.float64), places.take(words.indices), words.indptr),
        (count, len(terms)),
    )
    # Spelt out, because SciPy takes five times as long to convert a dense array.
    columns = np.tile(np.arange(width, dtype=np.int32), count)
    starts = np.arange(count + 1, dtype=np.int32) * width
    values = meanings.ravel().astype(np.float64)
    return terms, hstack([rows, csr_array((values, columns, starts), (count, width))], "csr")
