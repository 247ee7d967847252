"""Reads the stored ratings, and the user's word on their interests, into the learner's history."""

import math
from collections.abc import Container, Sequence

from newsfilter_app.learn.examples import Example, as_example
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.options import DEFAULT, LONGEST_WINDOW, LearnerOptions
from newsfilter_app.records.ratings import Evidence
from newsfilter_app.store.interest_changes import StoredChange


class HistoryLoader:
    """Goes through all the ratings again only if something other than new ones has changed."""

    def __init__(self, options: LearnerOptions = DEFAULT) -> None:
        self.history = RatingHistory(options)
        self._evidence: list[Evidence] = []
        self._decisions: object = None

    def load(self, evidence: list[Evidence], changes: Sequence[StoredChange]) -> RatingHistory:
        denied = [c.span for c in changes if c.undone and not c.requested]
        forgotten = sorted(c.last_rating for c in changes if c.requested and not c.undone)
        if (denied, forgotten) == self._decisions and self._is_continued_by(evidence):
            self.history.add(map(as_example, evidence[len(self._evidence) :]))
        else:
            self.history = _replayed(
                evidence, RatingHistory(self.history.options, denied), forgotten
            )
        self._evidence, self._decisions = evidence, (denied, forgotten)
        return self.history

    def _is_continued_by(self, evidence: list[Evidence]) -> bool:
        """Ratings of one moment are shuffled together, so the new ones must have another."""
        known = self._evidence
        at_the_join = [event.seconds for event in evidence[len(known) - 1 : len(known) + 1]]
        return evidence[: len(known)] == known and len(set(at_the_join)) == len(at_the_join)


def _replayed(
    evidence: Sequence[Evidence], history: RatingHistory, forgotten: list[int]
) -> RatingHistory:
    examples = list(map(as_example, evidence))
    for last_forgotten in forgotten:
        history.add(example for example in examples if example.id <= last_forgotten)
        history.forget()
        examples = [example for example in examples if example.id > last_forgotten]
    history.add(examples)
    return history


def is_withdrawn(change: StoredChange, history: RatingHistory, standing: Container[int]) -> bool:
    """Whether a noticed change no longer shows, because its last rating was taken back."""
    if change.requested or change.undone or change.last_rating in standing:
        return False
    return not any(each.overlaps(change.span) for each in history.changes)


def load_mail_examples(
    evidence: Sequence[Evidence], changes: Sequence[StoredChange]
) -> list[Example]:
    """A change of taste sets none of them aside. Only the user's request to start afresh does."""
    forgotten = max((c.last_rating for c in changes if c.requested and not c.undone), default=0)
    return [as_example(event) for event in evidence if event.id > forgotten][-LONGEST_WINDOW:]


def load_weak_examples(
    evidence: Sequence[Evidence], changes: Sequence[StoredChange]
) -> list[Example]:
    asked = (c.at.timestamp() + 1 for c in changes if c.requested and not c.undone)
    forgotten = max(asked, default=-math.inf)
    return [as_example(event) for event in evidence if event.seconds >= forgotten]
