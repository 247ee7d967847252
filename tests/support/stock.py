"""Puts items straight into a store."""

import json
from datetime import UTC, datetime, timedelta

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.records.items import Entry, Markup
from newsfilter_app.records.ratings import Rating, Verdict
from newsfilter_app.records.sources import DEMO
from newsfilter_app.sources.html import to_text
from newsfilter_app.store import items, ratings, sources

NOW = datetime.now(UTC).replace(microsecond=0)
DEMO_TOPICS = {
    item["title"]: item["topic"]
    for item in json.loads((RESOURCES / "demo" / "items.json").read_bytes())["items"]
}


def add(db, title, html="", source="Gazette", folder="", minutes_ago=0, **fields):
    """The source is of a kind that no sync fetches."""
    source_id = sources.add(db, DEMO, source, source, folder)
    markup, published = (Markup(html),), NOW - timedelta(minutes=minutes_ago)
    entry = Entry(title, to_text(markup), markup, published=published, **fields)
    return items.add(db, source_id, entry, NOW)


def join_story(db, first_id, *other_ids):
    for item_id in other_ids:
        db.execute("UPDATE items SET story_id = ? WHERE id = ?", [first_id, item_id])


def rate(db, verdict, *item_ids):
    return ratings.record(db, [Rating(item_id, Verdict(verdict), NOW) for item_id in item_ids])
