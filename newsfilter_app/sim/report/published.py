"""The figures and findings that the two papers published."""

from collections.abc import Collection
from statistics import fmean

from newsfilter_app.sim.names import LEARNERS, MEMORIES
from newsfilter_app.sim.results import Results
from newsfilter_app.sim.scenario_files import bundled_names, load_scenario

INDICATORS = ("accuracy", "recall", "precision")
# Accuracy, recall and precision in percent, for each memory strategy in turn.
_SCENARIO_A = {
    "rocchio": "75.95 49.77 48.64  84.63 93.59 61.77  87.93 87.41 70.43  89.38 91.74 72.91",
    "naive-bayes": "81.96 68.51 67.63  93.59 86.96 87.32  91.97 84.67 84.69  93.97 88.18 87.68",
    "prtfidf": "80.67 85.33 56.78  88.18 93.49 67.66  87.44 93.31 66.21  88.87 94.19 64.42",
    "knn": "79.32 49.82 63.34  91.26 76.60 87.14  90.14 74.45 84.29  92.33 80.74 87.02",
    "winnow": "74.48 41.44 48.46  89.94 70.09 83.12  89.15 70.77 82.03  91.64 78.33 85.95",
    "svm": "79.48 51.03 64.65  92.64 74.24 91.27  91.80 77.11 87.32  94.48 83.95 91.49",
    "cn2": "77.72 41.20 56.49  90.50 68.45 85.89  90.16 69.68 85.37  92.45 76.74 89.56",
    "c45": "78.49 49.22 51.24  91.40 79.02 82.10  90.29 76.49 81.84  92.83 83.47 86.03",
}

# (scenario, learner, memory) -> accuracy, recall and precision
CELLS: dict[tuple[str, str, str], tuple[float, ...]] = {
    ("trec-a", learner, memory): tuple(map(float, cell.split()))
    for learner, row in _SCENARIO_A.items()
    for memory, cell in zip(MEMORIES, row.split("  "), strict=True)
} | {
    ("trec-b", "prtfidf", "adaptive"): (86.82, 93.60, 65.56),
    ("trec-b", "c45", "adaptive"): (89.76, 71.45, 81.53),
}

_GAINS_IN_B = {
    ("none", "full"): (8.16, 9.85, 6.17, 11.41, 12.66, 12.15, 10.78, 10.21),
    ("adaptive", "none"): (4.79, 0.28, -0.58, -0.59, 0.15, 0.83, 1.65, 1.12),
    ("adaptive", "fixed"): (1.53, 0.44, -0.39, -0.41, -0.14, 0.54, 0.47, 0.68),
}
COMPARISONS = tuple(_GAINS_IN_B)
_MEAN_GAINS_IN_B = {"recall": (22.51, 2.26, 1.34), "precision": (21.17, 1.93, 0.87)}

SWEEP_FINDING = (
    "Published, for trec-b: accuracy was 86 to 87% (prtfidf) and about 90% (c45) for α up to 5, "
    "and 81 to 83% for α = 7.5; β and γ hardly mattered."
)
FINDING_2010 = (
    "Published, as curves only: none falls away after the change; uncertain beats random and "
    "comes close to all, which it beat on one spam set."
)
SCENARIOS_2010 = ("reuters-shift", "reuters-drift", "newsgroups-shift", "newsgroups-drift", "spam")


def gain(
    scenario: str, measure: str, pair: tuple[str, str], learners: Collection[str]
) -> float | None:
    """The points that one memory strategy gained on another, as a mean over the learners."""
    if scenario == "trec-a":
        (better, worse), place = pair, INDICATORS.index(measure)
        return fmean(
            CELLS[scenario, each, better][place] - CELLS[scenario, each, worse][place]
            for each in learners
        )
    if scenario != "trec-b":
        return None
    if measure == "accuracy":
        return fmean(_GAINS_IN_B[pair][list(LEARNERS).index(each)] for each in learners)
    is_all = len(learners) == len(LEARNERS)
    return _MEAN_GAINS_IN_B[measure][COMPARISONS.index(pair)] if is_all else None


def name_in_paper(results: Results) -> str:
    """Empty if the run differs from the paper's, so that no published figure applies."""
    experiment, name = results.experiment, results.experiment.scenario.name
    is_bundled = name in bundled_names() and load_scenario(name) == experiment.scenario
    is_whole = not any(count.is_off for count in results.topic_counts)
    return name if is_bundled and is_whole and experiment.part != "kept-aside" else ""
