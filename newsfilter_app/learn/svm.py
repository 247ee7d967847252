"""Fits one linear SVM. Nothing else in the learner needs scikit-learn, which is slow to import."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from newsfilter_app.learn.features import DIMENSIONS, TERMS
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.space import Rows, Vectors

# Where the words have 1. With likes alone, no dislike shows which words are there by chance.
_EMBEDDING_WEIGHT = 0.5
_WITH_LIKES_ALONE = 1.0


def fit_svm(items: Vectors, liked: NDArray[np.bool_], weights: NDArray[np.float64]) -> Model:
    """The two classes weigh the same in all. If one is missing, an empty item stands for it."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    scale = _WITH_LIKES_ALONE if liked.all() else _EMBEDDING_WEIGHT
    terms, rows = _rows(items, scale)
    if liked.all() or not liked.any():
        rows.resize(len(liked) + 1, rows.shape[1])
        liked, weights = np.append(liked, not liked[0]), np.append(weights, 1)
    totals = np.bincount(liked, weights)
    svm = LinearSVC(C=1, dual=True, tol=0.4, max_iter=100, random_state=0)
    # Copies of a text that were rated both ways converge slowly, to no better end.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(rows, liked, sample_weight=weights * (totals.mean() / totals)[liked.astype(int)])
    words, embedding = np.zeros((1, TERMS), np.float32), np.zeros((1, DIMENSIONS), np.float32)
    words[:, terms] = svm.coef_[:, : len(terms)] * items.space.idf[terms]
    if items.space.centre is not None:
        embedding[:] = svm.coef_[:, len(terms) :] * scale
    bias = svm.intercept_.astype(np.float32)
    return Model(items.space, words, embedding, bias, cut=np.zeros_like(bias))


def _rows(items: Vectors, embedding_weight: float) -> tuple[Rows, csr_array]:
    """The terms in use, and for each item their weights followed by its embedding."""
    words, count = items.words, len(items.items)
    is_used, places = np.zeros(TERMS, bool), np.empty(TERMS, np.int32)
    is_used[words.indices] = is_used[0] = True  # an SVM needs a column, even with no words
    terms = np.flatnonzero(is_used)
    places[terms] = np.arange(len(terms))
    rows = csr_array(
        (words.data.astype(np.float64), places.take(words.indices), words.indptr),
        (count, len(terms)),
    )
    if items.space.centre is None:
        return terms, rows
    # Spelt out, because SciPy takes five times as long to convert a dense array.
    columns = np.tile(np.arange(DIMENSIONS, dtype=np.int32), count)
    starts = np.arange(count + 1, dtype=np.int32) * DIMENSIONS
    values = items.embeddings.ravel().astype(np.float64) * embedding_weight
    return terms, hstack([rows, csr_array((values, columns, starts), (count, DIMENSIONS))], "csr")
