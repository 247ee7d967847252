"""Results in tables."""

from math import isnan

from newsfilter_app.sim.names import MEASURES
from newsfilter_app.sim.report import tables_1998
from newsfilter_app.sim.report.intervals import Interval, comparisons, interval
from newsfilter_app.sim.report.table import NO_FIGURE, Table, with_spread
from newsfilter_app.sim.results import Results


def tables(results: Results) -> list[Table]:
    found = [_topic_counts(results), *tables_1998.tables(results), _methods(results)]
    if any(run.setup.method for run in results.runs):
        found.append(_intervals(results))
    return [table.without_empty_columns() for table in found if table.rows]


def _methods(results: Results) -> Table:
    shown = results.experiment.scenario.protocol.measures
    rows = [
        [
            run.case,
            run.setup.method,
            *(with_spread(run, name, 1, MEASURES[name].digits) for name in shown),
            f"{run.labels_used:,.0f}",
            str(len(run.trials)),
        ]
        for run in results.runs
        if run.setup.method
    ]
    titles = [MEASURES[name].title for name in shown]
    return Table("Means", ["Case", "Method", *titles, "Labels", "Trials"], rows)


def _intervals(results: Results) -> Table:
    protocol = results.experiment.scenario.protocol
    compared = {(id(each.run), each.measure): each for each in comparisons(results)}
    rows = []
    for measure in protocol.measures[:2]:
        for run in results.runs:
            if isnan((own := interval(run, measure)).low):
                continue
            paired = compared.get((id(run), measure))
            cells = (
                [_span(paired.difference, "+"), paired.against.setup.name] if paired else ["", ""]
            )
            rows.append([MEASURES[measure].title, run.case, run.setup.name, _span(own), *cells])
    header = ["Measure", "Case", "Method", "Mean", "Paired difference", "From"]
    return Table(f"95% intervals, over {protocol.unit}", header, rows)


def _topic_counts(results: Results) -> Table:
    header = ["Topic", "Judged relevant", "Found", "Shared with another", "Used", "Wanted"]
    rows = [[count.topic, *(f"{n:,}" for n in count[1:])] for count in results.topic_counts]
    return Table("Documents", header, rows)


def _span(figures: Interval, sign: str = "") -> str:
    mean, low, high = (f"{value:{sign}.3f}" for value in figures[:3])
    if isnan(figures.low):
        return NO_FIGURE if isnan(figures.mean) else mean
    return f"{mean} ({low} to {high})"
