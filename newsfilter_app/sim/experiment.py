"""What to simulate. Imports no learner, so the window may use it."""

from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from newsfilter_app.learn.window_rule import Spread, WindowRule
from newsfilter_app.sim.names import LEARNERS, MAX_TRIALS, MEMORIES, SPREADS
from newsfilter_app.sim.scenarios import Scenario

SWEEP_LEARNERS = ("prtfidf", "c45")
_SWEEP_RULES = tuple(
    WindowRule(alpha, beta, gamma, Spread(spread))
    for alpha, beta, gamma, spread in product(
        (2.5, 5, 7.5), (0.25, 0.5, 0.75), (0.25, 0.5, 0.75), SPREADS
    )
)


@dataclass(frozen=True)
class Setup:
    """A method, or a learner and a memory of the 1998 paper."""

    method: str = ""
    learner: str = ""
    memory: str = ""
    rule: WindowRule = field(default_factory=WindowRule)

    @property
    def name(self) -> str:
        return self.method or f"{self.learner}, {self.memory}"


@dataclass(frozen=True)
class Experiment:
    """Whatever is left empty gets the default of the scenario or its protocol."""

    scenario: Scenario
    corpus: Path | None = None
    qrels: Path | None = None
    download: bool = False  # may fetch a public corpus if no path is given
    seed: int = 0
    trials: int | None = None
    methods: tuple[str, ...] = ()
    part: str = ""  # one of `names.PARTS`
    cases: tuple[str, ...] = ()
    learners: tuple[str, ...] = ()
    memories: tuple[str, ...] = ()
    rule: WindowRule = field(default_factory=WindowRule)
    sweep: bool = False

    @property
    def stand_in(self) -> bool:
        return self.scenario.is_1998 and self.qrels is None

    def variants(self) -> dict[str, Scenario]:
        """The scenario of each chosen case, with the topics of the chosen part."""
        return {
            case: scenario.kept_aside() if self.part == "kept-aside" else scenario
            for case, scenario in self.scenario.variants().items()
            if not self.cases or case in self.cases
        }

    def setups(self) -> list[Setup]:
        wanted = []
        if self.sweep:
            rules = product(self.learners or SWEEP_LEARNERS, _SWEEP_RULES)
            wanted = [Setup("", learner, "adaptive", rule) for learner, rule in rules]
        elif self.scenario.is_1998 and (self.learners or self.memories or not self.methods):
            memories = product(self.learners or LEARNERS, self.memories or MEMORIES)
            wanted = [Setup("", learner, memory, self.rule) for learner, memory in memories]
        wanted += map(Setup, self.methods or self.scenario.protocol.methods)
        return list(dict.fromkeys(wanted))

    def trials_of(self, setup: Setup) -> int:
        protocol = self.scenario.protocol
        is_a_lottery = setup.method == "random" and protocol.is_a_papers
        return self.trials or (10 if is_a_lottery else protocol.trials)

    def seed_of(self, trial: int) -> int:
        return self.seed * MAX_TRIALS + trial
