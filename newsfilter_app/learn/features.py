"""Turns items into numbers. An item's features depend on it alone, so they can be stored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count, islice, pairwise
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from newsfilter_app.learn.embedding import DIMENSIONS, embed
from newsfilter_app.learn.words import own_text, stem, words_of

TERMS = 2**18  # terms are hashed to this many columns
EMBEDDING_SCALE = 300  # a unit vector times this fits in signed bytes
# How many times a word counts in the title, in the lead and in the rest of the text.
REPEATS_IN_EMBEDDING = (2, 1, 0)
_REPEATS = (3, 1, 1)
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
    embeddings: NDArray[np.int8]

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
            yield item_id, terms[start:end].tobytes(), counts.tobytes(), embedding.tobytes()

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
        return cls(
            np.array(ids, np.int64),
            csr_array(matrix, shape=(len(ids), TERMS)),
            np.frombuffer(b"".join(embeddings), np.int8).reshape(len(ids), DIMENSIONS),
        )


def column_of(term: str) -> int:
    return crc32(term.encode(errors="replace")) % TERMS


class Extractor:
    """Remembers the words that it has met, so one should serve many batches."""

    _WORD_LIMIT = 40_000  # each takes 700 bytes

    def __init__(self) -> None:
        self._forget_words()

    def extract(self, ids: ArrayLike, texts: Sequence[Text]) -> Features:
        if len(self._numbers) > self._WORD_LIMIT:
            self._forget_words()
        parts = [part for text in texts for part in text.words()]
        sizes = np.array(list(map(len, parts)))
        numbers = self._number(chain.from_iterable(parts))
        owners = np.repeat(np.arange(len(texts)), sizes.reshape(len(texts), -1).sum(axis=1))

        def for_each_word(repeats: tuple[int, ...]) -> NDArray[np.float32]:
            return np.repeat(np.tile(np.array(repeats, np.float32), len(texts)), sizes)

        meant = _matrix(
            for_each_word(REPEATS_IN_EMBEDDING), owners, numbers, len(texts), len(self._vectors)
        )
        words = _matrix(for_each_word(_REPEATS), owners, self._columns[numbers], len(texts), TERMS)
        return Features(
            np.asarray(ids, np.int64),
            _logarithms(words + _origins(texts)),
            _directions(meant @ self._vectors),
        )

    def _forget_words(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._columns = np.zeros(0, np.int32)  # -1 for a word that has no stem
        self._vectors = np.zeros((0, DIMENSIONS), np.float32)

    def _number(self, words: Iterable[str]) -> NDArray[np.int32]:
        """Each word's row in the tables of columns and vectors. New words are added to them."""
        numbers = np.fromiter(map(self._numbers.__getitem__, words), np.int32)
        if new := list(islice(self._numbers, len(self._columns), None)):
            columns = np.array(
                [column_of(term) if term else -1 for term in map(stem, new)], np.int32
            )
            vectors = np.zeros((len(new), DIMENSIONS), np.float32)
            vectors[columns >= 0] = embed(list(compress(new, columns >= 0)))
            self._columns = np.concatenate([self._columns, columns])
            self._vectors = np.concatenate([self._vectors, vectors])
        return numbers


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


def _directions(sums: NDArray[np.float32]) -> NDArray[np.int8]:
    lengths = np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-9)
    return np.asarray(np.rint(sums * (EMBEDDING_SCALE / lengths)).clip(-127, 127), np.int8)
