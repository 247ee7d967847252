"""Trains the two models and scores every item, redoing only what the store's changes require."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn import exploring
from newsfilter_app.learn.dislikes import surely_disliked
from newsfilter_app.learn.examples import SCORE, Example
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.order import spread_of
from newsfilter_app.learn.selection import Hints
from newsfilter_app.learn.space import Floats, Vectors
from newsfilter_app.learn.subjects import NO_SUBJECT
from newsfilter_app.learn.training import TrainingSet
from newsfilter_app.ranking.explaining import explain
from newsfilter_app.ranking.feature_cache import FeatureCache
from newsfilter_app.ranking.interests import match_interests, phrases_of
from newsfilter_app.ranking.mail import MailModel, train_mail_model
from newsfilter_app.ranking.news import NewsModel
from newsfilter_app.ranking.notices import record_changes
from newsfilter_app.ranking.results import Explanation, Ranking
from newsfilter_app.records.interests import Interest
from newsfilter_app.store import features, interests, items
from newsfilter_app.store.columns import are_among
from newsfilter_app.store.database import Database

_LEVEL_STEP = 0.5  # standard deviations of the score
_UNREAD_COMPARED = 8000  # the newest


class Scorer:
    """The news model scores posts and bulk mail, and the junk model scores letters."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.cache = FeatureCache(db)
        self._history = RatingHistory()
        self._news: NewsModel | None = None
        self._interest_ids = np.zeros(1, np.int64)
        self._mail: MailModel | None = None

    def update(
        self,
        history: RatingHistory,
        weak: list[Example],
        stored: Sequence[Interest],
        on_mail: list[Example],
    ) -> None:
        """Catch up with the items, with the evidence on news, and with that on mail."""
        self._history = history
        self.cache.update(
            [example.item_id for example in (*history.examples, *on_mail)],
            [e.item_id for e in weak],
        )
        # Unlike a rated item, one that was only read may have been deleted a moment ago.
        weak = list(compress(weak, are_among([e.item_id for e in weak], self.cache.collection.ids)))
        removed = frozenset(
            id_ for each in stored if each.removed and not each.typed for id_ in each.item_ids
        )
        before = self._news
        self._news = news = self._train_news(Hints(weak, phrases_of(self._db, stored), removed))
        if news and news is not before:
            idf = news.svms.space.idf
            record_changes(self._db, history, news.examples.fade, idf)
            self._interest_ids = np.r_[match_interests(self._db, news.subjects, idf), 0]
        self._mail = train_mail_model(self._db, self.cache.collection, on_mail, self._mail)

    def ranking(self, leaning: float) -> Ranking:
        if not (self._news or self._mail):
            return Ranking()
        ids = self.cache.collection.ids
        votes = np.full((len(ids), SCORE + 1), np.nan, np.float32)
        resemblance, junk_scores = np.zeros_like(votes[:, 0]), votes[:, 0].copy()
        subjects, limit = np.full(len(ids), NO_SUBJECT, np.int16), -np.inf
        unread = np.array(items.newest_unread_news(self._db, _UNREAD_COMPARED), np.int64)
        if self._news:
            rows, resemblance, subjects = self._news.judge(self.cache.collection, unread)
            is_stray = self._news.subjects.are_stray & (self._interest_ids == 0)
            subjects[is_stray[subjects]] = NO_SUBJECT
            votes = self._news.svms.with_scores(rows, self._history.weights)
        if self._mail:
            junk_scores = self._mail.scores(self.cache.collection, self.cache.mail_ids)
            limit = self._mail.limit - max(0, leaning)
        letters = np.isin(ids, self.cache.letter_ids)
        votes[letters], subjects[letters] = np.nan, NO_SUBJECT
        scores = votes[:, SCORE] + leaning
        is_disliked = surely_disliked(scores, resemblance)
        scores = self._as_the_user_set(scores, self._interest_ids[subjects])
        scores[letters] = junk_scores[letters]
        ranking = Ranking(
            ids, scores, votes, is_disliked & (scores <= 0), junk_scores < limit, limit > -np.inf
        )
        if self._history.options.turns:
            ranking = replace(ranking, subjects=subjects, interest_ids=self._interest_ids)
        return self._with_explorations(ranking, unread)

    def explain(self, item_id: int) -> Explanation:
        db, collection, news = self._db, self.cache.collection, self._news
        is_letter = item_id in self.cache.letter_ids
        if is_letter and self._mail:
            mail, alone = self._mail, np.ones(1, np.float32)
            return explain(db, collection, item_id, mail.svm, alone, mail.liked_ids)
        if is_letter or not news or item_id not in collection:
            return Explanation()
        liked = [id_ for subject in news.subjects.found for id_ in subject.item_ids.tolist()]
        why = explain(db, collection, item_id, news.svms, self._history.weights, liked)
        if not news.compares(item_id):
            return replace(why, meaning=0)
        [subject] = news.subjects.of(Vectors(collection.take([item_id]), news.svms.space))
        names = {interest.id: interest.name for interest in interests.listed(db)}
        return replace(why, interest=names.get(self._interest_ids[subject], ""))

    def _train_news(self, hints: Hints) -> NewsModel | None:
        examples, ids = [*self._history.examples, *hints.weak], self.cache.collection.ids
        known = ids[~np.isin(ids, self.cache.letter_ids)]
        if not (len(known) and (examples or hints.phrases)):
            return None
        until = None
        if not hints.phrases:
            # Items that came after the last evidence are left out, so news alone changes nothing.
            newest = features.newest_item_by(self._db, max(each.seconds for each in examples))
            until = max(newest, *(each.item_id for each in examples))
        known = self.cache.to_sample(known, until)
        training_set = TrainingSet(self.cache.collection, self._history, known, hints)
        if training_set.is_empty:
            return None
        digest = training_set.digest()
        is_same = self._news and self._news.digest == digest
        return self._news if is_same else NewsModel(self._db, training_set, digest)

    def _as_the_user_set(self, scores: Floats, interest_ids: NDArray[np.int64]) -> Floats:
        """More or less of an interest moves its items. A paused one's are maybes at best."""
        chosen = [each for each in interests.listed(self._db) if each.level or each.paused]
        step = _LEVEL_STEP * spread_of(scores)
        for interest in chosen:
            rows = interest_ids == interest.id
            scores[rows] += interest.level * step
            if interest.paused:
                scores[rows] = scores[rows].clip(max=-step)
        return scores

    def _with_explorations(self, ranking: Ranking, unread: NDArray[np.int64]) -> Ranking:
        if not (self._news and self._history.options.exploring):
            return ranking
        is_open = (ranking.scores <= 0) & ~ranking.surely_disliked
        maybes = unread[ranking.look_up(is_open, unread, False)]
        # One stray like leaves a subject worth exploring. An interest, even a paused one, is not.
        subjects = ranking.look_up(ranking.subjects, maybes, NO_SUBJECT)
        unknown = maybes[self._interest_ids[subjects] == 0]
        picks = self._news.unexplored(self.cache.collection, unknown)
        known = self._news.examples
        spacing = exploring.rows_between_explorations(known.weights[known.liked].sum())
        return replace(ranking, exploring=picks, rows_between_explorations=spacing)
