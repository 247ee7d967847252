"""A person likes a few of the items that they saved. The rest of those must be found."""

import numpy as np

from newsfilter_app.sim.methods.interface import Batch, Method, Oracle, listing_of
from newsfilter_app.sim.metrics import Labels, Rows, r_precision, share
from newsfilter_app.sim.names import TOP
from newsfilter_app.sim.protocols.catalogue import LIBRARIES
from newsfilter_app.sim.protocols.episode import Draw, Episode, Material
from newsfilter_app.sim.results import Outcome, Trial
from newsfilter_app.sim.scenarios import Scenario

_POOL = 1500  # titles to search among
_GIVEN = LIBRARIES.steps[-1]


def episodes(material: Material, _: Scenario, draw: Draw) -> list[Episode]:
    drawn: list[Episode] = []
    for person, places in material.people.items():
        generator = np.random.default_rng([draw.seed, *person.encode()])
        saved = generator.permutation(places)[: _GIVEN + _POOL // 2]
        others = np.setdiff1d(np.arange(len(material.corpus.documents)), places)
        others = generator.permutation(others)[: _POOL + _GIVEN - len(saved)]
        titles = Batch.of(material.corpus, generator.permutation(np.r_[saved, others]))
        is_saved = np.isin(titles.ids, saved)
        given = generator.permutation(np.flatnonzero(is_saved))[:_GIVEN]
        drawn.append(Library(person, titles, is_saved, given))
    return drawn


class Library(Episode):
    """The `given` rows are liked in turn. They are never measured."""

    def __init__(self, person: str, titles: Batch, saved: Labels, given: Rows) -> None:
        self.person, self._titles, self._saved, self._given = person, titles, saved, given
        self.documents = len(titles)
        self.setting = (
            f"Up to {_GIVEN} likes are given for each person, and no dislike. What else they"
            f" saved is hidden among up to {_POOL:,} titles."
        )

    def play(self, method: Method, budget: int) -> Trial:
        titles, saved = self._titles, self._saved
        is_measured = ~np.isin(np.arange(len(titles)), self._given)
        method.start(titles[np.arange(0)], saved[:0])
        method.score(titles)
        outcomes = []
        for before, likes in zip((0, *LIBRARIES.steps), LIBRARIES.steps, strict=False):
            method.learn(Oracle(saved, 0, volunteered=self._given[before:likes]))
            scores = method.score(titles)
            order = listing_of(method, scores).order
            measures = {
                "r_precision": r_precision(saved[is_measured], scores[is_measured]),
                "top_liked": share(saved[order[is_measured[order]][:TOP]]),
            }
            outcomes.append(Outcome(measures, method.window, likes - before))
        after = dict(zip(LIBRARIES.steps, outcomes, strict=True))
        return Trial(
            tuple(outcomes), {f"after_{n}": after[n].measures["r_precision"] for n in (5, 20)}
        )
