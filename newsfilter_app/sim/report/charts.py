"""The papers' plots as plain numbers. The window and the picture files both draw these."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from statistics import fmean
from typing import NamedTuple

import numpy as np

from newsfilter_app.sim.names import MEASURES, SPREADS
from newsfilter_app.sim.protocols.catalogue import LINDSTROM
from newsfilter_app.sim.results import Results, Run

_RECENT_BATCHES, _MOST_UNSMOOTHED = 10, 25
# Hues that stay apart for the colour-blind, on light and dark alike.
_COLOURS = {
    **dict.fromkeys(("full", "all"), "#009e73"),
    "none": "#8c8c8c",
    "random": "#cc79a7",
    **dict.fromkeys(("app-thrifty", "live"), "#56c4e9"),
    "app-casual": "#a0522d",
    "app-thumbs-up": "#e377c2",
    "keep-all": "#d55e00",
    "adwin": "#8a63d2",
    "joachims": "#9aa61e",
    **dict.fromkeys(("fixed", "uncertain", "deviation"), "#e69f00"),
    **dict.fromkeys(("adaptive", "app", "standard-error"), "#2b83e0"),
}
_OWN_COLOURS = ("#e0245e", "#17a2a2", "#b8860b")


class Curve(NamedTuple):
    name: str
    colour: str
    x: Sequence[float]
    y: Sequence[float]


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    curves: list[Curve]
    changes: tuple[tuple[int, int], ...] = ()  # a line if both ends are equal, else shaded
    from_zero: bool = False


def charts(results: Results) -> dict[str, list[Chart]]:
    """Two or four charts for each learner, for each case, or else under "methods"."""
    by_subject = defaultdict(list)
    for run in results.runs:
        by_subject[run.setup.learner or run.case or "methods"].append(run)
    if results.experiment.sweep:
        return {learner: _sweep(runs) for learner, runs in by_subject.items()}
    draw = _lindstrom if results.experiment.scenario.protocol == LINDSTROM else _curves
    return {subject: draw(results, runs) for subject, runs in by_subject.items()}


def running_mean(values: Sequence[float], span: int) -> list[float]:
    """Each value's mean with those before it, `span` in all. NaNs are left out."""
    known = ~np.isnan(values)
    sums = np.append(0, np.where(known, values, 0).cumsum())
    counts = np.append(0, known.cumsum())
    ends = np.arange(1, len(values) + 1)
    starts = np.maximum(ends - span, 0)
    with np.errstate(invalid="ignore"):
        return list((sums[ends] - sums[starts]) / (counts[ends] - counts[starts]))


def _lindstrom(results: Results, runs: Sequence[Run]) -> list[Chart]:
    length = len(runs[0].batches)
    recent = min(_RECENT_BATCHES, max(length // 8, 2))
    # The paper's own window never changes its size.
    is_sized = any(each.method not in LINDSTROM.methods[:4] for each in results.experiment.setups())
    return [
        _by_batch(results, runs, "class_accuracy", length),
        _by_batch(results, runs, "class_accuracy", recent),
        _by_batch(results, runs, "r_precision", recent),
        _by_batch(results, runs, *(("window", 1) if is_sized else ("accuracy", recent))),
    ]


def _curves(results: Results, runs: Sequence[Run]) -> list[Chart]:
    protocol, length = results.experiment.scenario.protocol, len(runs[0].batches)
    span = 1 if length <= _MOST_UNSMOOTHED else min(length // 12, _RECENT_BATCHES)
    return [
        _by_batch(results, runs, name, 1 if name == "window" else span) for name in protocol.curves
    ]


def _by_batch(results: Results, runs: Sequence[Run], measure: str, span: int) -> Chart:
    protocol, length = results.experiment.scenario.protocol, len(runs[0].batches)
    curves, spare = [], cycle(_OWN_COLOURS)
    for run in runs:
        name = run.setup.method or run.setup.memory
        values = [{**batch.measures, "window": batch.window}[measure] for batch in run.batches]
        steps, colour = protocol.steps or range(1, length + 1), _COLOURS.get(name) or next(spare)
        curves.append(Curve(name, colour, steps, running_mean(values, span)))
    title = "Window, in documents" if measure == "window" else MEASURES[measure].title
    if span > 1:
        title += ", running mean" if span == length else f", mean of the last {span}"
    return Chart(title, protocol.step, curves, runs[0].changes, from_zero=measure == "window")


def _sweep(runs: Sequence[Run]) -> list[Chart]:
    def accuracy(run: Run) -> float:
        return run.measures["accuracy"]

    def window(run: Run) -> float:
        return fmean(batch.window for batch in run.batches)

    return [
        *(
            Chart(f"Accuracy by {letter}", letter, _by_parameter(runs, parameter, accuracy))
            for parameter, letter in (("alpha", "α"), ("beta", "β"), ("gamma", "γ"))
        ),
        Chart("Mean window by α", "α", _by_parameter(runs, "alpha", window), from_zero=True),
    ]


def _by_parameter(
    runs: Sequence[Run], parameter: str, figure: Callable[[Run], float]
) -> list[Curve]:
    """A figure against one parameter of the window rule, averaged over the other two."""
    curves = []
    for spread, name in SPREADS.items():
        at = defaultdict(list)
        for run in runs:
            if run.setup.rule.spread == spread:
                at[getattr(run.setup.rule, parameter)].append(figure(run))
        curves.append(Curve(name, _COLOURS[spread], list(at), list(map(fmean, at.values()))))
    return curves
