import csv
import json
import re
from statistics import fmean

import pytest
from scipy.stats import ttest_1samp, ttest_rel

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.sim import run as runner
from newsfilter_app.sim.methods.readers import READERS
from newsfilter_app.sim.names import LEARNERS, MEMORIES
from newsfilter_app.store.database import transaction
from tests.support import stock
from tests.support.simulation import small_reuters, stories, write_stream, write_tipster

MEASURES = {"accuracy", "recall", "precision", "class_accuracy", "r_precision"}
QUICK = ("--learner", "prtfidf", "--trials", "2")


@pytest.fixture
def reuters(tmp_path, monkeypatch):
    (path := tmp_path / "reuters.tar.gz").write_bytes(small_reuters(monkeypatch))
    return path


def test_the_demo_runs_every_method_with_the_promised_fields(cli):
    result = cli("simulate", "demo", "--trials", "1", "--json").json
    assert (result["scenario"], result["stand_in"]) == ("demo", False)
    runs = {run["method"]: run for run in result["runs"]}
    assert list(runs) == ["none", "random", "uncertain", "all", "app"]
    assert [run["labels_used"] for run in runs.values()][:4] == [0, 525, 525, 1750]
    assert 0 < runs["app"]["labels_used"] <= 525
    for run in runs.values():
        assert all(0 <= run[name] <= 1 for name in MEASURES)
        assert all(batch.keys() >= {*MEASURES, "window"} for batch in run["batches"])
        assert run["accuracy"] == pytest.approx(fmean(b["accuracy"] for b in run["batches"]))
    assert runs["app"]["class_accuracy"] > runs["none"]["class_accuracy"] + 0.15


def test_each_simulated_reader_gives_fewer_labels_than_its_budget(cli, tmp_path):
    methods = [word for name in READERS for word in ("--method", name)]
    path = write_stream(tmp_path / "mine.jsonl", count=1500)
    runs = cli("simulate", "stream", "--corpus", path, *methods, "--json").json["runs"]
    assert [run["method"] for run in runs] == list(READERS)
    assert all(0 < run["labels_used"] < 12 * 15 for run in runs)


def test_the_seed_alone_decides_the_figures(cli, reuters, monkeypatch):
    def figures(seed):
        return cli("simulate", "trec-b", "--corpus", reuters, *QUICK, "--seed", seed, "--json").json

    in_one_process = figures(1)
    assert figures(2)["runs"] != in_one_process["runs"]
    monkeypatch.setattr(runner, "_DOCUMENTS_WORTH_PROCESSES", 0)
    assert figures(1) == in_one_process


def test_trec_a_prints_all_32_cells_beside_the_papers(cli, reuters):
    out = cli("simulate", "trec-a", "--corpus", reuters, "--trials", "1").out
    cells = re.findall(r"^([a-z]\S+) +(full|none|fixed|adaptive) ", out, re.M)
    assert cells == [(learner, memory) for learner in LEARNERS for memory in MEMORIES]
    assert re.search(r"svm +adaptive +\S+ +94.48 +\S+ +83.95 +\S+ +91.49", out)
    assert re.search(r"mean +\S+ +\+11.76 +\S+ +\+1.73 +\S+ +\+2.13", out)
    assert re.search(r"Gains in recall.*svm +\S+ +\+23.21 .*Gains in precision", out, re.S)


def test_trec_b_has_the_papers_mean_gains_in_recall_and_precision(cli, reuters):
    out = cli("simulate", "trec-b", "--corpus", reuters, "--trials", "1").out
    assert re.findall(r"^mean +\S+ +(\S+) +\S+ +(\S+) +\S+ +(\S+)", out, re.M) == [
        ("+10.17", "+0.96", "+0.34"),
        ("+22.51", "+2.26", "+1.34"),
        ("+21.17", "+1.93", "+0.87"),
    ]


def test_the_app_runs_on_the_1998_streams_alone_or_beside_a_learner(cli, reuters):
    command = ("simulate", "trec-a", "--corpus", reuters, "--method", "app", "--trials", "2")
    (app,) = cli(*command, "--json").json["runs"]
    assert (app["method"], app["labels_used"]) == ("app", 190)
    assert app["accuracy"] > 0.7
    out = cli(*command, "--learner", "svm", "--memory", "adaptive").out
    assert re.search(r"Accuracy +svm, adaptive .* app", out)


def test_trials_of_a_shift_differ_and_are_compared_in_pairs(cli):
    methods = ("--method", "uncertain", "--method", "all")
    result = cli("simulate", "demo", *methods, "--trials", "3", "--json").json
    first, second = (
        [each["r_precision"] for each in run["trial_values"]] for run in result["runs"]
    )
    assert len(set(first)) == 3
    assert first[0] == cli("simulate", "demo", *methods, "--json").json["runs"][0]["r_precision"]
    assert result["runs"][0]["intervals"]["r_precision"] == pytest.approx(
        ttest_1samp(first, 0).confidence_interval()
    )
    [paired] = [each for each in result["comparisons"] if each["measure"] == "r_precision"]
    assert (paired["method"], paired["against"], paired["pairs"]) == (
        "all",
        {"method": "uncertain"},
        3,
    )
    assert paired["interval"] == pytest.approx(ttest_rel(second, first).confidence_interval())


def test_every_output_names_the_stand_in(cli, reuters, tmp_path):
    run = cli("simulate", "trec-a", "--corpus", reuters, *QUICK, "--out", out := tmp_path / "out")
    assert all(words in run.out for words in ("stand-in", "research purposes only", " ± "))
    assert sorted(file.name.removeprefix("trec-a-stand-in-") for file in out.iterdir()) == [
        *("batches.csv", "prtfidf.png", "report.html", "results.json", "summary.csv")
    ]
    assert json.loads((out / "trec-a-stand-in-results.json").read_text())["stand_in"] is True
    rows = list(csv.DictReader((out / "trec-a-stand-in-batches.csv").read_text().splitlines()))
    assert [row["stand_in"] for row in rows] == ["True"] * 4 * 19
    page = (out / "trec-a-stand-in-report.html").read_text(encoding="utf-8")
    assert "<h1>trec-a, on the Reuters stand-in" in page
    assert "<td>adaptive</td><td>Shrinks its window" in page
    assert re.findall(r'(?:src|href)="([^:"]*)', page) == ["data"]


def test_tipster_is_no_stand_in(cli, tmp_path):
    disc, qrels = write_tipster(tmp_path)
    command = ("simulate", "trec-a", "--corpus", disc, "--qrels", qrels, *QUICK)
    result = cli(*command, "--memory", "fixed", "--json").json
    (run,) = result["runs"]
    assert (result["stand_in"], run["learner"], run["memory"]) == (False, "prtfidf", "fixed")
    assert (run["labels_used"], len(run["batches"])) == (190, 19)
    assert run["accuracy"] > 0.8
    assert "Reuters" not in cli(*command).out


def test_tipster_is_compared_with_the_paper_only_if_its_counts_are_right(cli, tmp_path):
    disc, qrels = write_tipster(tmp_path, count=4300)
    command = ("simulate", "trec-a", "--corpus", disc, "--qrels", qrels, *QUICK, "--memory", "none")
    assert "Paper" in cli(*command).out

    whole = (disc / "ap88").read_text()
    (disc / "ap88").write_text(whole[: whole.index("<DOC>\n<DOCNO> AP88-2150")])
    qrels.write_text(qrels.read_text() + "3 0 AP88-0000 1\n")
    out = cli(*command).out
    assert "Paper" not in out
    assert re.search(r"^1 +860 +430 +1 +400 +400\n3 +861 +431 +1 +431 +842$", out, re.M)
    assert "too few documents were found for topic 3, 5, 6" in " ".join(out.split())


def test_tipster_without_its_qrels_is_told_so(cli, tmp_path):
    run = cli("simulate", "trec-a", "--corpus", write_tipster(tmp_path)[0])
    assert run.status == 1
    assert re.search("is not the Reuters-21578 corpus.*--qrels", run.err)


def test_too_few_tipster_documents(cli, tmp_path):
    disc, qrels = write_tipster(tmp_path, count=50)
    run = cli("simulate", "trec-a", "--corpus", disc, "--qrels", qrels)
    assert run.status == 1
    assert "topic 1 has 10" in run.err


def test_the_sweep_agrees_with_a_single_run_of_the_same_setting(cli, reuters):
    command = ("simulate", "trec-b", "--corpus", reuters, "--learner", "prtfidf", "--trials", "1")
    swept = cli(*command, "--sweep", "--json").json["runs"]
    assert len({(r["alpha"], r["beta"], r["gamma"], r["error"]) for r in swept}) == 54
    setting = ("--alpha", "2.5", "--beta", ".75", "--gamma", "0.25", "--error", "deviation")
    (single,) = cli(*command, "--memory", "adaptive", *setting, "--json").json["runs"]
    assert single in swept
    assert len({run["accuracy"] for run in swept}) > 1


def test_a_stream_of_ones_own(cli, tmp_path):
    path = write_stream(tmp_path / "mine.jsonl")
    options = ("--method", "random", "--labels", "7", "--json")
    (run,) = cli("simulate", "stream", "--corpus", path, *options).json["runs"]
    assert (run["trials"], run["labels_used"], len(run["batches"])) == (10, 28, 4)
    assert run["class_accuracy"] > 0.95


@pytest.mark.parametrize(
    ("stream", "cause"),
    [({"liked": ()}, "only one class"), ({"count": 100}, "40 are relevant and 60 are not")],
)
def test_an_unusable_stream_names_the_cause(cli, tmp_path, stream, cause):
    run = cli("simulate", "stream", "--corpus", write_stream(tmp_path / "s", **stream), "--json")
    assert (run.status, [*run.json]) == (1, ["error"])
    assert cause in run.err


def test_a_stream_without_words_names_the_cause(cli, tmp_path):
    (path := tmp_path / "numbers.csv").write_text("text,relevant\n" + "12,1\nthe,0\n" * 200)
    assert "no words" in cli("simulate", "stream", "--corpus", path).err


def test_a_short_stream_runs_with_smaller_sizes(cli, tmp_path):
    path = write_stream(tmp_path / "mine.jsonl", count=100)
    options = ("--first", "10", "--batch-size", "20", "--method", "all", "--json")
    (run,) = cli("simulate", "stream", "--corpus", path, *options).json["runs"]
    assert (run["labels_used"], len(run["batches"])) == (80, 4)


def test_a_scenario_of_ones_own_stays_text_in_every_output(cli, reuters, tmp_path):
    (path := tmp_path / "=$x^$.toml").write_text(
        'summary = "<script>"\ncorpus = "reuters"\nbatch_size = 30\nfirst_per_class = 10\n'
        '[[phase]]\nrelevant = ["gr*"]\n[[phase]]\nstart = 0.5\nfade = 0.2\nrelevant = ["trade"]\n'
    )
    options = ("--method", "all", "--out", tmp_path, "--json")
    result = cli("simulate", path, "--corpus", reuters, *options).json
    assert result["changes"] == [{"first": 4, "last": 5}]
    assert "\n'=$x^$," in (tmp_path / "=$x^$-summary.csv").read_text()
    assert "&lt;script&gt;" in (tmp_path / "=$x^$-report.html").read_text(encoding="utf-8")


def test_an_edited_copy_of_a_scenario_claims_no_published_figures(cli, reuters, tmp_path):
    text = (RESOURCES / "scenarios" / "trec-a.toml").read_text()
    (path := tmp_path / "trec-a.toml").write_text(text.replace("0.5", "0.3"))
    assert "80.67" in cli("simulate", "trec-a", "--corpus", reuters, *QUICK).out
    assert "Paper" not in cli("simulate", path, "--corpus", reuters, *QUICK).out


@pytest.mark.parametrize("name", ["ratings.csv", "ratings.jsonl"])
def test_exported_ratings_are_a_stream(cli, db, tmp_path, name):
    with transaction(db):
        for topic, text in stories(50):
            stock.rate(db, "up" if topic == "grain" else "down", stock.add(db, text))
    cli("ratings", "export", path := tmp_path / name)
    options = ("--first", "5", "--batch-size", "20", "--method", "all", "--json")
    (run,) = cli("simulate", "stream", "--corpus", path, *options).json["runs"]
    assert run["labels_used"] == 40
    assert run["class_accuracy"] > 0.9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("trec-c", "no scenario called 'trec-c'"),
        ("trec-a --method all", "--method all does not apply to trec-a; choose app"),
        ("everyday --method best", "--method best does not apply"),
        ("one-changes --case x", "choose no-change"),
        ("everyday --first 3", "--first does not apply"),
        ("history --labels 3", "--labels does not apply"),
        ("demo --learner svm", "--learner does not apply"),
        ("demo --corpus x", "--corpus does not apply"),
        ("trec-b --sweep --alpha 3", "--alpha does not apply to a sweep"),
        ("demo --trials 0", "1 or more"),
        ("demo --trials 1001", "1000 at most"),
        ("demo --wrong 5", "share from 0 to 1"),
        ("trec-a --alpha nan", "not a number"),
    ],
)
def test_wrong_usage(cli, arguments, cause):
    run = cli("simulate", *arguments.split())
    assert run.status == 2
    assert cause in run.err
