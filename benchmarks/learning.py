"""Prints the tables of docs/learning.md: `python -m benchmarks.learning [TABLE...]`.

NEWSFILTER_CORPORA names the folder with the three archives. No figure depends on the machine.
"""

import argparse
from dataclasses import replace
from itertools import product
from statistics import fmean

from joblib import Parallel, delayed
from tabulate import tabulate

from benchmarks import learning_streams as streams
from benchmarks.learning_start import BROAD, NARROW, first_ratings
from benchmarks.learning_streams import SEVEN, Setup, phases
from newsfilter_app.learn.options import LearnerOptions

PAIRS = {"Tuned on": streams.TUNED_ON, "Kept aside": streams.KEPT_ASIDE}
NO_RULE = LearnerOptions(round_cuts=False, confirmation=False)
NOTICE_WITHIN = 5  # rounds, of which the batch that the change falls in is the first


class Bench:
    """Runs each setup on each stream once, however many tables want it."""

    def __init__(self, seeds, jobs):
        self.seeds = range(seeds)
        self._parallel = Parallel(jobs)
        self._results = {}

    def results(self, setup, scenarios_and_seeds):
        wanted = [(setup, *each) for each in scenarios_and_seeds]
        new = [job for job in wanted if job not in self._results]
        done = self._parallel(delayed(streams.run)(*job) for job in new)
        self._results.update(zip(new, done, strict=True))
        return [self._results[job] for job in wanted]

    def means(self, setup, scenarios):
        """Class accuracy and R-precision."""
        results = self.results(setup, product(scenarios, self.seeds))
        measures = ((r.class_accuracy, r.r_precision) for r in results)
        return tuple(map(fmean, zip(*measures, strict=True)))


def notices(bench):
    yield (
        "Topics",
        "Wrong answers",
        "No change: notices",
        "In 200 rounds",
        "Sudden change: one notice, in time",
    )
    for (name, pairs), wrong_share in product(PAIRS.items(), (0, 0.05, 0.1)):
        steady, sudden = [], []
        for (corpus, *interests), seed in product(pairs, bench.seeds):
            old, new = interests[:: -1 if seed % 2 else 1]
            steady.append((phases(corpus, old), seed))
            sudden.append((phases(corpus, old, new, first_change=(0.5, 0.3, 0.7)[seed % 3]), seed))
        if pairs is streams.TUNED_ON:
            steady += product(SEVEN[-1:], bench.seeds)
        setup = Setup(wrong_share=wrong_share)
        steady, sudden = bench.results(setup, steady), bench.results(setup, sudden)
        false, rounds = sum(len(r.notices) for r in steady), sum(r.rounds for r in steady)
        right = sum(
            len(r.notices) == 1 and 0 <= r.notices[0] - r.changes[0] < NOTICE_WITHIN for r in sudden
        )
        rate = f"{200 * false / rounds:.2f}"
        yield (
            name,
            f"{wrong_share:.0%}",
            f"{false} in {rounds:,} rounds",
            rate,
            f"{right} of {len(sudden)} runs",
        )


def start(bench):
    counts = [(n, n) for n in (1, 2, 3, 5, 10, 20, 30, 50)] + [(10, 0)]
    yield "Up + down", *(f"{ups} + {downs}" for ups, downs in counts)
    for name, case in {"Reuters": NARROW, "Newsgroups": BROAD}.items():
        curve = [first_ratings(case, *count, bench.seeds) for count in counts]
        yield f"{name}: R-precision", *(point["r_precision"] for point in curve)
        yield f"{name}: class accuracy", *(point["class_accuracy"] for point in curve)


def parts(bench):
    yield "Without", "Class accuracy", "R-precision", "Start: Reuters", "Start: newsgroups"
    for name, options in {
        "(nothing)": LearnerOptions(),
        "The window rule": NO_RULE,
        "… only its cuts after a round": LearnerOptions(round_cuts=False),
        "… only its confirmed changes": LearnerOptions(confirmation=False),
        "The companions": LearnerOptions(companions=False),
        "The mixed tray": LearnerOptions(mixed_tray=False),
        "The calibrated cut": LearnerOptions(calibrated_cut=False),
        "The embedding": LearnerOptions(embedding=False),
        "Faint dislikes": LearnerOptions(faint_examples=False),
        "Guessed likes": LearnerOptions(guesses=False),
    }.items():
        starts = (first_ratings(case, 10, 10, bench.seeds, options) for case in (NARROW, BROAD))
        yield (
            name,
            *bench.means(Setup(options=options), SEVEN),
            *(each["r_precision"] for each in starts),
        )


def windows(bench):
    yield "One SVM's window", "Short phases", "Long phases", "Mean"
    for size in (None, 60, 100, 150, 300, 600):
        options = replace(NO_RULE, window_limit=size) if size else LearnerOptions()
        setup = Setup(options=replace(options, companions=False))
        both = [bench.means(setup, each)[1] for each in (streams.SHORT_PHASES, streams.LONG_PHASES)]
        yield f"{size} ratings" if size else "By the rule", *both, fmean(both)


TABLES = {f.__name__: f for f in (notices, start, parts, windows)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=-1, help="processes (default: one a core)")
    args = parser.parse_args()
    if unknown := set(args.tables) - TABLES.keys():
        parser.error(f"there is no table called {min(unknown)}")
    bench = Bench(args.seeds, args.jobs)
    for name in args.tables or TABLES:
        header, *rows = TABLES[name](bench)
        cells = [[c if isinstance(c, str) else f"{c:.3f}" for c in row] for row in rows]
        print(tabulate(cells, header, "github", disable_numparse=True), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
