"""Ratings in English, and a ranking in six other languages: `python -m benchmarks.languages`.

It reads people/sib200.jsonl.gz under NEWSFILTER_CORPORA, and compares words alone, the English
model, and the multilingual one, which `--folder` may hold.
"""

import argparse
from statistics import fmean

import numpy as np
from tabulate import tabulate

from benchmarks.hiding_readers import new_reader, sib200
from newsfilter_app.profile import text_models
from newsfilter_app.profile.settings import Settings
from newsfilter_app.records.items import Entry
from newsfilter_app.sim.metrics import r_precision

RATINGS_EACH_WAY = 10


def measure(settings):
    """The mean over the topics. The ratings are of one split, and the ranking of another."""
    rows = [row for row in sib200() if row["language"] == "en" or row["split"] != "train"]
    topics, languages = (np.array([row[key] for row in rows]) for key in ("topic", "language"))
    is_train = np.array([row["split"] == "train" for row in rows])
    chance, figures = np.random.default_rng(0), []
    with new_reader(settings) as reader:
        ids = reader.receive(Entry(row["text"], "") for row in rows)
        for topic in np.unique(topics):
            liked = topics == topic
            sides = [np.flatnonzero(is_train & side) for side in (liked, ~liked)]
            rated = np.concatenate([chance.choice(side, RATINGS_EACH_WAY, False) for side in sides])
            events = reader.rate(ids[rated], liked[rated])
            scores = reader.look().scores
            tested = [~is_train & (languages == each) for each in set(languages) - {"en"}]
            figures += [r_precision(liked[each], scores[each]) for each in tested]
            reader.undo(events)
    return fmean(figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default="", help="default: the downloaded model")
    choices = {
        "Words alone": Settings(text_model="none"),
        "`english`": Settings(),
        "`multilingual`": Settings(
            text_model="multilingual", model_folder=parser.parse_args().folder
        ),
    }
    rows = [
        (name, measure(settings))
        for name, settings in choices.items()
        if settings.text_model == "none" or text_models.find(settings)
    ]
    print(tabulate(rows, ["Text model", "R-precision"], "github", floatfmt=".3f"))


if __name__ == "__main__":
    main()
