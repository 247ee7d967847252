"""Scenarios: which topics of which corpus are relevant, and when that changes."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Self

from newsfilter_app.sim.corpora.catalogue import PUBLIC_CORPORA, PublicCorpus
from newsfilter_app.sim.names import TOP
from newsfilter_app.sim.protocols.catalogue import (
    CHANGES,
    EVERYDAY,
    HISTORY,
    KLINKENBERG,
    LIBRARIES,
    LINDSTROM,
    SCREENING,
    ProtocolSpec,
)

# Corpora that need no phases, each with the protocol that replays it.
JUDGED_BY_PEOPLE = {"libraries": LIBRARIES, "screening": SCREENING, "history": HISTORY}


@dataclass(frozen=True)
class Phase:
    """An interest. Positions run from 0 at the start of the stream to 1 at its end."""

    relevant: tuple[str, ...]  # topics; "comp.*" matches several
    start: float = 0.0
    fade: float = 0.0  # how long it takes to replace the phase before: 0 for a sudden shift
    kept_aside: tuple[str, ...] = ()  # topics for `relevant` that no setting is tuned on

    def likes(self, topic: str) -> bool:
        return any(fnmatchcase(topic, pattern) for pattern in self.relevant)

    def share(self, position: float) -> float:
        """How far this phase has taken over from the one before."""
        if self.fade == 0:
            return float(position >= self.start)
        return min(max(round((position - self.start) / self.fade, 12), 0.0), 1.0)


@dataclass(frozen=True)
class Case:
    """One of several stories that a scenario tells."""

    name: str
    phases: tuple[Phase, ...]

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+", self.name):  # it becomes part of a file's name
            raise ValueError("a case's name may have only letters, digits and hyphens")
        _check_phases(self.phases)


@dataclass(frozen=True)
class Category:
    """A TREC topic in the 1998 protocol."""

    topic: str
    documents: int
    stand_in: tuple[str, ...]  # the Reuters topics that play its part


@dataclass(frozen=True)
class Scenario:
    name: str
    corpus: str
    phases: tuple[Phase, ...] = ()
    summary: str = ""
    cases: tuple[Case, ...] = ()  # in place of `phases`
    batch_size: int = 100
    labels: int = 15  # how many a method may ask for in a batch
    wrong: float = 0.0  # the share of the answers
    first_per_class: int = 150  # 2010: the size of the first training set
    batches: int = 20  # 1998
    categories: tuple[Category, ...] = ()  # 1998
    days: int = 0  # of a reader who starts from nothing; each is one batch
    measured_from: int = 1  # the day
    rates: int = 0  # how many of the day's top items that reader rates unasked
    one_per_thread: bool = False
    opens: bool = False  # that reader also opens some of the top items, and passes over the rest
    typed: bool = False  # and on the first day types the phrase of each interest
    phrases: tuple[tuple[str, str], ...] = ()  # each topic, and its phrase

    def __post_init__(self) -> None:
        if not (self.cases or self.corpus in JUDGED_BY_PEOPLE):
            _check_phases(self.phases)
        if len({case.name for case in self.cases}) < len(self.cases):
            raise ValueError("two cases have the same name")
        if not 0 <= self.wrong <= 1:
            raise ValueError("wrong must be a share from 0 to 1")
        if self.days and not (1 <= self.measured_from <= self.days and 0 <= self.rates <= TOP):
            raise ValueError(f"measured_from must be one of the days, and rates {TOP} at most")
        sizes = [category.documents for category in self.categories]
        if min(self.batch_size, self.first_per_class, *sizes) < 1 or self.labels < 0:
            raise ValueError("sizes must be 1 or more")
        if min(sizes, default=self.batches) < self.batches or self.batches < 2:
            raise ValueError("it needs 2 batches or more, and a document of each category for each")
        if len({category.topic for category in self.categories}) < len(self.categories):
            raise ValueError("two categories have the same topic")
        if self.is_1998 != bool(self.categories):
            raise ValueError('corpus = "trec" needs [[category]] tables, and no other has them')

    @property
    def is_1998(self) -> bool:
        return self.corpus == "trec"

    @property
    def protocol(self) -> ProtocolSpec:
        if self.days:
            has_changes = self.cases or len(self.phases) > 1
            return CHANGES if has_changes else EVERYDAY
        return KLINKENBERG if self.is_1998 else JUDGED_BY_PEOPLE.get(self.corpus, LINDSTROM)

    @property
    def has_topics_kept_aside(self) -> bool:
        return any(phase.kept_aside for each in self.variants().values() for phase in each.phases)

    def variants(self) -> dict[str, Self]:
        """Each case as a scenario of its own."""
        cases = {case.name: replace(self, phases=case.phases, cases=()) for case in self.cases}
        return cases or {"": self}

    def kept_aside(self) -> Self:
        phases = (replace(each, relevant=each.kept_aside or each.relevant) for each in self.phases)
        return replace(self, phases=tuple(phases))

    @property
    def public_corpus(self) -> PublicCorpus | None:
        """For TREC, which is not public, this is its stand-in."""
        return PUBLIC_CORPORA.get("reuters" if self.is_1998 else self.corpus)

    def chance(self, topic: str, position: float) -> float:
        """The chance that a document of this topic is relevant at this point of the stream."""
        chance = 0.0
        for phase in self.phases:
            chance += phase.share(position) * (phase.likes(topic) - chance)
        return chance


def _check_phases(phases: tuple[Phase, ...]) -> None:
    if not phases or phases[0].start or phases[0].fade:
        raise ValueError("it needs a first [[phase]], with no start and no fade")
    if len({bool(phase.kept_aside) for phase in phases}) > 1:
        raise ValueError("either every phase has kept_aside topics, or none has")
    for before, phase in pairwise(phases):
        if not (before.start < phase.start < 1 and 0 <= phase.fade <= 1):
            raise ValueError("phases must start in order, between 0 and 1")
        if phase.start < round(before.start + before.fade, 12):
            raise ValueError("a phase cannot start while the one before is still fading in")
