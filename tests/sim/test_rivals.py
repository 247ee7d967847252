import sys
from pathlib import Path

import numpy as np
import pytest

from newsfilter_app.sim.methods.catalogue import make_rival
from newsfilter_app.sim.methods.interface import Oracle
from newsfilter_app.sim.methods.tuning import Tuning
from newsfilter_app.sim.protocols.replay import replay
from newsfilter_app.sim.protocols.streams import build_stream
from newsfilter_app.sim.scenarios import Phase, Scenario
from tests.support.simulation import small_corpus

PHASES = (Phase(("crude", "trade")), Phase(("acq", "grain"), start=0.7))
SHIFT = Scenario("shift", "reuters", PHASES, batch_size=50, first_per_class=10)
STREAM = build_stream(small_corpus(1020).with_features(), SHIFT)
OWN = """
import numpy as np

class Oil:
    def __init__(self, seed):
        self.window = seed

    def start(self, batch, labels):
        pass

    def score(self, batch):
        return [1 if "orbit" in entry.text else -1 for entry in batch.entries]

    def learn(self, oracle):
        oracle.ask(range(2))

class Greedy(Oil):
    def learn(self, oracle):
        oracle.ask(range(oracle.budget + 1))

class Short(Oil):
    def score(self, batch):
        return np.zeros(3)
"""


@pytest.mark.parametrize("name", ["adwin", "joachims"])
def test_a_window_grows_while_all_is_calm_and_is_cut_after_a_shift(name):
    outcomes = list(replay(STREAM, make_rival(name, Tuning(), 0), 20))
    assert outcomes[13].window == 20 + 13 * 20
    assert outcomes[-1].window <= 6 * 20
    assert outcomes[-1].measures["r_precision"] > 0.95


def test_without_a_window_the_old_interest_wins():
    last = list(replay(STREAM, make_rival("keep-all", Tuning(), 0), 20))[-1]
    assert last.window == 20 + 19 * 20
    assert last.measures["r_precision"] < 0.8


def test_the_estimate_is_no_less_than_the_true_leave_one_out_error():
    method = make_rival("joachims", Tuning(unrated=0, least_window=50), 0)
    batch, labels = STREAM.batches[1], STREAM.labels[1] ^ (np.arange(50) % 7 == 0)
    method.start(batch, labels)
    method.score(STREAM.batches[2])
    estimate, vectors, errors = method.estimated_errors(method.fit_newest(50)), method.vectors, 0
    for row in range(50):
        others = np.arange(50) != row
        method.vectors, method.labels = vectors[others], labels[others]
        errors += (method.fit_newest(49).scores(vectors[[row]])[0] > 0) != labels[row]
    assert 5 <= errors <= estimate < 50


def test_volunteered_ratings_are_beside_the_budget():
    oracle = Oracle(np.ones(5, bool), budget=1, volunteered=[3])
    assert oracle.with_first_of(np.array([3, 4, 0])).tolist() == [3, 4]
    oracle.ask([3, 4])
    with pytest.raises(ValueError, match="budget of 1"):
        oracle.ask([0])
    with pytest.raises(ValueError, match="outside"):
        oracle.ask([-1])


def test_without_river_adwin_names_the_command_that_installs_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "river", None)
    run = cli("simulate", "demo", "--method", "adwin")
    assert run.status == 1
    assert "pip install '.[research]'" in run.err


@pytest.fixture
def own(cli, tmp_path, monkeypatch):
    (tmp_path / "my_filter.py").write_text(OWN)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield lambda name, *options: cli("simulate", "demo", "--method", name, *options)
    sys.modules.pop("my_filter", None)


def test_a_method_of_ones_own_is_found_in_the_working_folder(own, tmp_path):
    (run,) = own("my_filter:Oil", "--trials", "2", "--out", tmp_path, "--json").json["runs"]
    assert (run["method"], run["labels_used"]) == ("my_filter:Oil", 70)
    assert run["batches"][0]["window"] == 0.5  # the mean of the seeds


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("my_fitler:Oil", "No module named 'my_fitler'"),
        ("my_filter:Gas", "no attribute 'Gas'"),
        ("my_filter:Greedy", "at line 19 of"),
        ("my_filter:Short", "one finite score for each of the 50"),
    ],
)
def test_a_fault_in_a_method_of_ones_own_is_named(own, name, cause):
    run = own(name)
    assert run.status == 1
    assert cause in run.err


@pytest.mark.parametrize("days", ["", "days = 12\n"])
def test_the_manuals_example_runs(cli, own, tmp_path, days):
    manual = (Path(__file__).parents[2] / "docs" / "simulation.md").read_text(encoding="utf-8")
    (tmp_path / "my_filter.py").write_text(manual.split("```python")[1].split("```")[0])
    (path := tmp_path / "s.toml").write_text(
        f'{days}corpus = "demo"\n[[phase]]\nrelevant = ["space"]'
    )
    (run,) = cli("simulate", path, "--method", "my_filter:LikedWords", "--json").json["runs"]
    assert run["batches"][-1]["r_precision"] > 0.3
