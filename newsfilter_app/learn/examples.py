"""Turns evidence into the weighted examples that the learner sees."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from zlib import crc32

from newsfilter_app.records.ratings import Evidence, EvidenceKind

# Three SVMs vote: on the last few ratings, on the adaptive window, and on all since a change.
SHORT, ADAPTIVE, LONG = VOTERS = range(3)
SCORE = len(VOTERS)  # in a row of votes, the score that they made comes last
ROUND = 15  # ratings
CLEAR = 0.25  # a vote this far from the hyperplane is no toss-up

_WEIGHTS = {
    EvidenceKind.THUMB: 1.0,
    EvidenceKind.MOVE: 1.0,
    EvidenceKind.STAR: 0.7,
    EvidenceKind.OPEN: 0.4,
    EvidenceKind.PASS: 0.1,
}


@dataclass(frozen=True, slots=True)
class Example:
    """`votes` are from before the rating was given, and empty if there was no model."""

    id: int
    item_id: int
    liked: bool
    seconds: float
    votes: tuple[float, ...] = ()
    weight: float = 1.0
    newest_item: int = 0  # that had arrived by then

    @property
    def was_judged(self) -> bool:
        return len(self.votes) > SCORE

    @property
    def was_a_surprise(self) -> bool:
        """Whether it went against a clear vote of the SVM with the longest memory."""
        return self.was_judged and self.votes[LONG] * (-1 if self.liked else 1) > CLEAR


def as_example(evidence: Evidence) -> Example:
    """Only a thumb keeps its votes, so only thumbs can show a change of interest."""
    votes = evidence.votes if evidence.kind is EvidenceKind.THUMB else ()
    id_, item_id, kind, liked, seconds, _, newest_item = evidence
    return Example(id_, item_id, liked, seconds, votes, _WEIGHTS[kind], newest_item)


def with_bulk_shuffled(examples: Iterable[Example]) -> Iterator[Example]:
    """Many ratings at once have no order. Sorted by feed or verdict, they would look like drift."""
    for _, group in groupby(examples, key=lambda example: example.seconds):
        bulk = list(group)
        if len(bulk) > ROUND:
            bulk.sort(key=lambda example: crc32(b"%d" % example.item_id))
        yield from bulk
