"""The papers' bag of words. The app has richer features of its own."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from Stemmer import Stemmer

from newsfilter_app.records.items import Entry

_WORD = re.compile(r"[^\W\d_]{2,}")


def count_words(entries: Iterable[Entry]) -> csr_array:
    """Counts of Porter stems, without stop words and numbers. Columns are in alphabetical order.

    A word has a column before it first arrives, but an empty column tells a learner nothing.
    """
    stemmer = Stemmer("porter", 100_000)

    def stems(entry: Entry) -> Counter[str]:
        text = "\n".join((entry.title, entry.author, entry.sender, entry.text)).lower()
        words = [word for word in _WORD.findall(text) if word not in ENGLISH_STOP_WORDS]
        return Counter(stemmer.stemWords(words))

    counts = csr_array(DictVectorizer(dtype=np.float32).fit_transform(map(stems, entries)))
    counts.sort_indices()
    counts.indices, counts.indptr = counts.indices.astype(np.int32), counts.indptr.astype(np.int32)
    return counts


def document_frequencies(counts: csr_array) -> NDArray[np.int64]:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def unit_vectors(frequencies: csr_array, word_weights: NDArray[np.float64]) -> csr_array:
    """Term frequencies times the words' weights, with each row scaled to unit length."""
    values = frequencies.data * word_weights[frequencies.indices]
    rows = np.repeat(np.arange(frequencies.shape[0]), np.diff(frequencies.indptr))
    lengths = np.sqrt(np.bincount(rows, values**2))
    values /= np.where(lengths > 0, lengths, 1)[rows]
    return csr_array((values, frequencies.indices, frequencies.indptr), shape=frequencies.shape)
