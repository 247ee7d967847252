"""Fills a profile with the bundled, made-up items."""

import json
from datetime import UTC, datetime, timedelta
from random import Random

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.items import Entry
from newsfilter_app.records.sources import SourceKind
from newsfilter_app.sources.html import clean_html, html_to_text
from newsfilter_app.store import items, sources
from newsfilter_app.store.database import open_store, transaction

_BETWEEN_ITEMS = timedelta(minutes=17)


def fill(profile: Profile) -> None:
    demo = json.loads((RESOURCES / "demo" / "items.json").read_bytes())
    Random(0).shuffle(demo["items"])
    now = datetime.now(UTC)
    with open_store(profile.store_path) as db, transaction(db):
        source_ids = {
            each["title"]: sources.add(db, SourceKind.DEMO, each["title"], **each)
            for each in demo["sources"]
        }
        for age, item in reversed(list(enumerate(demo["items"], start=1))):
            html = clean_html(item["html"])
            published = now - age * _BETWEEN_ITEMS
            entry = Entry(item["title"], html_to_text(html), html, published=published)
            items.add(db, source_ids[item["source"]], entry, now)
