"""Reads the stored ratings, and the user's word on their interests, into the learner's history."""

from collections.abc import Sequence

from newsfilter_app.learn.examples import Example, as_example
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.options import LONGEST_WINDOW
from newsfilter_app.records.ratings import Evidence
from newsfilter_app.store.interests import StoredChange


def load_history(evidence: Sequence[Evidence], changes: Sequence[StoredChange]) -> RatingHistory:
    denied = [(c.first_rating, c.last_rating) for c in changes if c.undone and not c.requested]
    history, examples = RatingHistory(denied=denied), list(map(as_example, evidence))
    for last_forgotten in sorted(c.last_rating for c in changes if c.requested and not c.undone):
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
