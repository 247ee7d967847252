"""Runs an experiment's trials in parallel."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from joblib import Parallel, cpu_count, delayed

from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.experiment import Experiment, Progress, Results, Run, Setup
from newsfilter_app.sim.klinkenberg import Memory
from newsfilter_app.sim.learners.statistical import Classifier
from newsfilter_app.sim.lindstrom import BalancedWindow, at_random
from newsfilter_app.sim.material import gather
from newsfilter_app.sim.metrics import Outcome
from newsfilter_app.sim.names import MAX_TRIALS
from newsfilter_app.sim.replay import Method, replay
from newsfilter_app.sim.streams import Stream, build_stream
from newsfilter_app.sim.trec import deal_stream

_MAX_PROCESSES = 8  # each holds a copy of its stream
_DOCUMENTS_WORTH_A_PROCESS = 2000  # a shorter stream is over before a process has started

_Trial: TypeAlias = tuple[Outcome, ...]


def simulate(
    experiment: Experiment, profile: Profile, report: Callable[[Progress], None] = lambda _: None
) -> Results:
    """`report` hears of each step, and gets the results so far as trials finish."""
    experiment, corpus = gather(experiment, profile, report)
    make_stream = deal_stream if experiment.scenario.is_1998 else build_stream
    first_stream = make_stream(corpus, experiment.scenario, _seed_of(experiment, 0))
    documents = sum(map(len, first_stream.batches))
    setups = experiment.setups()
    plan = _plan(experiment)

    def jobs() -> Iterator[object]:
        for trial, groups in enumerate(plan):
            seed = _seed_of(experiment, trial)
            stream = make_stream(corpus, experiment.scenario, seed) if trial else first_stream
            for group in groups:
                yield delayed(_run_trial)(experiment, stream, group, trial)

    total = sum(map(len, plan))
    processes = min(cpu_count(), _MAX_PROCESSES, total)
    parallel = Parallel(
        processes if documents >= _DOCUMENTS_WORTH_A_PROCESS else 1,
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,  # shared memory files would outlive a cancelled run
    )
    finished: dict[Setup, dict[int, _Trial]] = {setup: {} for setup in setups}
    report(Progress("Running", 0, total))
    for done, (trial, outcomes) in enumerate(parallel(jobs()), 1):
        for setup, batches in outcomes.items():
            finished[setup][trial] = batches
        runs = tuple(
            Run(setup, tuple(trials[number] for number in sorted(trials)))
            for setup, trials in finished.items()
            if trials
        )
        results = Results(experiment, documents, first_stream.changes, runs)
        report(Progress("Running", done, total, results))
    return results


def _plan(experiment: Experiment) -> list[list[list[Setup]]]:
    """Each trial's jobs. One learner's setups make one job, so that they share classifiers."""
    setups = experiment.setups()
    groups = [list(same) for _, same in groupby(setups, lambda each: each.learner or each.method)]
    return [
        [group for group in groups if trial < experiment.trials_of(group[0])]
        for trial in range(max(map(experiment.trials_of, setups)))
    ]


def _seed_of(experiment: Experiment, trial: int) -> int:
    return experiment.seed * MAX_TRIALS + trial


def _run_trial(
    experiment: Experiment, stream: Stream, setups: Sequence[Setup], trial: int
) -> tuple[int, dict[Setup, _Trial]]:
    seed, everything = _seed_of(experiment, trial), max(map(len, stream.batches))
    trained: dict[tuple[int, int], Classifier] = {}
    outcomes = {}
    for setup in setups:
        if setup.learner:
            method: Method = Memory(setup.learner, setup.memory, setup.rule, trained)
            budget = everything
        else:
            method = _method(setup.method, seed)
            budget = {"none": 0, "all": everything}.get(setup.method, experiment.budget)
        batches = replay(stream, method, budget, wrong_share=experiment.wrong_share, seed=seed)
        outcomes[setup] = tuple(batches)
    return trial, outcomes


def _method(name: str, seed: int) -> Method:
    if name == "random":
        return BalancedWindow(at_random(seed))
    if not name.startswith("app"):
        return BalancedWindow()
    from newsfilter_app.sim import app_method, readers  # these bring in the embeddings

    return app_method.AppMethod(seed) if name == "app" else readers.READERS[name](seed)
