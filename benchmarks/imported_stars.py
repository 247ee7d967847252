"""Measures For you after an import of stars, with no thumb: `python -m benchmarks.imported_stars`.

The stars and the unread items go through `import`, and the result is what `list` prints. The
rivals rank the same unread items by TF-IDF: by likeness to the stars' mean, and by an SVM that
learns stars against the unread, as arxiv-sanity does.
"""

import argparse
import gzip
import json
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import time

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.corpora import path_of
from benchmarks.hiding_readers import one_post_per_thread
from newsfilter_app.learn.options import LearnerOptions
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import Settings
from newsfilter_app.ranking.ranker import Ranker
from newsfilter_app.store.database import open_store
from tests.support.exports import google, google_item
from tests.support.programs import json_of

STARS, OFF_TOPIC_STARS, INTERESTS, UNREAD, TOP = 200, 20, 3, 1000, 20
_HELD_BACK = 50  # of a researcher's papers


def simulated_reader(seed):
    """The stars and the unread items as titles and texts, and which of the latter are wanted."""
    chance = Random(seed)
    posts = chance.sample(one_post_per_thread(), len(one_post_per_thread()))
    interests = chance.sample(sorted({post.topic for post in posts}), INTERESTS)
    unread, older = posts[:UNREAD], posts[UNREAD:]
    stars = [post for post in older if post.topic in interests][: STARS - OFF_TOPIC_STARS]
    stars += [post for post in older if post.topic not in interests][:OFF_TOPIC_STARS]
    chance.shuffle(stars)
    texts = ([(post.entry.title, post.entry.text) for post in some] for some in (stars, unread))
    return *texts, [post.topic in interests for post in unread]


def researchers(places):
    """Those with the largest libraries. What they saved is the stars, but for some held back."""

    def rows(name):
        with gzip.open(path_of("libraries") / f"citeulike-{name}.jsonl.gz") as file:
            return [json.loads(line) for line in file]

    titles = {row["id"]: row["title"] for row in rows("titles")}
    people = sorted(rows("people"), key=lambda row: -len(row["saved"]))
    for person in (people[place] for place in places):
        chance = Random(person["person"])
        saved = chance.sample(person["saved"], len(person["saved"]))
        unread = saved[:_HELD_BACK] + chance.sample(
            sorted(titles.keys() - saved), UNREAD - _HELD_BACK
        )
        chance.shuffle(unread)
        texts = ([(titles[n], "") for n in some] for some in (saved[_HELD_BACK:], unread))
        yield *texts, [n in saved for n in unread]


def for_you(stars, unread):
    """The places of the unread items, as For you lists them, by score, and without the kernel.

    The stars span a year, and the rest a day.
    """
    now = int(time())

    def exported(kind, texts, states, span):
        for n, (title, text) in enumerate(texts):
            link, date = f"https://example.org/{kind}/{n}", now - 60 - span * n // len(texts)
            yield google_item(
                escape(title), escape(text), link, states=states, published=date, author=""
            )

    with TemporaryDirectory() as folder:
        starred = exported("star", stars, ["read", "starred"], 365 * 86_400)
        (path := Path(folder, "export.json")).write_bytes(
            google(*starred, *exported("new", unread, [], 86_400))
        )
        json_of(folder, "import", path)
        lists = [
            json_of(folder, "list", "--view", "for-you", *by) for by in ([], ["--order=score"])
        ]
        with open_store(Profile.locate(data_dir=Path(folder)).store_path) as db:
            plain = Ranker(db, LearnerOptions(kernel=False)).rank(Settings(), datetime.now(UTC))
        every = json_of(folder, "list", "--all")
        lists.append([every[n] for n in np.argsort(-plain.scores_of([i["id"] for i in every]))])
    return [[int(i["link"].split("/")[-1]) for i in each if "/new/" in i["link"]] for each in lists]


def rivals(stars, unread):
    words = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    vectors = words.fit_transform(map(" ".join, [*stars, *unread]))
    is_star = np.arange(vectors.shape[0]) < len(stars)
    svm = LinearSVC(C=0.01, class_weight="balanced").fit(vectors, is_star)
    likeness = vectors[~is_star] @ np.asarray(vectors[is_star].mean(axis=0))[0]
    return [np.argsort(-scores) for scores in (likeness, svm.decision_function(vectors[~is_star]))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=20, help="of each kind")
    parser.add_argument("--part", choices=["tuning", "kept-aside"], default="kept-aside")
    args = parser.parse_args()
    count, places = args.readers, range(args.part == "kept-aside", 2 * args.readers, 2)
    methods = "For you", "By score", "Without the kernel", "Mean of the stars", "SVM", "By date"
    print(f"| Wanted among the first {TOP} | {' | '.join(methods)} |\n|---{'|---' * len(methods)}|")
    for name, readers in {
        "Simulated readers": map(simulated_reader, places),
        "Researchers": researchers(places),
    }.items():
        shares = []
        for stars, unread, wanted in readers:
            orders = *for_you(stars, unread), *rivals(stars, unread), range(TOP)
            shares.append([np.take(wanted, order[:TOP]).sum() / TOP for order in orders])
        means, errors = np.mean(shares, axis=0), np.std(shares, axis=0, ddof=1) / count**0.5
        cells = (
            f"{mean:.0%} ± {100 * error:.0f}" for mean, error in zip(means, errors, strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
