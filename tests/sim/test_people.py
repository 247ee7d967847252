import csv
import gzip
import json

import numpy as np
import pytest

from newsfilter_app.sim.corpora.documents import CorpusError
from newsfilter_app.sim.corpora.people import read_libraries, read_reviews
from newsfilter_app.sim.methods.interface import Batch
from newsfilter_app.sim.protocols.screening import Review
from tests.support.simulation import small_corpus, stories


def write_csv(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def write_lines(path, records):
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    return path


@pytest.mark.parametrize(
    "header",
    [
        "title,text,relevant,year",
        "Title,Abstract,label_included,label_abstract_screening",
        "primary_title,notes_abstract,asreview_label,included",
        "Title,Abstract Note,Included,doi",
    ],
)
def test_asreviews_columns_are_read_and_undecided_papers_counted(tmp_path, header):
    rows = [("A", "a", "1.0", 0), ("B", "", "NA", 1), ("C", "c", "no", 1), ("D", "d", 1, 0)]
    read = read_reviews(write_csv(tmp_path / "mine.csv", header.split(","), rows))
    papers = [(each.entry.title, each.entry.text, each.topic) for each in read.documents]
    assert papers == [("A", "a", "relevant"), ("C", "c", ""), ("D", "d", "relevant")]
    assert (list(read.people), read.notes) == (
        ["mine"],
        ("Papers with no decision are left out: 1.",),
    )


def test_a_folder_holds_a_review_in_each_file_and_names_those_that_cannot_be_used(tmp_path):
    for name, labels in {"one": (1, 1, 0, -1), "two": (1, 0, 0)}.items():
        write_csv(tmp_path / f"{name}.csv", ("title", "included"), [("A", each) for each in labels])
    read = read_reviews(tmp_path)
    assert {name: len(places) for name, places in read.people.items()} == {"one": 3}
    assert read.notes[-1].endswith(": two.")


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_reviews, "title,abstract\nA,a", "columns title, abstract and included"),
        (read_reviews, "title,included\nA,maybe", 'line 2 has "maybe" for included'),
        (read_reviews, "title,abstract,included\nA,a,1\nB,b", "line 3 has no included"),
        (read_reviews, "title,included\nA,0", "no review in .* has 2 included"),
        (read_libraries, "person,title\n,A", "line 2 needs"),
        (read_libraries, '{"person": "a", "saved": [7]}', "names 7, which no file of titles has"),
        (read_libraries, "person,title\na,A\nb,B", "has 25 saved titles"),
    ],
)
def test_a_fault_is_named(tmp_path, read, content, cause):
    (path := tmp_path / "mine.csv").write_text(content)
    with pytest.raises(CorpusError, match=cause):
        read(path)


def test_what_is_found_counts_neither_first_paper():
    class InOrder:
        window = 0

        def start(self, batch, labels):
            self.rated = []

        def score(self, batch):
            self.ids = batch.ids
            return -batch.ids

        def learn(self, oracle):
            self.rated += self.ids[oracle.volunteered].tolist()

    included = np.isin(np.arange(102), [0, 11, 12, 26, 27])
    review = Review("", Batch.of(small_corpus(102), range(102)), included, included)
    trial = review.play(method := InOrder(), 0)
    assert (trial.measures["found_10"], trial.measures["found_25"]) == (1 / 4, 3 / 4)
    assert method.rated == list(range(32))


def test_screening_is_not_helped_by_a_file_that_is_sorted_by_its_labels(cli, tmp_path):
    rows = [("The same words", int(n < 40)) for n in range(400)]
    path = write_csv(tmp_path / "sorted.csv", ("title", "included"), rows)
    runs = cli("simulate", "screening", "--corpus", path, "--json").json["runs"]
    assert all(run["found_25"] < 0.45 for run in runs)


def test_each_review_is_in_one_part_and_is_one_sample(cli, tmp_path):
    records = [
        {"person": liked, "text": text, "relevant": topic == liked}
        for liked in ("acq", "crude", "grain")
        for topic, text in stories(100)
    ]
    write_lines(tmp_path / "reviews.jsonl.gz", records)

    def run(part):
        return cli("simulate", "screening", "--corpus", tmp_path, "--part", part, "--json").json

    tuning, aside = run("tuning"), run("kept-aside")
    people = [[each["person"] for each in r["runs"][0]["trial_values"]] for r in (tuning, aside)]
    assert people == [["acq", "acq", "grain", "grain"], ["crude", "crude"]]
    assert tuning["comparisons"][0]["pairs"] == 2
    assert all(each["found_25"] > 0.9 for each in aside["runs"])


def test_both_shapes_of_a_library_are_read_and_its_other_titles_found(cli, tmp_path):
    titles = [(topic, f"{text} {n}") for n, (topic, text) in enumerate(stories(200))]
    (two := tmp_path / "two").mkdir()
    write_lines(
        two / "a-titles.jsonl.gz", ({"id": n, "title": t} for n, (_, t) in enumerate(titles))
    )
    saved = {who: [n for n, (topic, _) in enumerate(titles) if topic == who] for who, _ in titles}
    write_lines(two / "a-people.jsonl.gz", ({"person": p, "saved": s} for p, s in saved.items()))
    one = write_csv(
        tmp_path / "saved.csv",
        ("Person", "Title"),
        [(titles[0][0].upper(), titles[0][1]), *titles[1:]],
    )

    results = [cli("simulate", "libraries", "--corpus", each, "--json").json for each in (one, two)]
    assert results[0] == results[1]
    for run in results[0]["runs"]:
        assert (run["trials"], run["labels_used"]) == (5, 20)
        assert [each["batch"] for each in run["batches"]] == [1, 2, 5, 10, 20]
        assert run["after_20"] > 0.8
