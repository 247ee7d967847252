"""What the filter may hide and file. A wrong "no" costs far more than a wrong "yes".

The user's rules come first. Then comes what protects an item, and last what the models are sure
of. docs/filtering.md gives the same as a table.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.learn.order import Band, staleness
from newsfilter_app.ranking.results import Ranking
from newsfilter_app.records.items import Authentication, Form
from newsfilter_app.store.columns import Ids, Mask, are_among, rows_among
from newsfilter_app.store.listing import Catalogue

EXPLORING = "Something new: you have not seen this subject yet"

_MATCH_STEPS_IN_DEVIATIONS = (-1.0, 0.0, 0.4, 1.0)
_REASONS = {
    Band.PEOPLE: "From someone you have written to",
    Band.LETTERS: "A letter to you, which your taste in news does not judge",
    Band.HIDDEN: "Like several items that you rated down",
}


class FilterResult:
    """The verdict on each item of a catalogue. An item neither wanted nor hidden is a "maybe"."""

    def __init__(self, catalogue: Catalogue, ranking: Ranking) -> None:
        self.catalogue = items = catalogue
        self.ranking = ranking
        self._is_stored = are_among(ranking.item_ids, items.ids)  # some may have been deleted since
        self._ranked_rows = items.ids.searchsorted(ranking.item_ids[self._is_stored])
        self.scores: NDArray[np.float32] = self._for_every_item(ranking.scores, np.nan)
        # Thumbs down counts as dealt with, too. A digest's stories wait in its place.
        self.pending: Mask = ~items.read & ~items.disliked & ~items.digests.is_split
        self.person = items.personal & ~items.muted
        self._is_junk = self._for_every_item(ranking.surely_junk, False)

        is_letter, is_forged = (
            items.form == Form.LETTER,
            items.authentication == Authentication.FAILED,
        )
        is_disliked_news = self._for_every_item(ranking.surely_disliked, False)
        is_disliked_news = is_disliked_news & _is_judged_by_taste(items)
        unwanted = _unwanted_mail(items, self._is_junk)
        pinned = items.always_shown | self.person
        self._in_unwanted_digest = items.digests.stories_of(
            (unwanted & ~pinned & ~items.liked | items.disliked) & ~items.starred
        )
        rejected = (is_disliked_news | unwanted | self._in_unwanted_digest) & ~_cherished(items)
        self.hidden: Mask = items.muted | ~pinned & (rejected | items.disliked & ~items.starred)

        # An item that has no score yet gets the benefit of the doubt. A very old one is a maybe.
        self.is_too_old = items.ids < ranking.item_ids.max(initial=0)
        self.is_too_old[self._ranked_rows] = False
        is_poor = (self.scores <= 0) | self.is_too_old
        self._unconfirmed = _unconfirmed(items)
        is_poor &= ~is_letter | ranking.knows_junk & self._unconfirmed
        self.wanted = pinned | ~(items.muted | rejected | is_poor | is_forged)
        self.bands = np.select(
            [self.hidden, self.person, ~self.wanted, is_letter, items.always_shown],
            [Band.HIDDEN, Band.PEOPLE, Band.MAYBE, Band.LETTERS, Band.ALWAYS_SHOWN],
            Band.WANTED,
        ).astype(np.int8)

    @cached_property
    def subjects(self) -> NDArray[np.int16]:
        return self._for_every_item(self.ranking.subjects, -1)

    @cached_property
    def interest_ids(self) -> Ids:
        """0 for an item that belongs to no interest."""
        return self._for_every_item(self.ranking.interest_ids[self.ranking.subjects], 0)

    @cached_property
    def merits(self) -> NDArray[np.float32]:
        """The scores in standard deviations, less what age takes from them."""
        stale = staleness(self.catalogue.published, self.catalogue.source_ids)
        return self.scores / np.float32(self.ranking.spread or 1) - stale

    @cached_property
    def explorations(self) -> NDArray[np.intp]:
        """The positions of the maybes that are shown to find new interests, best first."""
        rows = rows_among(self.catalogue.ids, self.ranking.exploring)
        is_forged = self.catalogue.authentication[rows] == Authentication.FAILED
        return np.asarray(rows[(self.bands[rows] == Band.MAYBE) & ~is_forged])

    @cached_property
    def fileable(self) -> Mask:
        return may_be_filed(self.catalogue, self._is_junk)

    def best_first(self, chosen: Mask, among: Sequence[int]) -> list[int]:
        """The ids of the chosen items that are among those, the nearest to wanted first."""
        ids = self.catalogue.ids
        rows = np.flatnonzero(chosen & np.isin(ids, among))
        return list(map(int, ids[rows[np.argsort(-self.scores[rows], kind="stable")]]))

    def reason(self, item_id: int) -> str:
        """Why the item is in its band, or "" if its score says it all."""
        row = int(np.searchsorted(self.catalogue.ids, item_id))
        if row == len(self.bands) or self.catalogue.disliked[row]:
            return ""
        items, band = self.catalogue, Band(self.bands[row])
        if band is Band.HIDDEN and items.senders.turned_down[row]:
            return "You gave three thumbs down to this sender or list, and none up"
        if band is Band.HIDDEN and self._is_junk[row] and self._unconfirmed[row]:
            return "Its sender is not confirmed, and it is like your junk mail"
        if band is Band.HIDDEN and self._in_unwanted_digest[row]:
            return "The digest that it came in is filtered out"
        if band is Band.MAYBE and items.authentication[row] == Authentication.FAILED:
            return "It may be forged"
        if self.is_too_old[row]:
            return "Too old to be ranked"
        if row in self.explorations:
            return EXPLORING
        return _REASONS.get(band, "")

    def match(self, item_id: int) -> int:
        """How well an item matches, from 1 to 5, where 3 and up is wanted. 0 if it has no score."""
        [score] = self.ranking.scores_of([item_id])
        steps = np.multiply(_MATCH_STEPS_IN_DEVIATIONS, self.ranking.spread)
        return 0 if np.isnan(score) else 1 + int(np.searchsorted(steps, score))

    def _for_every_item(self, values: NDArray[Any], missing: float) -> NDArray[Any]:
        """One of the ranking's arrays, in step with the catalogue."""
        spread = np.full(len(self.catalogue.ids), missing, values.dtype)
        if len(values):
            spread[self._ranked_rows] = values[self._is_stored]
        return spread


def may_be_filed(items: Catalogue, is_junk: Mask) -> Mask:
    """Taste in news never moves a mail, and nor does a muted word."""
    by_filter = _unwanted_mail(items, is_junk) & ~items.personal
    return (by_filter | items.from_muted_sender) & ~_cherished(items) & ~items.under_a_show_rule


def _is_judged_by_taste(items: Catalogue) -> Mask:
    """Not a digest, whose stories are judged one by one, unless that is a letter or a friend's."""
    is_letter = items.form == Form.LETTER
    in_letter = items.digests.stories_of(is_letter | items.personal)
    return np.asarray(~(is_letter | in_letter | items.digests.is_split | items.senders.first_mail))


def _unwanted_mail(items: Catalogue, is_junk: Mask) -> Mask:
    return items.senders.turned_down | is_junk & _unconfirmed(items) & ~items.senders.spared


def _unconfirmed(items: Catalogue) -> Mask:
    """Mail whose sender the user's server did not vouch for."""
    is_mail = items.form != Form.POST
    unvouched = (Authentication.NONE, Authentication.FAILED)
    is_mail[is_mail] = np.isin(items.authentication[is_mail], unvouched)
    return np.asarray(is_mail)


def _cherished(items: Catalogue) -> Mask:
    """A star or a thumb up protects the whole story or thread, and the digest that it is from."""
    cherished = items.with_their_groups(items.starred | items.liked)
    return cherished | items.digests.mails_of(cherished)
