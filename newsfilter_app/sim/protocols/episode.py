"""What the protocols share: the material that they draw from, and one drawn episode."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from newsfilter_app.learn.features import Features
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.corpora.ratings import PastRating
from newsfilter_app.sim.methods.interface import Method
from newsfilter_app.sim.metrics import Labels, Rows
from newsfilter_app.sim.results import Changes, TopicCount, Trial


@dataclass(frozen=True, eq=False)
class Material:
    corpus: Corpus
    people: Mapping[str, Rows] = field(default_factory=dict)  # what each saved, or had to screen
    ratings: Sequence[PastRating] = ()
    topic_counts: tuple[TopicCount, ...] = ()
    notes: tuple[str, ...] = ()
    phrases: Mapping[str, Features] = field(default_factory=dict)  # what is typed for each topic


class Draw(NamedTuple):
    """One trial's luck. Every method meets the same."""

    trial: int
    seed: int


class Episode(ABC):
    """A stream, or one person's judgements, that each method goes through once."""

    documents: int
    setting: str  # in words
    changes: Changes = ()
    person: str = ""

    @abstractmethod
    def play(self, method: Method, budget: int) -> Trial:
        """`budget` is how many labels the method may ask for in a batch."""

    def recorded_method(self, name: str) -> Method | None:
        """A method whose scores came with the material."""
        return None


class Slips:
    """Makes some of the reader's answers wrong, and the same ones for every method."""

    def __init__(self, share: float, seed: int) -> None:
        self._share, self._generator = share, np.random.default_rng([seed, 1])

    def spoil(self, labels: Labels) -> Labels:
        return labels ^ (self._generator.random(len(labels)) < self._share)
