"""The tables of the 1998 paper, with its figures beside ours."""

from collections import defaultdict
from statistics import fmean

from newsfilter_app.sim.names import SPREADS
from newsfilter_app.sim.report import published
from newsfilter_app.sim.report.table import NO_FIGURE, Table, with_spread
from newsfilter_app.sim.results import Results, Run


def tables(results: Results) -> list[Table]:
    runs = [run for run in results.runs if run.setup.learner]
    if results.experiment.sweep:
        return [_sweep(runs)]
    scenario = published.name_in_paper(results)
    gains = (_gains(runs, scenario, measure) for measure in published.INDICATORS)
    return [_memories(runs, scenario), *gains]


def _memories(runs: list[Run], scenario: str) -> Table:
    rows = []
    for run in runs:
        row = [run.setup.learner, run.setup.memory]
        theirs = published.CELLS.get((scenario, run.setup.learner, run.setup.memory))
        for place, name in enumerate(published.INDICATORS):
            row += [with_spread(run, name), f"{theirs[place]:.2f}" if theirs else NO_FIGURE]
        rows.append([*row, str(len(run.trials))])
    measures = ["Accuracy", "Paper", "Recall", "Paper", "Precision", "Paper"]
    return Table("Means over batches, in percent", ["Learner", "Memory", *measures, "Trials"], rows)


def _gains(runs: list[Run], scenario: str, measure: str) -> Table:
    figures: dict[str, dict[str, float]] = defaultdict(dict)
    for run in runs:
        figures[run.setup.learner][run.setup.memory] = 100 * run.measures[measure]
    memories = {run.setup.memory for run in runs}
    gains: dict[str, list[float | None]] = defaultdict(list)
    header = ["Learner"]
    for pair in filter(memories.issuperset, published.COMPARISONS):
        better, worse = pair
        header += [f"{better} − {worse}", "Paper"]
        ours = {learner: its[better] - its[worse] for learner, its in figures.items()}
        for learner, gain in ours.items():
            gains[learner] += [gain, published.gain(scenario, measure, pair, [learner])]
        if len(ours) > 1:
            gains["mean"] += [fmean(ours.values()), published.gain(scenario, measure, pair, ours)]
    rows = [
        [learner, *(NO_FIGURE if gain is None else f"{gain:+.2f}" for gain in its)]
        for learner, its in gains.items()
    ]
    return Table(f"Gains in {measure}, in points", header, rows)


def _sweep(runs: list[Run]) -> Table:
    rows: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for run in runs:
        rule = run.setup.rule
        setting = (run.setup.learner, f"{rule.alpha:g}", f"{rule.beta:g}", f"{rule.gamma:g}")
        rows[setting].append(with_spread(run, "accuracy"))
    return Table(
        "Accuracy of the adaptive window, in percent, for both readings of the standard error",
        ["Learner", "α", "β", "γ", *SPREADS.values()],
        [[*setting, *figures] for setting, figures in rows.items()],
    )
