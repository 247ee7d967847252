"""Prints the tables of docs/learning.md: `python -m benchmarks.learning [TABLE...]`.

NEWSFILTER_CORPORA names the folder of corpora. It needs `newsfilter model download`.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import cache, lru_cache
from statistics import fmean
from typing import NamedTuple

from joblib import Parallel, delayed
from tabulate import tabulate

from benchmarks.corpora import SCENARIOS_2010, experiment_on
from newsfilter_app.learn.options import DEFAULT, LearnerOptions
from newsfilter_app.profile.folders import Profile
from newsfilter_app.sim.material import gather
from newsfilter_app.sim.methods.app_learner import AppLearner
from newsfilter_app.sim.methods.whole_app import WholeApp
from newsfilter_app.sim.names import PARTS
from newsfilter_app.sim.report.intervals import around
from newsfilter_app.sim.run import episodes_of


class Task(NamedTuple):
    scenarios: tuple[str, ...]
    measures: tuple[str, ...]
    trials: int = 1
    sizes: tuple[tuple[str, object], ...] = ()
    cases: tuple[str, ...] = ()


def everyday(*measures, **sizes):
    return Task(("everyday",), measures, 32, tuple(sizes.items()))


def changes(*cases, measure="r_precision", trials=3, **sizes):
    return Task(("one-changes",), (measure,), trials, tuple(sizes.items()), cases)


def streams(scenarios, labels):
    return Task(scenarios, ("class_accuracy", "r_precision"), 1, (("labels", labels),))


TOP, HIDDEN = ("top_liked", "top_interests"), ("liked_hidden", "others_hidden")
LIBRARIES = Task(("libraries",), ("after_5", "after_20"))


@lru_cache(maxsize=6)
def episodes(task, part):
    """Each with its scenario."""
    found = []
    for name in task.scenarios:
        experiment = experiment_on(name, part, dict(task.sizes), methods=("app",), cases=task.cases)
        material = gather(experiment, Profile.locate(), lambda _: None)
        drawn = (episodes_of(experiment, material, trial) for trial in range(task.trials))
        found += [(episode, experiment.scenario) for trial in drawn for _, episode in trial]
    return found


def play(episode, scenario, options):
    method = AppLearner(0, options) if scenario.protocol.is_a_papers else WholeApp(options)
    return replace(episode.play(method, scenario.labels), person=episode.person)


@cache
def trials_of(task, part, options=DEFAULT):
    return Parallel(-1)(delayed(play)(*each, options) for each in episodes(task, part))


def figures(task, part, options=DEFAULT):
    trials = trials_of(task, part, options)
    return "; ".join(f"{fmean(t.measures[name] for t in trials):.3f}" for name in task.measures)


def figures_without(task, options):
    """A star marks a loss whose paired 95% interval does not reach zero."""
    without, whole = (trials_of(task, "tuning", each) for each in (options, DEFAULT))
    cells = []
    for name in task.measures:
        by_person = defaultdict(list)  # repeats on one person are one sample
        for number, (one, other) in enumerate(zip(without, whole, strict=True)):
            by_person[one.person or number].append(one.measures[name] - other.measures[name])
        gaps = [*map(fmean, by_person.values())]
        star = "\\*" * (around(fmean(gaps), gaps).high < 0)
        cells.append(f"{fmean(trial.measures[name] for trial in without):.3f}{star}")
    return "; ".join(cells)


def targets():
    yield "Measure", "Tuning part", "Kept aside"
    for title, task in {
        "Everyday, with opens": everyday(*TOP, *HIDDEN, opens=True),
        "With opens and typed interests": everyday(*TOP, *HIDDEN, opens=True, typed=True),
        "Typed interests alone": everyday(*TOP, *HIDDEN, typed=True, rates=0),
        "Opens alone": everyday(*TOP, *HIDDEN, opens=True, rates=0),
        "Thumbs alone": everyday(*TOP, *HIDDEN),
        "The largest interest dropped": changes("largest-dropped"),
        "One swapped": changes("swapped"),
        "Libraries": LIBRARIES,
        "Reviews, and their notices": Task(("screening",), ("found_10", "found_25", "notices"), 2),
    }.items():
        yield title, *(figures(task, part) for part in PARTS)
    for labels in (5, 15):
        yield (
            f"The seven scenarios, {labels} labels",
            figures(streams(SCENARIOS_2010, labels), ""),
            "",
        )


def notices():
    yield "Wrong answers", "No change: false notices", "Largest dropped: runs with a notice"
    for wrong, trials in ((0, 4), (0.1, 30)):
        calm = trials_of(changes("no-change", trials=trials, wrong=wrong, labels=15), "kept-aside")
        dropped = trials_of(changes("largest-dropped", trials=4, wrong=wrong), "kept-aside")
        false, rounds = sum(t.measures["notices"] for t in calm), sum(len(t.outcomes) for t in calm)
        told = sum(trial.measures["notices"] > 0 for trial in dropped)
        yield f"{wrong:.0%}", f"{false:.0f} in {rounds} rounds", f"{told} of {len(dropped)}"


def parts():
    tasks = {
        "Everyday": everyday(*TOP, opens=True),
        "Typed": everyday(*TOP, opens=True, typed=True),
        "Libraries": LIBRARIES._replace(trials=4),
        "One changes": changes("largest-dropped", "swapped", "both-swapped", trials=2),
        "10% wrong": changes("no-change", trials=2, wrong=0.1),
        "Streams": streams(
            ("reuters-shift", "newsgroups-drift", "newsgroups-return", "reuters-return"), 5
        ),
    }
    yield "Without", *tasks
    first, changing = ("Everyday", "Libraries"), ("One changes", "10% wrong", "Streams")
    # Each part is left out of the tasks that it is there for.
    for title, off, names in (
        ("(nothing)", (), tasks),
        ("The text model", ("embedding",), first),
        ("Blending", ("blending",), first),
        ("The squared kernel", ("kernel",), (*first, "Typed", "One changes", "Streams")),
        ("Unrated items", ("background",), (*first, "Typed", "One changes", "Streams")),
        ("Guessed likes", ("guesses",), (*first, "Streams")),
        ("Evened likes", ("evened_likes",), first),
        ("Taking turns", ("turns",), ("Everyday",)),
        ("Exploring", ("exploring",), ("Everyday",)),
        ("The calibrated cut", ("calibrated_cut",), ("Streams",)),
        ("A window for each interest", ("own_windows",), changing),
        ("The window rule", ("round_cuts", "confirmation"), changing),
        ("The companions", ("companions",), changing),
        ("The mixed tray", ("mixed_tray",), changing),
    ):
        options = LearnerOptions(**dict.fromkeys(off, False))
        yield title, *(figures_without(tasks[n], options) if n in names else "" for n in tasks)


TABLES = {table.__name__: table for table in (targets, notices, parts)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    args = parser.parse_args()
    if unknown := set(args.tables) - TABLES.keys():
        parser.error(f"there is no table called {min(unknown)}")
    for name in args.tables or TABLES:
        header, *rows = TABLES[name]()
        print(tabulate(rows, header, "github", disable_numparse=True), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
