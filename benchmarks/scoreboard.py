"""Prints one table of every scenario against every method that applies to it.

    uv run --with asreview==3.0.8 python -m benchmarks.scoreboard [--part tuning] [ROWS...]

NEWSFILTER_CORPORA names the folder of corpora. Without ASReview, its column is left out.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from math import ceil, isnan

from tabulate import tabulate

from benchmarks.corpora import SCENARIOS_2010, experiment_on
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import Settings
from newsfilter_app.sim.names import LEARNERS, MEASURES, METHODS, PARTS, RIVALS
from newsfilter_app.sim.report.intervals import difference
from newsfilter_app.sim.results import Run
from newsfilter_app.sim.run import simulate
from newsfilter_app.sim.scenario_files import load_scenario

ASREVIEW = "benchmarks.asreview_peer:Elas"
TRIALS = {
    "everyday": 32,
    "libraries": 2,
    "screening": 4,
    "trec-a": 4,
    "trec-b": 4,
    "one-changes": 2,
}
USUAL_TRIALS = 1
FEWEST_FOR_AN_INTERVAL = 3  # samples


def run(name, part, methods, sizes=None, **choices):
    print(name, *methods, file=sys.stderr)
    trials = TRIALS.get(name, USUAL_TRIALS)
    experiment = experiment_on(name, part, sizes, methods=methods, trials=trials, **choices)
    return simulate(experiment, Profile.locate()).runs


def every_method(name, part):
    """Yields the title of each row, its measures, and its runs by their columns."""
    scenario = load_scenario(name)
    protocol = scenario.protocol
    methods = [each for each in protocol.all_methods if scenario.labels or each != "app-thrifty"]
    if name == "screening" and find_spec("asreview"):
        methods.append(ASREVIEW)
    learners = {"learners": tuple(LEARNERS), "memories": ("adaptive",)} if scenario.is_1998 else {}
    by_case = defaultdict(list)
    for each in run(name, part, tuple(methods), **learners):
        by_case[each.case].append(each)
    for case, runs in by_case.items():
        columns = {each.setup.method: each for each in runs if each.setup.method}
        if learners:
            columns["1998"] = max(
                (r for r in runs if r.setup.learner), key=lambda r: r.measures["accuracy"]
            )
        yield f"`{name}` {case}".strip(), protocol.measures[:2], columns


def real_budget(title, names, sizes, part):
    """The tray asks what it would in the window. The rivals get as many labels, rounded up."""
    pooled = defaultdict(list)
    for name in names:
        asked = run(name, part, ("app-thrifty",), sizes | {"labels": Settings().tray_budget})
        labels = ceil(sum(r.labels_used / len(r.batches) for r in asked) / len(asked))
        for each in (*asked, *run(name, part, tuple(RIVALS), sizes | {"labels": labels})):
            streams = (replace(t, person=f"{name} {each.case} {t.number}") for t in each.trials)
            pooled[each.setup] += streams
    columns = {setup.method: Run(setup, tuple(trials)) for setup, trials in pooled.items()}
    yield title, ("r_precision", "class_accuracy"), columns


ROWS = {
    name: partial(every_method, name)
    for name in (
        "everyday",
        "one-changes",
        "libraries",
        "screening",
        *SCENARIOS_2010,
        "trec-a",
        "trec-b",
    )
} | {
    "real-changes": partial(real_budget, "`one-changes`, real budget", ["one-changes"], {}),
    "real-2010": partial(
        real_budget, "Seven streams, real budget", SCENARIOS_2010, {"first_per_class": 5}
    ),
}


def cells(measure, columns):
    digits = MEASURES[measure].digits
    figures = {name: each.measures[measure] for name, each in columns.items()}
    if isnan(figures[app := "app" if "app" in figures else "app-thrifty"]):
        return None
    # `all` gets every label, so it is no rival.
    rivals = [name for name in figures if not name.startswith("app") and name != "all"]
    lead = difference(columns[app], columns[max(rivals, key=figures.get)], measure)
    shown = "{:+.{d}f}" + " ({:+.{d}f} to {:+.{d}f})" * (lead.samples >= FEWEST_FOR_AN_INTERVAL)
    texts = {name: f"{figure:.{digits}f}" for name, figure in figures.items()}
    return texts | {"lead": shown.format(*lead[:3], d=digits)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROWS", help=", ".join(ROWS))
    parser.add_argument("--part", choices=PARTS, default="kept-aside")
    args = parser.parse_args()
    if unknown := set(args.rows) - ROWS.keys():
        parser.error(f"there are no rows called {min(unknown)}")
    rows = [
        {"scenario": title, "measure": MEASURES[measure].title} | figures
        for name in args.rows or ROWS
        for title, measures, columns in ROWS[name](args.part)
        for measure in measures
        if (figures := cells(measure, columns))
    ]
    titles = {"scenario": "Scenario", "measure": "Measure", "lead": "The app’s lead"}
    titles |= {name: f"`{name}`" for name in ("app", *RIVALS)} | {ASREVIEW: "ASReview"}
    titles |= {"1998": "1998"} | {name: f"`{name}`" for name in METHODS}
    used = [key for key in titles if any(key in row for row in rows)]
    table = [[row.get(key, "") for key in used] for row in rows]
    print(tabulate(table, [titles[key] for key in used], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
