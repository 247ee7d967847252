from hashlib import sha256

import pytest

from newsfilter_app.sim.corpora import download
from tests.support.http_server import HttpServer
from tests.support.simulation import small_reuters, tar_of

COMMAND = ("simulate", "trec-a", "--learner", "svm", "--memory", "none", "--trials", "1")


@pytest.fixture
def server():
    with HttpServer() as server:
        yield server


@pytest.fixture
def publish(server, monkeypatch):
    """Points the catalogue at the server, and returns the archive that belongs there."""

    def publish(checksum=None):
        return small_reuters(monkeypatch, downloads={f"{server.origin}/r.tar.gz": checksum})

    return publish


def test_nothing_is_fetched_unless_asked_for(cli, server, publish):
    server.serve("/r.tar.gz", publish())
    run = cli(*COMMAND)
    assert (run.status, server.requests) == (1, [])
    assert all(words in run.err for words in ("--corpus", "--download", "research purposes only"))


def test_a_corpus_is_fetched_once_after_its_terms_with_progress(cli, server, publish):
    archive = publish()
    publish(sha256(archive).hexdigest())
    server.serve("/r.tar.gz", archive)
    first, second = cli(*COMMAND, "--download", "--json"), cli(*COMMAND, "--json")
    assert first.err.index("research purposes only") < first.err.index("r.tar.gz: 100%")
    assert first.json == second.json
    assert server.paths() == ["/r.tar.gz"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("gone", "404"),
        ("checksum", "wrong checksum"),
        ("login page", "truncated or damaged"),
        ("other archive", "is not the Reuters-21578 corpus"),
        ("endless", "over the limit"),
    ],
)
def test_a_bad_download_is_not_kept(cli, server, publish, monkeypatch, fault, cause):
    archive = publish("0" * 64 if fault == "checksum" else None)
    bodies = {"login page": b"<html>Sign in", "other archive": tar_of({"a": b"b"})}
    server.serve("/r.tar.gz", bodies.get(fault, archive), 404 if fault == "gone" else 200)
    with monkeypatch.context() as patch:
        if fault == "endless":
            patch.setattr(download, "MAX_DOWNLOAD_BYTES", 100)
        run = cli(*COMMAND, "--download")
    assert run.status == 1
    assert cause in run.err
    server.serve("/r.tar.gz", publish())
    assert cli(*COMMAND, "--download").status == 0


def test_being_offline_is_said_in_plain_words(cli, monkeypatch):
    with HttpServer() as stopped:
        address = f"{stopped.origin}/r.tar.gz"
    small_reuters(monkeypatch, downloads={address: None})
    run = cli(*COMMAND, "--download")
    assert run.status == 1
    assert "127.0.0.1 could not be reached, or broke off. Check that you are online." in run.err
    assert "Connection" not in run.err
