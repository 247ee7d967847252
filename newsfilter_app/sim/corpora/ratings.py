"""A profile's own ratings, and the unrated items that arrived among them."""

from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.learn.features import Text
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.text_models import ModelFiles
from newsfilter_app.records.items import Entry, Form
from newsfilter_app.records.ratings import Rating, RatingContext, Verdict
from newsfilter_app.sim.corpora.corpus import Corpus
from newsfilter_app.sim.corpora.documents import Document
from newsfilter_app.sim.corpora.features import features_of
from newsfilter_app.store import features, items, ratings
from newsfilter_app.store.database import open_store

_FEWEST_OF_EACH_KIND = 10
_MOST_UNRATED = 5000  # items, evenly spread


class PastRating(NamedTuple):
    place: int  # of its item in the corpus
    liked: bool
    stored_score: float  # NaN if there was no model
    at_random: bool  # the tray picked it so
    arrived: int  # how many of the corpus's documents had


def read_ratings(profile: Profile, model: ModelFiles | None) -> tuple[Corpus, list[PastRating]]:
    with open_store(profile.store_path) as db:
        given = ratings.standing(db)
        _check_enough(given)
        rated = [rating.item_id for rating in given]
        newest = [features.newest_item_by(db, each.rated_at.timestamp()) for each in given]
        every = items.ids_up_to(db, max(newest))
        ids = np.union1d(every[:: 1 + len(every) // _MOST_UNRATED], rated)
        texts = [Text(*stored[1:]) for stored in features.texts(db, ids)]
        is_letter = np.isin(ids, features.mail_and_letter_ids(db)[1])
    forms = [Form.LETTER if letter else Form.POST for letter in is_letter]
    documents = [
        Document(Entry(text.title, text.body, sender=text.sender or text.source, form=form), "")
        for text, form in zip(texts, forms, strict=True)
    ]
    past = [
        PastRating(
            int(ids.searchsorted(rating.item_id)),
            rating.verdict is Verdict.UP,
            rating.prediction.score if rating.prediction else nan,
            rating.context is RatingContext.RANDOM,
            int(ids.searchsorted(newest_id, "right")),
        )
        for rating, newest_id in zip(given, newest, strict=True)
    ]
    return Corpus(documents, Corpus.of(documents).counts, features_of(texts, model)), past


def _check_enough(given: Sequence[Rating]) -> None:
    ups = sum(rating.verdict is Verdict.UP for rating in given)
    if min(ups, len(given) - ups) < _FEWEST_OF_EACH_KIND:
        raise NewsfilterError(
            f"Too few ratings to compare methods: {ups} up and {len(given) - ups} down. "
            f"It takes {_FEWEST_OF_EACH_KIND} of each."
        )
