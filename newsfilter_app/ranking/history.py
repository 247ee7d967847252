"""Reads the stored ratings, and the user's word on their interests, into the learner's history."""

from collections.abc import Sequence

from newsfilter_app.learn.examples import Example
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.store.interests import Evidence, StoredChange


def load_history(evidence: Sequence[Evidence], changes: Sequence[StoredChange]) -> RatingHistory:
    denied = [(c.first_rating, c.last_rating) for c in changes if c.undone and not c.requested]
    history, examples = RatingHistory(denied=denied), list(map(as_example, evidence))
    for last_forgotten in sorted(c.last_rating for c in changes if c.requested and not c.undone):
        history.add(example for example in examples if example.id <= last_forgotten)
        history.forget()
        examples = [example for example in examples if example.id > last_forgotten]
    history.add(examples)
    return history


def as_example(rating: Evidence) -> Example:
    return Example(rating.rating_id, rating.item_id, rating.liked, rating.seconds, rating.votes)
