import bz2
import gzip

import ncompress
import pytest

from newsfilter_app.sim.corpora import tipster
from newsfilter_app.sim.corpora.documents import CorpusError
from newsfilter_app.sim.corpora.tipster import read_tipster
from tests.support.simulation import tar_of

SGML = b"""<DOC>
<DOCNO> AP880212-0001 </DOCNO>
<FILEID>AP-NR-02-12-88</FILEID>
<HEAD>Judge Weighs</HEAD>
<HEAD>AT&T Case</HEAD>
<TEXT>
 Profits & losses < 5 &amp; caf\xe9s.
</TEXT>
<TEXT><P>More.</P></TEXT>
</DOC>
<DOC>
<DOCNO>WSJ870324-0001</DOCNO>
<HL> Venture Formed </HL>
<IN> JOINT VENTURES </IN>
<LP>The lead.</LP>
<TEXT>Two firms.</TEXT>
</DOC>
<DOC><DOCNO>BOTH</DOCNO><TITLE>Chips</TITLE><SUMMARY>In short.</SUMMARY>
<TEXT>a <SUMMARY>b</SUMMARY></TEXT></DOC>
<DOC><DOCNO>REJECTED</DOCNO><TEXT>b</TEXT></DOC>
"""
QRELS = """001 0 AP880212-0001 1
2 0 AP880212-0001 1
3\tQ0\tWSJ870324-0001\t2

1 0 WSJ870324-0001 0
1 0 BOTH 1
3 0 BOTH 1
3 0 REJECTED 0
3 0 ON-ANOTHER-DISC 1
"""


@pytest.fixture
def read(tmp_path):
    def read(content=SGML, name="ap88", qrels=QRELS):
        (tmp_path / "disc" / "ap").mkdir(parents=True)
        (tmp_path / "disc" / "ap" / name).write_bytes(content)
        (tmp_path / "disc" / "readme").write_text("Each record starts with a DOC tag.")
        (tmp_path / "qrels").write_text(qrels)
        return read_tipster(tmp_path / "disc", tmp_path / "qrels", ["1", "3"])

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ap88", SGML),
        ("ap88.gz", gzip.compress(SGML)),
        ("AP88.0Z", ncompress.compress(SGML)),
        ("ap88.bz2", bz2.compress(SGML)),
        ("disc.tgz", tar_of({"ap/ap88.z": gzip.compress(SGML)})),
    ],
    ids=["plain", "gzip", "compress", "bzip2", "archive"],
)
def test_every_relevant_document_is_read_whole_and_the_missing_are_counted(read, name, content):
    documents, judged = read(content, name)
    assert [(each.topics, each.entry.title, each.entry.text) for each in documents] == [
        (("1",), "Judge Weighs AT&T Case", "Profits & losses < 5 & cafés. More."),
        (("1", "3"), "Chips", "In short. a b"),
        (("3",), "Venture Formed", "The lead. Two firms."),
    ]
    assert judged == {"1": 2, "3": 3}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"content": SGML[:120]}, "ap88 is truncated"),
        ({"content": gzip.compress(SGML)[:90]}, "ap88 is truncated"),
        ({"content": b"<REUTERS></REUTERS>"}, "is not TIPSTER"),
        ({"qrels": "1 0 A 1\n1,0,B,1\n"}, "line 2"),
        ({"qrels": "51 0 A 1\n"}, "nothing relevant to topics 1, 3"),
        ({"qrels": "1 0 A 1\n"}, "none of the documents"),
    ],
)
def test_a_fault_is_named(read, given, cause):
    with pytest.raises(CorpusError, match=cause):
        read(**given)


def test_a_file_that_unpacks_without_end_is_refused(read, monkeypatch):
    monkeypatch.setattr(tipster, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(CorpusError, match="over 1 MiB"):
        read(ncompress.compress(bytes(2**22)))
