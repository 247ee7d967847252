"""Turns items into numbers. An item's features depend on it alone, so they can be stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from newsfilter_app.learn.words import own_text, stem, words_of

TERMS = 2**18  # terms are hashed to this many columns
DIMENSIONS = 384  # of an embedding
_REPEATS = (3, 1, 1)  # how many times a word counts in the title, in the lead and in the rest
_ORIGIN_REPEATS = 3
_TITLE_LIMIT = 300  # characters
_LEAD = 100  # words


@dataclass(frozen=True, slots=True)
class Text:
    """What the filter may know of an item."""

    title: str
    body: str
    source: str = ""
    sender: str = ""  # a mail's address, or else the author's name

    def words(self) -> tuple[list[str], list[str], list[str]]:
        """The words of the title, of the lead and of the rest."""
        body = words_of(own_text(self.body))
        return words_of(self.title[:_TITLE_LIMIT]), body[:_LEAD], body[_LEAD:]

    def origins(self) -> dict[str, str]:
        """Terms for where the item came from, which no word can equal, and the name of each."""
        _, at, domain = self.sender.rpartition("@")
        names = {"source": self.source, "sender": self.sender, "domain": at and at + domain}
        return {f"{kind}:{name.lower()}": name for kind, name in names.items() if name}


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each of some items."""

    ids: NDArray[np.int64]
    counts: csr_array  # 16 (1 + ln count) for each term, in a byte
    embeddings: NDArray[np.int8]  # zeros for an item that has not been encoded

    @cached_property
    def encoded(self) -> NDArray[np.intp]:
        """The rows that have an embedding."""
        return np.flatnonzero(self.embeddings.any(axis=1))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> Self:
        return type(self)(self.ids[rows], self.counts[rows], self.embeddings[rows])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.ids for part in parts]),
            vstack([part.counts for part in parts], format="csr"),
            np.concatenate([part.embeddings for part in parts]),
        )

    def arrays(self) -> list[NDArray[Any]]:
        return [self.counts.data, self.counts.indices, self.counts.indptr, self.embeddings]

    def packed(self) -> Iterator[tuple[int, bytes, bytes, bytes]]:
        """Each item's id, terms, counts and embedding."""
        terms = self.counts.indices.astype("<i4")
        for item_id, (start, end), embedding in zip(
            self.ids.tolist(), pairwise(self.counts.indptr.tolist()), self.embeddings, strict=True
        ):
            counts = self.counts.data[start:end]
            meaning = embedding.tobytes() if embedding.any() else b""
            yield item_id, terms[start:end].tobytes(), counts.tobytes(), meaning

    @classmethod
    def unpack(cls, rows: Sequence[tuple[int, bytes, bytes, bytes]]) -> Self:
        """Raises ValueError or TypeError if they are damaged."""
        ids, terms, counts, embeddings = zip(*rows, strict=True)
        matrix = (
            np.frombuffer(b"".join(counts), np.uint8),
            np.frombuffer(b"".join(terms), "<i4"),
            np.cumsum([0, *map(len, counts)], dtype=np.int32),
        )
        # SciPy would read a term that is out of range from wherever it points.
        if len(matrix[0]) != len(matrix[1]) or matrix[1].view("<u4").max(initial=0) >= TERMS:
            raise ValueError("damaged features")
        vectors = np.zeros((len(ids), DIMENSIONS), np.int8)
        encoded = np.flatnonzero(list(map(len, embeddings)))
        vectors[encoded] = np.frombuffer(b"".join(embeddings), np.int8).reshape(
            len(encoded), DIMENSIONS
        )
        return cls(np.array(ids, np.int64), csr_array(matrix, shape=(len(ids), TERMS)), vectors)


def column_of(term: str) -> int:
    return crc32(term.encode(errors="replace")) % TERMS


class Extractor:
    """Counts words. It remembers those that it has met, so one should serve many batches."""

    _WORD_LIMIT = 200_000

    def __init__(self) -> None:
        self._columns = _Columns()

    def extract(self, ids: ArrayLike, texts: Sequence[Text]) -> Features:
        if len(self._columns) > self._WORD_LIMIT:
            self._columns.clear()
        parts = [part for text in texts for part in text.words()]
        sizes = np.array(list(map(len, parts)), np.intp)
        columns = np.fromiter(map(self._columns.__getitem__, chain.from_iterable(parts)), np.int32)
        owners = np.repeat(np.arange(len(texts)), sizes.reshape(-1, len(_REPEATS)).sum(axis=1))
        repeats = np.repeat(np.tile(np.array(_REPEATS, np.float32), len(texts)), sizes)
        counts = _matrix(repeats, owners, columns, len(texts), TERMS) + _origins(texts)
        no_embeddings = np.zeros((len(texts), DIMENSIONS), np.int8)
        return Features(np.asarray(ids, np.int64), _logarithms(counts), no_embeddings)


class _Columns(dict[str, int]):
    """Each word's column, or -1 if it has no stem."""

    def __missing__(self, word: str) -> int:
        self[word] = column = column_of(term) if (term := stem(word)) else -1
        return column


def _origins(texts: Sequence[Text]) -> csr_array:
    cells = [(row, column_of(term)) for row, text in enumerate(texts) for term in text.origins()]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    return _matrix(
        np.full(len(rows), _ORIGIN_REPEATS, np.float32), rows, columns, len(texts), TERMS
    )


def _matrix(
    values: NDArray[np.float32], rows: NDArray[np.integer], columns: NDArray[np.int32], *shape: int
) -> csr_array:
    """`rows` must ascend. Zeros and columns of -1 are left out; repeats are not yet summed."""
    kept = (columns >= 0) & (values > 0)
    starts = np.searchsorted(rows[kept], np.arange(shape[0] + 1)).astype(np.int32)
    return csr_array((values[kept], columns[kept], starts), shape=shape)


def _logarithms(counts: csr_array) -> csr_array:
    counts.sum_duplicates()
    counts.data = np.rint(16 * (1 + np.log(counts.data))).astype(np.uint8)
    return counts
