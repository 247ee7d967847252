import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfilter_app.sim.corpora.documents import CorpusError
from newsfilter_app.sim.corpora.own_file import read_own_file

EXPECTED = [("Café", 'One, "two"\nthree', True), ("Tea", "", False)]
CSV = 'title,text,relevant\nCafé,"One, ""two""\nthree",1\nTea,,0\n'
RECORDS = [dict(zip(("title", "text", "relevant"), row, strict=True)) for row in EXPECTED]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("stream") / "mine"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [(entry.title, entry.text, relevant) for entry, relevant in read_own_file(path)]

    return read


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r"),
        CSV.encode("utf-16"),
        "My ratings\n\n" + CSV + ",,\n\n",
        'sep=;\n Relevant ;ID;TITLE;Text;\nTRUE;7;Café;"One, ""two""\nthree";\n;;;;\nNo;8;Tea;;\n',
        'title\ttext\trelevant\nCafé\t"One, ""two""\nthree"\t1,0\nTea\t\t-1\n',
        CSV.replace("é", "e\u0301").replace("One, ", "One,\xa0").replace(",1", ",1.00E+00"),
        LINES,
        "\n" + LINES.replace("\n", "\r\n\r\n").replace("true", '"Yes"').replace('""', "null"),
        LINES.replace('"title"', '"Title"').encode("utf-16"),
        json.dumps(RECORDS, indent=2),
        gzip.compress(CSV.encode()),
    ],
    ids=range(13),
)
def test_files_as_people_save_them_read_alike(read, content):
    assert read(content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("Dear all", "neither JSON Lines nor CSV"),
        ("My ratings\n" + LINES, "JSON starts at line 2"),
        ("title,text,label\na,b,1\n", "columns title, text and relevant"),
        ("title,text,relevant\n", "has none"),
        ("title,text,relevant,Relevant\n", "two columns called relevant"),
        ("title,body,relevant\na,b,1\n", "no field called text; .* rename one of body"),
        (CSV + "a,b,maybe\n", 'line 5 has "maybe" for relevant'),
        (CSV + "a,b,\n", 'line 5 has "" for relevant'),
        (CSV + "a,b,0.5\n", 'line 5 has "0.5"'),
        (CSV + "a,b\n", "line 5 needs"),
        (CSV + "a,b,1,0\n", "line 5 has more cells"),
        (CSV + 'a,"cut off', "line 5 is truncated"),
        (CSV.encode("cp1252"), "line 2 is not UTF-8"),
        (LINES + '{"title": "cut', "line 3 is truncated"),
        (LINES + "[1]", "line 3 is not a JSON object"),
        (LINES + '{"text": ["a"], "relevant": 1}', "line 3 has a list"),
        (LINES + '{"relevant": 1}', "line 3 needs"),
        (b"PK\x03\x04\xff", "workbook or an archive"),
    ],
    ids=range(19),
)
def test_a_fault_is_named_with_its_line(read, content, cause):
    with pytest.raises(CorpusError, match=cause):
        read(content)


CELL = st.text('ab ,;\t|"\n{é', max_size=8).map(str.strip)


@given(st.lists(st.tuples(CELL, CELL, st.booleans()), min_size=1), st.sampled_from(",;\t|"))
def test_any_text_survives_any_separator(read, rows, separator):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([RECORDS[0], *rows])
    assert read(file.getvalue()) == rows
