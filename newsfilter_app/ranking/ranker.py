"""Scores a profile's items by its ratings. Quick to start, and quicker when kept alive."""

import importlib
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from newsfilter_app.learn.certainty import sure_above
from newsfilter_app.learn.examples import ROUND, Example
from newsfilter_app.learn.history import Change, RatingHistory
from newsfilter_app.profile.settings import Settings
from newsfilter_app.ranking.filtering import FilterResult
from newsfilter_app.ranking.history import HistoryLoader, load_mail_examples
from newsfilter_app.ranking.questions import questions
from newsfilter_app.ranking.results import Explanation, InterestChange, Ranking
from newsfilter_app.store import evidence, interests
from newsfilter_app.store.database import Database
from newsfilter_app.store.listing import catalogue

if TYPE_CHECKING:
    from newsfilter_app.ranking.scorer import Scorer

_LEANING_STEP = 0.1
_REVISED_FOR = 4 * ROUND  # ratings


class Ranker:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._loaded: object = None
        self._loader = HistoryLoader()
        self._history = RatingHistory()
        self._on_mail: list[Example] = []

    def rank(self, settings: Settings, now: datetime, tray_size: int | None = None) -> Ranking:
        history, ranking = self._learn(), Ranking()
        if history.examples or self._on_mail:
            leaning = settings.leaning * _LEANING_STEP
            letters = {e.id for e in self._on_mail} - {e.id for e in history.examples}
            ranking = replace(
                self._scorer.ranking(leaning),
                window=history.window + len(letters),
                sure_above=max(0, sure_above(history.examples) + leaning),
            )
        tray = questions(self._db, ranking, history, settings.tray_budget, now, tray_size)
        changes = tuple(
            InterestChange(c.id, c.at, c.fading, c.rising, c.requested, c.undone, c.seen)
            for c in interests.changes(self._db)
        )
        return replace(ranking, tray=tray, changes=changes)

    def filter(
        self, settings: Settings, now: datetime, tray_size: int | None = None
    ) -> FilterResult:
        ranking = self.rank(settings, now, tray_size)
        return FilterResult(catalogue(self._db, now), ranking)

    def explain(self, item_id: int) -> Explanation:
        """Why the item has the score that the last `rank` gave it."""
        history = self._learn() if self._loaded is None else self._history
        return self._scorer.explain(item_id) if history.examples or self._on_mail else Explanation()

    def warm_up(self) -> None:
        """Do the slow imports now, so that the next rating need not wait for them."""
        for module in ("newsfilter_app.ranking.scorer", "sklearn.svm", "scipy.cluster"):
            importlib.import_module(module)

    @cached_property
    def _scorer(self) -> "Scorer":
        from newsfilter_app.ranking.scorer import Scorer  # without ratings, SciPy is never loaded

        return Scorer(self._db)

    def _learn(self) -> RatingHistory:
        changes = interests.changes(self._db)
        state = evidence.fingerprint(self._db), changes
        if is_new := state != self._loaded:
            self._history = self._loader.load(evidence.on(self._db, evidence.NEWS), changes)
            self._on_mail = load_mail_examples(evidence.on(self._db, evidence.MAIL), changes)
        if self._history.examples or self._on_mail:
            self._scorer.update(self._history, self._on_mail)
        if is_new:
            self._record_changes(changes)
            self._loaded = state
        return self._history

    def _record_changes(self, stored: list[interests.StoredChange]) -> None:
        noticed = {(c.first_rating, c.last_rating): c for c in stored if not c.requested}
        for span, known in noticed.items():
            if not (known.undone or any(change.overlaps(span) for change in self._history.changes)):
                interests.withdraw(self._db, known.id)
        # A lost interest shows before the new one does, so the words are revised for a while.
        newest = self._history.examples[-_REVISED_FOR:]
        for change in self._history.changes:
            if change.since[-1] in newest:
                self._describe(change, newest[newest.index(change.since[-1]) + 1 :])
            elif newest and not any(map(change.overlaps, noticed)):
                self._describe(change, [])

    def _describe(self, change: Change, later: list[Example]) -> None:
        from newsfilter_app.ranking.tastes import fading_and_rising

        idf, since = self._scorer.model.idf, [*change.since, *later]
        words = fading_and_rising(self._db, idf, change.before, since)
        interests.notice(self._db, change.span, change.since[-1].seconds, *words)
