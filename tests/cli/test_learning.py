import csv
import json

from newsfilter_app.sim.corpora.own_file import read_own_file
from tests.support import stock
from tests.support.learning import TOPICS, Reader

FORMULA = '=HYPERLINK("https://example.org", "Größe")'


def rate_two(db):
    stock.rate(db, "up", stock.add(db, FORMULA, "One, two.<p>Three"))
    stock.rate(db, "down", stock.add(db, "Plain", "Text"))


def test_a_spreadsheet_gets_text_where_a_title_looks_like_a_formula(cli, db, tmp_path):
    rate_two(db)
    path = tmp_path / "r.CSV"
    assert cli("ratings", "export", path, "--json").json == {"exported": 2}
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["title"], row["rating"]) for row in csv.DictReader(file)]
    assert rows == [(f"'{FORMULA}", "up"), ("Plain", "down")]
    assert path.stat().st_mode & 0o077 == 0


def test_json_lines_keep_the_title_as_it_is(cli, db):
    rate_two(db)
    rows = map(json.loads, cli("ratings", "export", "--format", "jsonl").out.splitlines())
    assert [(row["title"], row["relevant"]) for row in rows] == [(FORMULA, True), ("Plain", False)]


def test_both_formats_can_be_read_as_a_stream(cli, db, tmp_path):
    rate_two(db)
    for name in ("r.csv", "r.jsonl"):
        cli("ratings", "export", tmp_path / name)
        assert [liked for _, liked in read_own_file(tmp_path / name)] == [True, False]


def test_an_export_that_cannot_be_made_says_why(cli, tmp_path):
    for name, cause in {
        "r.txt": ".csv or .jsonl",
        "missing/r.csv": "missing/r.csv: No such file",
    }.items():
        run = cli("ratings", "export", tmp_path / name)
        assert (run.status, cause in run.err) == (1, True)
    assert cli("ratings", "export", "--json").status == 2


def test_an_export_cannot_overwrite_the_store(cli, db, profile):
    rate_two(db)
    assert cli("ratings", "export", profile.store_path, "--format", "csv").status == 1
    assert cli("status", "--json").json["ratings"] == 2


def test_interests_can_be_shown_forgotten_and_brought_back(cli, db):
    reader = Reader(db)
    reader.rate(reader.receive(), {"space"})
    assert cli("interests", "show", "--json").json["likes"][0] in TOPICS["space"].split()
    assert "Too few to tell" in cli("interests", "show").out
    assert cli("interests", "undo").status == 1

    assert cli("interests", "forget").status == 0
    status = cli("status", "--json").json
    assert (status["window"], status["ratings"]) == (0, 50)
    assert [change["requested"] for change in status["interest_changes"]] == [True]
    assert cli("interests", "undo").status == 0
    assert cli("status", "--json").json["window"] == 50
