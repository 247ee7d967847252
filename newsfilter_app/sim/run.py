"""Runs an experiment's trials in parallel."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from joblib import Parallel, cpu_count, delayed

from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.experiment import Experiment, Setup
from newsfilter_app.sim.learners.statistical import Classifier
from newsfilter_app.sim.material import gather
from newsfilter_app.sim.methods.catalogue import check_can_run, make_method
from newsfilter_app.sim.methods.interface import Method
from newsfilter_app.sim.methods.klinkenberg import WindowedLearner
from newsfilter_app.sim.protocols import daily, history, libraries, replay, screening
from newsfilter_app.sim.protocols.episode import Draw, Episode, Material
from newsfilter_app.sim.results import Progress, Results, Run, Trial

_MAX_PROCESSES = 8  # each holds a copy of its stream
_DOCUMENTS_WORTH_PROCESSES = 20_000  # to score, in all; fewer are done before one has started
_EPISODES = {
    "1998": replay.episodes,
    "2010": replay.episodes,
    "everyday": daily.episodes,
    "changes": daily.episodes,
    "libraries": libraries.episodes,
    "screening": screening.episodes,
    "history": history.episodes,
}


def simulate(
    experiment: Experiment, profile: Profile, report: Callable[[Progress], None] = lambda _: None
) -> Results:
    """`report` hears of each step, and gets the results so far as trials finish."""
    setups, plan = experiment.setups(), _plan(experiment)
    for setup in setups:
        check_can_run(setup.method)
    material = gather(experiment, profile, report)
    first = episodes_of(experiment, material, 0)
    changes = {case: episode.changes for case, episode in first}

    def jobs() -> Iterator[object]:
        for trial, groups in enumerate(plan):
            for case, episode in episodes_of(experiment, material, trial) if trial else first:
                for group in groups:
                    yield delayed(_play)(experiment, case, episode, group, trial)

    total = len(first) * sum(map(len, plan))
    work = sum(each.documents for _, each in first) * sum(map(experiment.trials_of, setups))
    parallel = Parallel(
        min(cpu_count(), _MAX_PROCESSES, total) if work >= _DOCUMENTS_WORTH_PROCESSES else 1,
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,  # shared memory files would outlive a cancelled run
    )
    finished: dict[tuple[str, Setup], list[Trial]] = defaultdict(list)
    report(Progress("Running", 0, total))
    for done, played in enumerate(parallel(jobs()), 1):
        for key, trial in played.items():
            finished[key] = sorted([*finished[key], trial], key=lambda t: (t.person, t.number))
        runs = tuple(
            Run(setup, tuple(finished[case, setup]), case, changes[case])
            for case in changes
            for setup in setups
            if (case, setup) in finished
        )
        setting = first[0][1].setting
        results = Results(experiment, setting, runs, material.topic_counts, material.notes)
        report(Progress("Running", done, total, results))
    return results


def episodes_of(
    experiment: Experiment, material: Material, trial: int
) -> list[tuple[str, Episode]]:
    """Each with the name of its case."""
    draw, episodes = (
        Draw(trial, experiment.seed_of(trial)),
        _EPISODES[experiment.scenario.protocol.name],
    )
    return [
        (case, episode)
        for case, scenario in experiment.variants().items()
        for episode in episodes(material, scenario, draw)
    ]


def _plan(experiment: Experiment) -> list[list[list[Setup]]]:
    """Each trial's jobs. One learner's setups make one job, so that they share classifiers."""
    setups = experiment.setups()
    groups = [list(same) for _, same in groupby(setups, lambda each: each.learner or each.method)]
    return [
        [group for group in groups if trial < experiment.trials_of(group[0])]
        for trial in range(max(map(experiment.trials_of, setups)))
    ]


def _play(
    experiment: Experiment, case: str, episode: Episode, setups: Sequence[Setup], trial: int
) -> dict[tuple[str, Setup], Trial]:
    scenario, seed = experiment.scenario, experiment.seed_of(trial)
    trained: dict[tuple[int, int], Classifier] = {}
    played = {}
    for setup in setups:
        if setup.learner:
            method: Method = WindowedLearner(setup.learner, setup.memory, setup.rule, trained)
        else:
            recorded = episode.recorded_method(setup.method)
            method = recorded or make_method(setup.method, scenario.protocol, seed)
        gets_every_label = scenario.is_1998 or setup.method == "all"
        result = episode.play(method, episode.documents if gets_every_label else scenario.labels)
        played[case, setup] = replace(result, number=trial, person=episode.person)
    return played
