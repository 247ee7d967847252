"""Results as JSON and as rows for CSV. A measure that a batch cannot tell is null or empty."""

from itertools import count
from math import isnan
from typing import Any

from newsfilter_app.sim.experiment import Setup
from newsfilter_app.sim.metrics import Measures
from newsfilter_app.sim.report.intervals import Interval, comparisons, interval
from newsfilter_app.sim.report.notes import notes
from newsfilter_app.sim.results import Results, Run


def as_json(results: Results) -> dict[str, Any]:
    return {
        **_origin(results),
        "seed": results.experiment.seed,
        "part": results.experiment.part or None,
        "changes": [{"first": first, "last": last} for first, last in results.changes],
        "notes": notes(results),
        "runs": [
            {
                **_summary(run),
                "spread": _known(run.spread),
                "intervals": {name: _ends(interval(run, name)) for name in run.measures},
                "trial_values": _trial_values(run),
                "batches": _batches(results, run),
            }
            for run in results.runs
        ],
        "comparisons": [
            {
                **_identity(each.run),
                "against": _setup(each.against.setup),
                "measure": each.measure,
                **_known({"difference": each.difference.mean}),
                "interval": _ends(each.difference),
                "pairs": each.difference.samples,
            }
            for each in comparisons(results)
        ],
        "topics": [topic._asdict() for topic in results.topic_counts],
    }


def summary_rows(results: Results) -> list[dict[str, object]]:
    return [
        _origin(results)
        | _summary(run)
        | {f"{name}_spread": value for name, value in _known(run.spread).items()}
        for run in results.runs
    ]


def batch_rows(results: Results) -> list[dict[str, object]]:
    return [
        _origin(results) | _identity(run) | batch
        for run in results.runs
        for batch in _batches(results, run)
    ]


def _origin(results: Results) -> dict[str, object]:
    return {"scenario": results.experiment.scenario.name, "stand_in": results.experiment.stand_in}


def _identity(run: Run) -> dict[str, object]:
    return _setup(run.setup) | ({"case": run.case} if run.case else {})


def _setup(setup: Setup) -> dict[str, object]:
    rule = setup.rule
    if setup.method:
        return {"method": setup.method}
    return {
        "learner": setup.learner,
        "memory": setup.memory,
        "alpha": rule.alpha,
        "beta": rule.beta,
        "gamma": rule.gamma,
        "error": rule.spread.value,
    }


def _summary(run: Run) -> dict[str, object]:
    counts = {"labels_used": _whole(run.labels_used), "trials": len(run.trials)}
    return {**_identity(run), **_known(run.measures), **counts}


def _trial_values(run: Run) -> list[dict[str, object]]:
    return [
        {
            "trial": each.number,
            **({"person": each.person} if each.person else {}),
            **_known(each.measures),
        }
        for each in run.trials
    ]


def _batches(results: Results, run: Run) -> list[dict[str, object]]:
    steps = results.experiment.scenario.protocol.steps or count(1)
    return [
        {
            "batch": number,
            **_known(batch.measures),
            "window": _whole(batch.window),
            "labels_used": _whole(batch.labels_used),
        }
        for number, batch in zip(steps, run.batches, strict=False)
    ]


def _known(measures: Measures) -> dict[str, float | None]:
    return {name: None if isnan(value) else value for name, value in measures.items()}


def _ends(figures: Interval) -> list[float] | None:
    return None if isnan(figures.low) else [figures.low, figures.high]


def _whole(mean_count: float) -> float:
    return int(mean_count) if mean_count.is_integer() else mean_count
