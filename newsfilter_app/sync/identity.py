"""Decides which posts of a fetch are already stored.

No one part of a post can be trusted: guids go missing, repeat and change, links carry tokens,
dates move, and titles and texts are edited. So posts are paired off with known ones, one to one,
by a list of rules that runs from the surest to the boldest. What is left over is new.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

from newsfilter_app.records.feeds import Fingerprint
from newsfilter_app.store.posts import KnownPost

Pairs: TypeAlias = dict[Fingerprint, KnownPost]
# Whether the words of a fetched post read as a revision of a known one's.
Revises: TypeAlias = Callable[[Fingerprint, KnownPost], bool]


GUID, LINK, PAGE, TITLE, TEXT, DATE, WHOLE = (
    "guid",
    "link",
    "page",
    "title",
    "text",
    "date",
    "whole",
)
Parts: TypeAlias = tuple[str, ...]  # fields of a `Fingerprint`


@dataclass(frozen=True)
class _Rule:
    """A fetched post is a known one if they agree on all the parts named here."""

    unique: Parts  # no other post may have these, and the first must be present
    also: Parts = ()  # a part that both lack agrees
    reaches_back: bool = False  # to posts that had left the feed


# Posts that agree on one of these are the same, even if several do.
_TWINS = ((GUID, LINK, TITLE, TEXT, DATE), (GUID, LINK, TITLE, TEXT), (LINK, TITLE, TEXT, DATE))

_RULES = (
    # Dated anew; and with a new guid; and with no link.
    _Rule(unique=(LINK, TITLE, TEXT), also=(GUID,), reaches_back=True),
    _Rule(unique=(LINK, TITLE, TEXT)),
    _Rule(unique=(WHOLE,)),
    # Edited under its guid.
    _Rule(unique=(GUID,), also=(LINK, TITLE), reaches_back=True),
    _Rule(unique=(GUID,), also=(LINK, DATE), reaches_back=True),
    _Rule(unique=(GUID,), also=(TITLE, DATE), reaches_back=True),
    _Rule(unique=(GUID,), also=(TITLE, TEXT), reaches_back=True),
    # Edited under its link; and with a new guid.
    _Rule(unique=(LINK,), also=(GUID, DATE), reaches_back=True),
    _Rule(unique=(LINK,), also=(TITLE, DATE), reaches_back=True),
    # Edited, in a feed whose posts share a guid or a link.
    _Rule(unique=(GUID, LINK), also=(DATE,)),
    _Rule(unique=(GUID, TITLE), also=(DATE,)),
    _Rule(unique=(TEXT,), also=(GUID, LINK)),
    _Rule(unique=(TEXT,), also=(LINK, DATE)),
    _Rule(unique=(DATE,), also=(GUID, LINK, TEXT)),
    # With a token in the link or the guid, or moved to another site.
    _Rule(unique=(TEXT, TITLE), also=(PAGE,)),
    _Rule(unique=(DATE, TITLE, TEXT), reaches_back=True),
    _Rule(unique=(TEXT, TITLE), also=(DATE,)),
    _Rule(unique=(TEXT,), also=(PAGE, DATE)),
    _Rule(unique=(TITLE,), also=(PAGE, DATE, GUID)),
    _Rule(unique=(TITLE,), also=(PAGE, DATE, TEXT)),
)


def distinct(fetched: Iterable[Fingerprint]) -> list[Fingerprint]:
    """The posts in their order, less any that the feed lists a second time."""
    first: dict[tuple[int, ...], Fingerprint] = {}
    for post in fetched:
        first.setdefault((post.guid or post.date, post.link, post.title, post.text), post)
    return list(first.values())


def recognise(
    fetched: Sequence[Fingerprint], known: Sequence[KnownPost], revises: Revises
) -> Pairs:
    """Pair each fetched post that is not new with the known post that it is."""
    matcher = _Matcher(fetched, known)
    for parts in _TWINS:
        matcher.pair_twins(parts)
    if len(matcher.pairs) not in (len(fetched), len(known)):
        guids_wander = matcher.guids_wander()
        for rule in _RULES:
            if not (guids_wander and GUID in rule.unique):
                matcher.apply(rule)
        _pair_rewritten(matcher, revises)
    return matcher.pairs


def _pair_rewritten(matcher: "_Matcher", revises: Revises) -> None:
    """Posts with little more in common than a guid or a link: edits, or its use for a new post.

    The feed's other posts show which parts it keeps steady. Failing that, the words decide.
    """
    keeps_guids, keeps_links = matcher.is_kept(GUID), matcher.is_kept(LINK)
    steady = tuple(filter(matcher.is_steady, (GUID, LINK, PAGE, DATE)))

    matcher.apply(_Rule(unique=(TEXT, TITLE), also=steady, reaches_back=True))
    if keeps_guids:
        for part in (LINK, TITLE, TEXT, DATE):
            matcher.apply(_Rule(unique=(part,), also=(GUID,)))
    matcher.apply(_Rule(unique=(GUID,), reaches_back=True), only_if=revises)
    matcher.apply(
        _Rule(unique=(LINK,), also=(GUID, TITLE)), only_if=None if keeps_links else revises
    )
    matcher.apply(_Rule(unique=(LINK,), also=(GUID,), reaches_back=True), only_if=revises)
    if keeps_links:
        matcher.apply(_Rule(unique=(LINK,), also=(DATE,) if keeps_guids else ()), only_if=revises)
    matcher.apply(_Rule(unique=(TEXT,), also=steady))
    matcher.apply(_Rule(unique=(TITLE,), also=steady), only_if=revises)


class _Matcher:
    """The pairs found so far, and the ways to find more among the posts that are left."""

    def __init__(self, fetched: Sequence[Fingerprint], known: Sequence[KnownPost]) -> None:
        self.pairs: Pairs = {}
        self._fetched, self._known = fetched, known
        self._listed = [post for post in known if post.listed]

    def pair_twins(self, parts: Parts) -> None:
        """Twins cannot be told apart, so it does not matter which goes with which."""
        key, waiting = attrgetter(*parts), defaultdict(list)
        for post in sorted(self._unpaired(self._known), key=lambda post: (post.listed, post.id)):
            if DATE in parts or post.fingerprint.guid:
                waiting[key(post.fingerprint)].append(post)
        for new in self._fetched:
            if new not in self.pairs and (twins := waiting.get(key(new))):
                self.pairs[new] = twins.pop()

    def apply(self, rule: _Rule, only_if: Revises | None = None) -> None:
        known = self._known if rule.reaches_back else self._listed
        agreement, unique = attrgetter(*rule.unique, *rule.also), attrgetter(*rule.unique)
        waiting = {agreement(post.fingerprint): post for post in self._unpaired(known)}
        agreeing = [
            new for new in self._fetched if agreement(new) in waiting and new not in self.pairs
        ]
        if not agreeing:
            return
        in_fetch = Counter(map(unique, self._fetched))
        in_store = Counter(unique(post.fingerprint) for post in known)
        for new in agreeing:
            old, is_unique = (
                waiting[agreement(new)],
                in_fetch[unique(new)] == in_store[unique(new)] == 1,
            )
            if (
                is_unique
                and getattr(new, rule.unique[0])
                and (only_if is None or only_if(new, old))
            ):
                self.pairs[new] = old

    def guids_wander(self) -> bool:
        """Whether a post has taken another's guid, as when guids number the places in the feed."""
        guids = {post.fingerprint.guid for post in self._listed} - {0}
        return any(new != old and new in guids for new, old in self._new_and_old(GUID))

    def is_steady(self, part: str) -> bool:
        """Whether at least half of the posts recognised so far have the same as before."""
        return 2 * sum(new == old for new, old in self._new_and_old(part)) >= len(self.pairs)

    def is_kept(self, part: str) -> bool:
        """Whether all of them have the same as before, and each has its own."""
        kept = {new for new, old in self._new_and_old(part) if new == old != 0}
        return 0 < len(kept) == len(self.pairs)

    def _new_and_old(self, part: str) -> Iterator[tuple[int, int]]:
        return (
            (getattr(new, part), getattr(old.fingerprint, part)) for new, old in self.pairs.items()
        )

    def _unpaired(self, known: Sequence[KnownPost]) -> list[KnownPost]:
        taken = {post.id for post in self.pairs.values()}
        return [post for post in known if post.id not in taken]
