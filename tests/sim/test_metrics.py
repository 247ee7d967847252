from math import isnan, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.sim.metrics import measure, r_precision
from newsfilter_app.sim.report.charts import running_mean


def test_the_measures_of_a_batch():
    relevant = np.array([1, 1, 1, 0, 0, 0, 0, 0], bool)
    scores = np.array([3, 1, -2, 4, 2, 0, -1, -3.0])
    assert measure(relevant, scores) == pytest.approx(
        {
            "accuracy": 5 / 8,
            "recall": 2 / 3,
            "precision": 2 / 4,
            "class_accuracy": 19 / 30,
            "r_precision": 1 / 3,
        }
    )


def test_a_batch_without_relevant_documents_tells_nothing_of_recall_or_ranking():
    measures = measure(np.zeros(4, bool), -np.ones(4))
    assert [measures[name] for name in ("accuracy", "class_accuracy", "precision")] == [1, 1, 0]
    assert isnan(measures["recall"])
    assert isnan(measures["r_precision"])


def test_equal_scores_rank_as_well_as_chance():
    assert r_precision(np.array([1, 1, 0, 0, 0], bool), np.zeros(5)) == pytest.approx(0.4)


@given(st.lists(st.tuples(st.booleans(), st.integers(-2, 2)), min_size=1), st.randoms())
def test_the_order_of_a_batch_changes_no_measure(documents, random):
    shuffled = random.sample(documents, len(documents))
    first, second = (measure(*map(np.array, zip(*d, strict=True))) for d in (documents, shuffled))
    assert first == pytest.approx(second, nan_ok=True)


def test_a_running_mean_skips_gaps():
    means = running_mean([nan, 1, 3, nan, 8], span=2)
    assert means == pytest.approx([nan, 1, 2, 3, 8], nan_ok=True)
