"""Reads the stored ratings, and the user's word on their interests, into the learner's history."""

from collections.abc import Sequence

from newsfilter_app.learn.examples import Example, as_example
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.options import LONGEST_WINDOW
from newsfilter_app.records.ratings import Evidence
from newsfilter_app.store.interests import StoredChange


class HistoryLoader:
    """Goes through all the ratings again only if something other than new ones has changed."""

    def __init__(self) -> None:
        self.history = RatingHistory()
        self._evidence: list[Evidence] = []
        self._decisions: object = None

    def load(self, evidence: list[Evidence], changes: Sequence[StoredChange]) -> RatingHistory:
        denied = [(c.first_rating, c.last_rating) for c in changes if c.undone and not c.requested]
        forgotten = sorted(c.last_rating for c in changes if c.requested and not c.undone)
        if (denied, forgotten) == self._decisions and self._is_continued_by(evidence):
            self.history.add(map(as_example, evidence[len(self._evidence) :]))
        else:
            self.history = _replayed(evidence, denied, forgotten)
        self._evidence, self._decisions = evidence, (denied, forgotten)
        return self.history

    def _is_continued_by(self, evidence: list[Evidence]) -> bool:
        """Ratings of one moment are shuffled together, so the new ones must have another."""
        known = self._evidence
        at_the_join = [event.seconds for event in evidence[len(known) - 1 : len(known) + 1]]
        return evidence[: len(known)] == known and len(set(at_the_join)) == len(at_the_join)


def _replayed(
    evidence: Sequence[Evidence], denied: list[tuple[int, int]], forgotten: list[int]
) -> RatingHistory:
    history, examples = RatingHistory(denied=denied), list(map(as_example, evidence))
    for last_forgotten in forgotten:
        history.add(example for example in examples if example.id <= last_forgotten)
        history.forget()
        examples = [example for example in examples if example.id > last_forgotten]
    history.add(examples)
    return history


def load_mail_examples(
    evidence: Sequence[Evidence], changes: Sequence[StoredChange]
) -> list[Example]:
    """A change of taste sets none of them aside. Only the user's request to start afresh does."""
    forgotten = max((c.last_rating for c in changes if c.requested and not c.undone), default=0)
    return [as_example(event) for event in evidence if event.id > forgotten][-LONGEST_WINDOW:]
