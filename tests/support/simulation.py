"""Small corpora in the publishers' formats, written for the tests."""

import io
import json
import tarfile
from dataclasses import replace
from itertools import cycle, islice
from random import Random

from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.catalogue import PUBLIC_CORPORA
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.corpora.documents import Document

WORDS = {
    "crude": "oil barrel refinery pipeline tanker petrol",
    "acq": "merger takeover bid stake buyer shareholder",
    "trade": "tariff export deficit quota sanction import",
    "grain": "wheat maize harvest bushel barley crop",
    "interest": "lending prime discount bank treasury bond",
}
COMMON = "company market report week official government price said year plan"
TREC_TOPICS = dict(zip("13456", WORDS, strict=True))


def story(topic, random):
    words = random.choices(WORDS[topic].split(), k=4) + random.choices(COMMON.split(), k=6)
    return " ".join(words)


def stories(count, seed=0):
    """(topic, text) pairs, with the topics in turn."""
    random = Random(seed)
    return [(topic, story(topic, random)) for topic in islice(cycle(WORDS), count)]


def small_corpus(count=400, seed=0):
    return Corpus.of([Document(Entry("", text), topic) for topic, text in stories(count, seed)])


def tar_of(files, compression="gz"):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{compression}") as tar:
        for name, content in files.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            tar.addfile(header, io.BytesIO(content))
    return buffer.getvalue()


def reuters_story(text, topics=(), date="26-FEB-1987 15:01:01.79"):
    listed = "".join(f"<D>{topic}</D>" for topic in topics)
    return (
        f'<REUTERS TOPICS="YES">\n<DATE>{date}</DATE>\n<TOPICS>{listed}</TOPICS>\n'
        f"<PLACES><D>usa</D></PLACES>\n{text}\n</REUTERS>\n"
    )


def small_reuters(monkeypatch, count=200, **changes):
    """An archive that the catalogue takes for the whole of Reuters."""
    known = replace(PUBLIC_CORPORA["reuters"], documents=count, **changes)
    monkeypatch.setitem(PUBLIC_CORPORA, "reuters", known)
    sgml = "".join(
        reuters_story(f"<TEXT><TITLE>NEWS</TITLE><BODY>{text}</BODY></TEXT>", [topic])
        for topic, text in stories(count)
    )
    return tar_of({"reut2-000.sgm": sgml.encode()})


def write_tipster(folder, count=200):
    """Returns the disc and the qrels."""
    numbers = {topic: number for number, topic in TREC_TOPICS.items()}
    sgml, judgements = "", ""
    for n, (topic, text) in enumerate(stories(count)):
        sgml += f"<DOC>\n<DOCNO> AP88-{n:04} </DOCNO>\n<TEXT>\n{text}\n</TEXT>\n</DOC>\n"
        judgements += f"{numbers[topic]} 0 AP88-{n:04} 1\n"
    (disc := folder / "disc").mkdir()
    (disc / "ap88").write_text(sgml)
    (qrels := folder / "qrels").write_text(judgements)
    return disc, qrels


def write_stream(path, count=700, liked=("crude", "acq")):
    records = (
        {"title": "News", "text": text, "relevant": topic in liked}
        for topic, text in stories(count)
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
