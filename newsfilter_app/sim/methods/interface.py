"""What a method is given, and what it must do. docs/simulation.md shows how to write one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from newsfilter_app.learn.features import Features
from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.corpora.features import features_of, text_of
from newsfilter_app.sim.metrics import Labels, Rows, Scores


@dataclass(frozen=True, eq=False)
class Batch:
    """Documents to be scored together, as a method sees them: with no topic and no label."""

    ids: NDArray[np.intp]  # a document that is scored again has the same one
    entries: Sequence[Entry]
    counts: csr_array  # of the papers' words
    known_features: Features | None = None

    @classmethod
    def of(cls, corpus: Corpus, places: ArrayLike) -> Self:
        ids = np.asarray(places, np.intp)
        entries = [corpus.documents[place].entry for place in ids]
        known = None if corpus.features is None else corpus.features[ids]
        return cls(ids, entries, corpus.counts[ids], known)

    @cached_property
    def features(self) -> Features:
        """The app's own."""
        if self.known_features is None:
            return features_of([text_of(entry) for entry in self.entries])
        return self.known_features

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Rows) -> Self:
        entries = [self.entries[row] for row in rows]
        known = None if self.known_features is None else self.known_features[rows]
        return type(self)(self.ids[rows], entries, self.counts[rows], known)


class Oracle:
    """Stands for the reader, who rates some rows unasked and answers about `budget` more.

    `earlier` are today's answers about the documents before this batch. Row -1 is the newest.
    """

    def __init__(
        self, answers: Labels, budget: int, volunteered: ArrayLike = (), earlier: ArrayLike = ()
    ) -> None:
        self.volunteered: Rows = np.asarray(volunteered, np.intp)
        self.budget = min(budget, len(answers) - len(self.volunteered))
        self._size, self._answers = len(answers), np.r_[answers, np.asarray(earlier, bool)]
        self._given = set(self.volunteered.tolist())
        self.opened = self.passed = self.volunteered[:0]  # rows, if the scenario has opens

    def ask(self, rows: ArrayLike) -> Labels:
        """`rows` are places in the batch. Ask all at once or a few at a time."""
        places = np.asarray(rows, np.intp)
        if ((places >= self._size) | (places < self._size - len(self._answers))).any():
            raise ValueError(f"asked about a row outside a batch of {self._size}")
        self._given.update(places.tolist())
        if (asked := self.used - len(self.volunteered)) > self.budget:
            raise ValueError(f"asked for {asked} labels with a budget of {self.budget}")
        return np.asarray(self._answers[places])

    def with_first_of(self, wanted: Rows) -> Rows:
        """The volunteered rows, and as many others from the head of `wanted` as may be asked."""
        others = wanted[~np.isin(wanted, self.volunteered)]
        return np.concatenate([self.volunteered, others[: self.budget]])

    @property
    def used(self) -> int:
        return len(self._given)


class Method(Protocol):
    def start(self, batch: Batch, labels: Labels) -> None:
        """Learn from the first training set, which may be empty."""

    def score(self, batch: Batch) -> Scores:
        """Take in a batch. A score above zero calls a document relevant."""

    def learn(self, oracle: Oracle) -> None:
        """Ask about any documents of the batch just scored, and adapt."""

    @property
    def window(self) -> int:
        """How many labelled documents the classifier now rests on."""


class Listing(NamedTuple):
    order: Rows  # those shown, from the top down
    hidden: Labels | None  # None for a method that has no rule for hiding


@runtime_checkable
class Lists(Protocol):
    def listing(self) -> Listing:
        """The batch just scored, as the reader sees it."""


@runtime_checkable
class Listens(Protocol):
    def hear(self, phrase: str, features: Features) -> None:
        """The reader has typed an interest."""


def listing_of(method: Method, scores: Scores) -> Listing:
    if isinstance(method, Lists):
        return method.listing()
    return Listing(np.argsort(-scores, kind="stable"), None)


def notices_of(method: Method) -> float:
    """How many changes of interest it has announced, or NaN if it never does."""
    return float(getattr(method, "notices", np.nan))
