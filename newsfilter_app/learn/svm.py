"""Fits one linear SVM. Nothing else in the learner needs scikit-learn, which is slow to import."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from newsfilter_app.learn.features import EMBEDDING_SCALE, TERMS, Features
from newsfilter_app.learn.model import Floats, Model, lengths

_EMBEDDING_WEIGHT = 0.5  # where the words have 1


def fit_svm(
    items: Features,
    liked: NDArray[np.bool_],
    weights: NDArray[np.float64],
    idf: Floats,
    *,
    with_embedding: bool,
) -> Model:
    """The two classes weigh the same in all. If one is missing, an empty item stands for it."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    scale = with_embedding * _EMBEDDING_WEIGHT / EMBEDDING_SCALE
    terms, rows = _rows(items, idf, scale)
    if liked.all() or not liked.any():
        rows.resize(len(items) + 1, rows.shape[1])
        liked, weights = np.append(liked, not liked[0]), np.append(weights, 1)
    totals = np.bincount(liked, weights)
    svm = LinearSVC(C=1, dual=True, tol=0.4, max_iter=100, random_state=0)
    # Copies of a text that were rated both ways converge slowly, to no better end.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(rows, liked, sample_weight=weights * (totals.mean() / totals)[liked.astype(int)])
    of_terms, embedding = np.split(svm.coef_.astype(np.float32), [len(terms)], axis=1)
    words = np.zeros((1, TERMS), np.float32)
    words[:, terms] = of_terms * idf[terms]
    bias = svm.intercept_.astype(np.float32)
    return Model(idf, words, embedding * scale, bias, cut=np.zeros_like(bias))


def _rows(
    items: Features, idf: Floats, embedding_scale: float
) -> tuple[NDArray[np.intp], csr_array]:
    """The terms in use, and for each item their TF-IDF at unit length followed by its embedding."""
    counts, (count, width) = items.counts, items.embeddings.shape
    is_used, places = np.zeros(TERMS, bool), np.empty(TERMS, np.int32)
    is_used[counts.indices] = True
    terms = np.flatnonzero(is_used)
    places[terms] = np.arange(len(terms))
    length = np.repeat(lengths(counts, idf), np.diff(counts.indptr))
    tfidf = (idf.take(counts.indices) * counts.data / length).astype(np.float64)
    words = csr_array((tfidf, places.take(counts.indices), counts.indptr), (count, len(terms)))
    # Spelt out, because SciPy takes five times as long to convert a dense array.
    columns = np.tile(np.arange(width, dtype=np.int32), count)
    starts = np.arange(count + 1, dtype=np.int32) * width
    embeddings = csr_array(
        (items.embeddings.ravel() * embedding_scale, columns, starts), (count, width)
    )
    return terms, hstack([words, embeddings], format="csr")
