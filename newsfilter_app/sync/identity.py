"""Decides which posts of a fetch are already stored.

No one part of a post can be trusted: guids go missing, repeat and change, links carry tokens,
dates move, and titles and texts are edited. So posts are paired off with known ones, one to one,
by a list of rules that runs from the surest to the boldest. What is left over is new.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import TypeAlias

from newsfilter_app.records.feeds import Fingerprint
from newsfilter_app.store.posts import KnownPost

Pairs: TypeAlias = dict[Fingerprint, KnownPost]
# Whether the words of a fetched post read as a revision of a known one's.
Revises: TypeAlias = Callable[[Fingerprint, KnownPost], bool]


@dataclass(frozen=True)
class _Rule:
    """Posts are the same if no other has their `unique` parts, and they agree on `also`."""

    unique: str  # the first of these must be present
    also: str = ""  # a part that both lack agrees
    reaches_back: bool = False  # to posts that had left the feed


_RULES = (
    _Rule("link title text", "guid", reaches_back=True),  # dated anew
    _Rule("link title text"),  # and with a new guid
    _Rule("whole"),  # and with no link
    # Edited.
    *(
        _Rule("guid", parts, reaches_back=True)
        for parts in ("link title", "link date", "title date", "title text")
    ),
    _Rule("link", "guid date", reaches_back=True),
    _Rule("link", "title date", reaches_back=True),  # and with a new guid
    # Edited, in a feed whose posts share a guid or a link.
    *(_Rule(f"guid {part}", "date") for part in ("link", "title")),
    _Rule("text", "guid link"),
    _Rule("text", "link date"),
    _Rule("date", "guid link text"),
    # With a token in the link or the guid, or moved to another site.
    _Rule("text title", "page"),
    _Rule("date title text", reaches_back=True),
    _Rule("text title", "date"),
    _Rule("text", "page date"),
    _Rule("title", "page date guid"),
    _Rule("title", "page date text"),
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
    pairs: Pairs = {}
    listed = [post for post in known if post.listed]
    # Twins cannot be told apart, so here it does not matter which goes with which.
    for parts in ("guid link title text date", "guid link title text", "link title text date"):
        _pair_twins(pairs, fetched, known, parts)
    if len(pairs) in (len(fetched), len(known)):
        return pairs
    guids_wander = _guids_wander(pairs, listed)
    for rule in _RULES:
        if not (guids_wander and "guid" in rule.unique):
            pairs.update(_matches(pairs, fetched, known if rule.reaches_back else listed, rule))
    _pair_rewritten(pairs, fetched, known, revises)
    return pairs


def _pair_twins(
    pairs: Pairs, fetched: Sequence[Fingerprint], known: Sequence[KnownPost], parts: str
) -> None:
    key, taken = _getter(parts), {post.id for post in pairs.values()}
    free = defaultdict(list)
    for post in sorted(known, key=lambda post: (post.listed, post.id)):
        if post.id not in taken and ("date" in parts or post.fingerprint.guid):
            free[key(post.fingerprint)].append(post)
    for candidate in fetched:
        if candidate not in pairs and (twins := free.get(key(candidate))):
            pairs[candidate] = twins.pop()


def _pair_rewritten(
    pairs: Pairs, fetched: Sequence[Fingerprint], known: Sequence[KnownPost], revises: Revises
) -> None:
    """Posts with little more in common than a guid or a link: edits, or its use for a new post.

    The feed's other posts show which parts it keeps steady. Failing that, the words decide.
    """
    listed = [post for post in known if post.listed]
    keeps_guids, keeps_links = _keeps(pairs, "guid"), _keeps(pairs, "link")
    steady = " ".join(part for part in ("guid", "link", "page", "date") if _is_steady(pairs, part))

    def pair(rule: _Rule, *, vouched: bool = False) -> None:
        for new, old in _matches(pairs, fetched, known if rule.reaches_back else listed, rule):
            if vouched or revises(new, old):
                pairs[new] = old

    pair(_Rule("text title", steady, reaches_back=True), vouched=True)
    if keeps_guids:
        for part in ("link", "title", "text", "date"):
            pair(_Rule(part, "guid"), vouched=True)
    pair(_Rule("guid", reaches_back=True))
    pair(_Rule("link", "guid title"), vouched=keeps_links)
    pair(_Rule("link", "guid", reaches_back=True))
    if keeps_links:
        pair(_Rule("link", "date" if keeps_guids else ""))
    pair(_Rule("text", steady), vouched=True)
    pair(_Rule("title", steady))


def _guids_wander(pairs: Pairs, listed: Sequence[KnownPost]) -> bool:
    """Whether a post has taken another's guid, as when guids number the places in the feed."""
    guids = {post.fingerprint.guid for post in listed} - {0}
    return any(new.guid != old.fingerprint.guid and new.guid in guids for new, old in pairs.items())


def _is_steady(pairs: Pairs, part: str) -> bool:
    key = _getter(part)
    return 2 * sum(key(new) == key(old.fingerprint) for new, old in pairs.items()) >= len(pairs)


def _keeps(pairs: Pairs, part: str) -> bool:
    """Whether the posts recognised so far each have their own, and the same as before."""
    key = _getter(part)
    kept = {key(new) for new, old in pairs.items() if key(new) == key(old.fingerprint) != 0}
    return 0 < len(kept) == len(pairs)


def _matches(
    pairs: Pairs, fetched: Sequence[Fingerprint], known: Sequence[KnownPost], rule: _Rule
) -> Iterator[tuple[Fingerprint, KnownPost]]:
    """The posts, not yet paired, that the rule puts together."""
    key, required = _getter(rule.unique), _getter(rule.unique.split()[0])
    agreement, taken = _getter(f"{rule.unique} {rule.also}"), {post.id for post in pairs.values()}
    free = {agreement(post.fingerprint): post for post in known if post.id not in taken}
    agreeing = [new for new in fetched if agreement(new) in free and new not in pairs]
    if not agreeing:
        return
    in_fetch = Counter(map(key, fetched))
    in_store = Counter(key(post.fingerprint) for post in known)
    for new in agreeing:
        if required(new) and in_fetch[key(new)] == 1 == in_store[key(new)]:
            yield new, free[agreement(new)]


@cache
def _getter(parts: str) -> Callable[[Fingerprint], object]:
    return attrgetter(*parts.split())
