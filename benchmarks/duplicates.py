"""Measures the grouping of copies on Reuters: `python -m benchmarks.duplicates REUTERS`.

The whole corpus is stored and grouped as in a sync, and the groups are compared with the
model-labelled pairs of duplicate_pairs.tsv, which names stories by their place in date order.
"""

import argparse
import csv
import random
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from newsfilter_app.records.sources import FEEDS
from newsfilter_app.sim.corpora.reuters import read_reuters
from newsfilter_app.store import items, sources
from newsfilter_app.store.database import open_store, transaction
from newsfilter_app.sync.stories import group_new_stories

PAIRS = Path(__file__).with_name("duplicate_pairs.tsv")


def story_ids(entries, feeds):
    """Deal the entries out to the feeds and group them. Returns their stories, and the seconds."""
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "store")) as db:
        with transaction(db):
            source_ids = [sources.add(db, FEEDS, str(feed), "") for feed in range(feeds)]
            item_ids = [
                items.add(db, source_ids[place % feeds], entry, datetime.now(UTC))
                for place, entry in enumerate(entries)
            ]
        start = time.perf_counter()
        group_new_stories(db)
        seconds = time.perf_counter() - start
        return [item.group_id for item in items.get_many(db, item_ids)], seconds


def count_pairs(stories, which):
    """How many pairs of each label are grouped, and how many there are."""
    grouped, total = Counter(), Counter()
    with PAIRS.open(encoding="utf-8") as file:
        for pair in csv.DictReader(file, delimiter="\t"):
            if pair["set"] == which:
                total[pair["label"]] += 1
                grouped[pair["label"]] += (
                    stories[int(pair["first"])] == stories[int(pair["second"])]
                )
    return grouped, total


def draw_pairs(entries, per_band=75, seed=1):
    """How the check set was drawn: stories up to four days apart that are alike but not equal."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = TfidfVectorizer().fit_transform(f"{entry.title} {entry.text}" for entry in entries)
    with PAIRS.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["set"] == "tuning"]
    seen = {(int(row["first"]), int(row["second"])) for row in rows}
    bands = {False: [], True: []}
    for start in range(0, len(entries), 500):
        cosines = (words[start : start + 500] @ words.T).toarray()
        for row, second in zip(*(cosines >= 0.6).nonzero(), strict=True):
            pair = first, second = int(start + row), int(second)
            one, other = entries[first], entries[second]
            is_wanted = first < second and pair not in seen and "" != one.text != other.text != ""
            if is_wanted and other.published - one.published <= timedelta(days=4):
                bands[cosines[row, second] >= 0.85].append(pair)
    rng = random.Random(seed)
    return sorted(pair for band in bands.values() for pair in rng.sample(band, per_band))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reuters", type=Path, help="reuters21578.tar.gz")
    parser.add_argument("--draw", action="store_true", help="print the pairs of the check set")
    args = parser.parse_args()
    entries = [document.entry for document in read_reuters(args.reuters)]
    if args.draw:
        print(*(f"{first}\t{second}" for first, second in draw_pairs(entries)), sep="\n")
        return
    print("| Feeds | Pairs | Copies grouped | Look-alikes merged | Rows saved | Time |")
    print("|---|---|---|---|---|---|")
    for feeds in (200, 1):
        stories, seconds = story_ids(entries, feeds)
        for which in ("tuning", "check"):
            grouped, total = count_pairs(stories, which)
            shares = (f"{grouped[label]} of {total[label]}" for label in ("same", "different"))
            saved = f"{len(stories) - len(set(stories))} of {len(stories):,}"
            print(f"| {feeds} | {which} | {' | '.join(shares)} | {saved} | {seconds:.1f} s |")


if __name__ == "__main__":
    main()
