"""Trains the two models and scores every item, redoing only what the store's changes require."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn import reasons
from newsfilter_app.learn.dislikes import Dislikes, surely_disliked
from newsfilter_app.learn.examples import SCORE, Example
from newsfilter_app.learn.features import Features, Text
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.junk import JunkModel, fit_junk_model
from newsfilter_app.learn.model import Floats, Model, Vectors
from newsfilter_app.learn.training import TrainingSet, digest_of, inverse_frequencies
from newsfilter_app.ranking.feature_cache import FeatureCache
from newsfilter_app.ranking.results import Explanation, Ranking, Reason
from newsfilter_app.store import features, items
from newsfilter_app.store.database import Database

Arrays = list[NDArray[Any]]

_REASONS_EACH_WAY = 6
_RESEMBLANCES = 3


class Scorer:
    """The news model scores posts and bulk mail, and the junk model scores letters."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.cache = FeatureCache(db)
        self._history, self._on_mail = RatingHistory(), list[Example]()
        self._digests = {"news": b"", "junk": b""}
        self._news_votes: dict[Features, Floats] = {}  # by block
        self._junk_scores: dict[Features, Floats] = {}
        self.model: Model  # these three exist once their examples do
        self._dislikes: Dislikes
        self._junk: JunkModel

    def update(self, history: RatingHistory, on_mail: list[Example]) -> None:
        """Catch up with the items, with the examples of news, and with those of mail."""
        self._history, self._on_mail = history, on_mail
        self.cache.update([example.item_id for example in (*history.examples, *on_mail)])
        if history.examples:
            self._train_news()
        if on_mail:
            self._train_junk()

    def ranking(self, leaning: float) -> Ranking:
        ids = self.cache.collection.ids
        votes = np.full((len(ids), SCORE + 1), np.nan, np.float32)
        resemblance, junk_scores = np.zeros_like(votes[:, 0]), votes[:, 0].copy()
        if self._history.examples:
            self._news_votes, rows = self._by_block(self._news_votes, self._vote_on_news)
            votes = self.model.with_scores(rows[:, :-1], self._history.weights)
            resemblance = rows[:, -1]
        limit = -np.inf
        if self._on_mail:
            self._junk_scores, junk_scores = self._by_block(self._junk_scores, self._score_mail)
            limit = self._junk.limit - max(0, leaning)
        scores, is_junk = votes[:, SCORE] + leaning, junk_scores < limit
        letters = np.isin(ids, self.cache.letter_ids)
        votes[letters], scores[letters] = np.nan, junk_scores[letters]
        is_disliked = surely_disliked(scores, resemblance) & ~letters
        return Ranking(ids, scores, votes, is_disliked, is_junk, knows_junk=limit > -np.inf)

    def explain(self, item_id: int) -> Explanation:
        stored, collection = features.texts(self._db, [item_id]), self.cache.collection
        is_letter = item_id in self.cache.letter_ids
        in_use = (
            self._on_mail if is_letter else self._history.examples[-max(self._history.windows) :]
        )
        if not (in_use and stored and item_id in collection):
            return Explanation()
        model = self._junk.svm if is_letter else self.model
        weights = np.ones(1, np.float32) if is_letter else self._history.weights
        item, text = collection.take([item_id]), Text(*stored[0][1:])
        shares = reasons.contributions(model, weights, text, item)
        source = items.get(self._db, item_id).source
        strongest = tuple(
            Reason(source if name == text.source else name, share)
            for name, share in reasons.strongest(shares, text, model.idf, _REASONS_EACH_WAY)
        )
        liked = [e.item_id for e in in_use if e.liked and e.item_id != item_id]
        if not liked:
            return Explanation(strongest)
        alike = reasons.closest(model, item, collection.take(liked), _RESEMBLANCES)
        return Explanation(strongest, tuple(alike))

    def _train_news(self) -> None:
        examples, ids = self._history.examples, self.cache.collection.ids
        # Items that came after the last rating are left out, so that news alone changes nothing.
        horizon = max(
            features.newest_item_by(self._db, max(example.seconds for example in examples)),
            *(example.item_id for example in examples),
        )
        known = ids[(ids <= horizon) & ~np.isin(ids, self.cache.letter_ids)]
        training_set = TrainingSet(self.cache.collection, self._history, known)

        def fit() -> Arrays:
            model = training_set.fit()
            return [*model.arrays(), *training_set.fit_dislikes(model).arrays()]

        if arrays := self._if_changed("news", training_set.digest(), fit):
            self.model = Model.from_arrays(arrays[:5], training_set.idf)
            self._dislikes, self._news_votes = Dislikes.from_arrays(arrays[5:]), {}

    def _train_junk(self) -> None:
        mail = self.cache.collection.take([example.item_id for example in self._on_mail])
        labels = [(example.liked, example.weight) for example in self._on_mail]

        def fit() -> Arrays:
            junk = fit_junk_model(mail, self._on_mail, inverse_frequencies(mail))
            return [*junk.svm.arrays(), np.array(junk.limit)]

        if arrays := self._if_changed("junk", digest_of(labels, *mail.arrays()), fit):
            svm = Model.from_arrays(arrays[:-1], inverse_frequencies(mail))
            self._junk, self._junk_scores = JunkModel(svm, float(arrays[-1])), {}

    def _if_changed(self, name: str, digest: bytes, fit: Callable[[], Arrays]) -> Arrays:
        """A model's arrays, from the store if it has them. Empty if the one in hand will do."""
        if digest == self._digests[name]:
            return []
        if saved := features.trained(self._db, name, digest):
            arrays = list(np.load(io.BytesIO(saved)).values())
        else:
            np.savez(file := io.BytesIO(), *(arrays := fit()))
            features.save_trained(self._db, name, digest, file.getvalue())
        self._digests[name] = digest
        return arrays

    def _by_block(
        self, known: dict[Features, Floats], compute: Callable[[Features], Floats]
    ) -> tuple[dict[Features, Floats], Floats]:
        blocks = self.cache.collection.blocks
        results = {block: known[block] if block in known else compute(block) for block in blocks}
        return results, np.concatenate(list(results.values()))

    def _vote_on_news(self, block: Features) -> Floats:
        """Each SVM's vote, and last the resemblance to disliked items."""
        vectors = Vectors(block, self.model.idf)
        return np.column_stack([self.model.votes(vectors), self._dislikes.resemblance(vectors)])

    def _score_mail(self, block: Features) -> Floats:
        scores = np.full(len(block), np.nan, np.float32)
        if len(rows := np.flatnonzero(np.isin(block.ids, self.cache.mail_ids))):
            scores[rows] = self._junk.svm.votes(block[rows])[:, 0]
        return scores
