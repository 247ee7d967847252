"""Simulated readers. Each uses a real store, and the ranker and the list that the window uses."""

import gzip
import json
import os
import random
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.corpora import corpus_named
from newsfilter_app.profile.settings import Settings
from newsfilter_app.ranking.ranker import Ranker
from newsfilter_app.records.items import Entry, Form
from newsfilter_app.records.ratings import Verdict
from newsfilter_app.records.sources import DEMO
from newsfilter_app.sim.protocols.daily import first_of_each_thread
from newsfilter_app.store import ratings, sources
from newsfilter_app.store.database import open_store
from newsfilter_app.sync.ingest import Ingest
from newsfilter_app.timeline.rows import rows_of
from newsfilter_app.timeline.views import FOR_YOU, Query

_SENTENCES = 2100


class Reader:
    def __init__(self, db, settings):
        self._settings = settings
        self.db, self._ranker, self._ingest = db, Ranker(db), Ingest(db)
        self._source_id = sources.add(db, DEMO, "corpus", "Corpus", "")
        self._start, self._seconds = datetime.now(UTC) - timedelta(days=1), count()

    def now(self):
        return self._start + timedelta(seconds=next(self._seconds))

    def receive(self, entries):
        now = self.now()
        ids = self._ingest.add([(self._source_id, replace(e, published=now)) for e in entries], now)
        self._ingest.catch_up()
        return np.array(ids)

    def look(self):
        return self._ranker.filter(self._settings, self.now())

    def rate(self, ids, liked):
        verdicts = {
            int(i): Verdict.UP if up else Verdict.DOWN for i, up in zip(ids, liked, strict=True)
        }
        return ratings.record(self.db, self.look().ranking.ratings(verdicts, self.now(), None))

    def undo(self, events):
        ratings.undo(self.db, events, self.now())


@contextmanager
def new_reader(settings=None):
    with TemporaryDirectory() as folder, open_store(Path(folder, "store.sqlite")) as db:
        yield Reader(db, settings or Settings())


@cache
def one_post_per_thread():
    corpus = corpus_named("newsgroups")
    return [corpus.documents[n] for n in first_of_each_thread(corpus, range(len(corpus.documents)))]


def reader_who_dislikes(seed, interests, disliked):
    """The simulator's everyday reader, who also rates down one post a day of one subject.

    Gives the shares hidden on days 8 to 14.
    """
    chance, hidden, topics = random.Random(seed), [], []
    posts = chance.sample(one_post_per_thread(), 14 * 150)
    with new_reader() as reader:
        for day in range(14):
            todays = posts[150 * day : 150 * (day + 1)]
            ids = reader.receive(post.entry for post in todays).tolist()
            topic = {item_id: post.topic for item_id, post in zip(ids, todays, strict=True)}
            filtered = reader.look()
            if day >= 7:
                hidden += filtered.hidden[-150:].tolist()
                topics += topic.values()
            listed = rows_of(reader.db, filtered, Query.of(FOR_YOU)).ids.tolist()
            rated = chance.sample([i for i in listed if i in topic][:20], 4)
            rated += [i for i in ids if topic[i] == disliked and i not in rated][:1]
            reader.rate(rated, [topic[i] in interests for i in rated])
    hidden, liked = np.array(hidden), np.isin(topics, list(interests))
    is_disliked = np.array(topics) == disliked
    shares = [hidden[liked].mean(), hidden[~liked & ~is_disliked].mean()]
    return [*shares, hidden[is_disliked].mean()]


@cache
def sib200():
    with gzip.open(Path(os.environ["NEWSFILTER_CORPORA"], "people", "sib200.jsonl.gz")) as file:
        return [json.loads(line) for line in file]


def reader_of_languages(seed):
    """Likes 8 English sentences, and dislikes 2 and then 10 German ones. Gives shares hidden."""
    rows = (chance := random.Random(seed)).sample(sib200(), _SENTENCES)
    languages = np.array([row["language"] for row in rows])
    topic = chance.choice(rows)["topic"]
    english, german = np.char.startswith(languages, "en"), np.char.startswith(languages, "de")
    shares = []
    with new_reader() as reader:
        ids = reader.receive(Entry(row["text"], "") for row in rows)
        liked = ids[english & [row["topic"] == topic for row in rows]]
        reader.rate(liked[:8], [True] * 8)
        for disliked in (ids[german][:2], ids[german][2:10]):
            reader.rate(disliked, [False] * len(disliked))
            hidden = reader.look().hidden
            shares += [hidden[german][10:].mean(), hidden[~german & ~english].mean()]
    return shares


def reader_of_mail(seed, each_way, wrong_share=0.0):
    """Rates some mail of each kind. Gives the shares of the rest that filing would move.

    No sender is confirmed or known, so the junk model decides alone.
    """
    mail = corpus_named("spamassassin").documents
    chance, wanted = np.random.default_rng(seed), np.array([m.topic == "ham" for m in mail])
    sides = (np.flatnonzero(side) for side in (wanted, ~wanted))
    rated = chance.permutation([*(chance.choice(s, each_way, False) for s in sides)], 1).T.ravel()
    with new_reader() as reader:
        ids = reader.receive(replace(m.entry, form=Form.LETTER) for m in mail)
        reader.rate(ids[rated], wanted[rated] ^ (chance.random(len(rated)) < wrong_share))
        filed, wanted = np.delete(reader.look().fileable, rated), np.delete(wanted, rated)
    return filed[wanted].mean(), filed[~wanted].mean()
