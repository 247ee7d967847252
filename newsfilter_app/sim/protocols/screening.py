"""A reviewer starts from one included and one excluded paper, and keeps reading the top ten."""

from math import ceil

import numpy as np

from newsfilter_app.sim.methods.interface import Batch, Method, Oracle, notices_of
from newsfilter_app.sim.metrics import Labels
from newsfilter_app.sim.protocols.catalogue import SCREENING
from newsfilter_app.sim.protocols.episode import Draw, Episode, Material, Slips
from newsfilter_app.sim.results import Outcome, Trial
from newsfilter_app.sim.scenarios import Scenario

_AT_A_TIME = 10  # papers


def episodes(material: Material, scenario: Scenario, draw: Draw) -> list[Episode]:
    drawn: list[Episode] = []
    for person, places in material.people.items():
        # A file is often sorted by its labels, and equal scores keep its order.
        shuffled = np.random.default_rng([draw.seed, *person.encode()]).permutation(places)
        included = np.array([bool(material.corpus.documents[place].topic) for place in shuffled])
        answers = Slips(scenario.wrong, draw.seed).spoil(included)
        drawn.append(Review(person, Batch.of(material.corpus, shuffled), included, answers))
    return drawn


class Review(Episode):
    setting = (
        "Each review starts from one included and one excluded paper, which are not counted."
        f" The top {_AT_A_TIME} are read and rated, until a quarter has been."
    )

    def __init__(self, person: str, papers: Batch, included: Labels, answers: Labels) -> None:
        self.person, self._papers, self._included = person, papers, included
        self._first = np.array([included.argmax(), included.argmin()])
        self._answers = answers.copy()
        self._answers[self._first] = included[self._first]
        self.documents = len(papers)

    def play(self, method: Method, budget: int) -> Trial:
        papers, unread = self._papers, np.delete(np.arange(self.documents), self._first)
        counts = [ceil(len(unread) * percent / 100) for percent in SCREENING.steps]
        method.start(papers[unread[:0]], self._included[:0])
        method.score(papers)
        method.learn(Oracle(self._answers, 0, self._first))
        read: list[int] = []
        windows: list[int] = []
        while len(read) < counts[-1]:
            top = np.argsort(-method.score(papers[unread]), kind="stable")[:_AT_A_TIME]
            windows += [method.window] * len(top)
            method.learn(Oracle(self._answers[unread], 0, top))
            read += unread[top].tolist()
            unread = np.delete(unread, top)
        found = self._included[read].cumsum() / (self._included.sum() - 1)
        outcomes = {
            percent: Outcome({"found": float(found[count - 1])}, windows[count - 1], count - before)
            for percent, before, count in zip(SCREENING.steps, [0, *counts], counts, strict=False)
        }
        measures = {f"found_{percent}": outcomes[percent].measures["found"] for percent in (10, 25)}
        return Trial(tuple(outcomes.values()), measures | {"notices": notices_of(method)})
