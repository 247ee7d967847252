"""A profile's own ratings, for comparing methods on them."""

from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.items import Entry, Form
from newsfilter_app.store import evidence, features
from newsfilter_app.store.database import open_store


def rated_entries(profile: Profile) -> list[tuple[Entry, bool]]:
    """Each rated item and whether it was liked, in the order of rating."""
    with open_store(profile.store_path) as db:
        ratings = evidence.on(db, list(Form))
        texts = features.texts(db, [rating.item_id for rating in ratings])
    return [
        (Entry(text.title, text.body, sender=text.sender or text.source), rating.liked)
        for text, rating in zip(texts, ratings, strict=True)
    ]
