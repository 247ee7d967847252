"""The bundled, made-up items. They are stored once, and never fetched."""

import json
from datetime import UTC, datetime, timedelta
from random import Random

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.items import Entry, Markup
from newsfilter_app.records.sources import DEMO
from newsfilter_app.sources.html import to_text
from newsfilter_app.store import sources
from newsfilter_app.store.database import Database, open_store, transaction
from newsfilter_app.sync.accounts.protocol import Account
from newsfilter_app.sync.ingest import Ingest

_BETWEEN_ITEMS = timedelta(minutes=17)


class DemoAccount(Account):
    def __init__(self, profile: Profile, db: Database, key: str) -> None:
        self._db = db

    def unsubscribe(self, source_id: int) -> None:
        sources.remove(self._db, source_id)


def fill(profile: Profile) -> None:
    demo = json.loads((RESOURCES / "demo" / "items.json").read_bytes())
    Random(0).shuffle(demo["items"])
    now = datetime.now(UTC)
    with open_store(profile.store_path) as db, transaction(db):
        source_ids = {
            each["title"]: sources.add(db, DEMO, each["title"], **each) for each in demo["sources"]
        }
        entries = []
        for age, item in reversed(list(enumerate(demo["items"], start=1))):
            markup = (Markup(item["html"]),)
            published = now - age * _BETWEEN_ITEMS
            entry = Entry(item["title"], to_text(markup), markup, published=published)
            entries.append((source_ids[item["source"]], entry))
        Ingest(db).add(entries, now)
