"""Telling the filter of one's interests, and that they have changed or have not."""

from datetime import UTC, datetime

from newsfilter_app.actions.step import Step
from newsfilter_app.errors import NewsfilterError
from newsfilter_app.learn.words import stem, words_of
from newsfilter_app.records.interests import LEVELS, Interest
from newsfilter_app.store import interest_changes, interests
from newsfilter_app.store.database import Database

_LONGEST_PHRASE, _MOST_PHRASES = 200, 200


def forget(db: Database) -> Step:
    change_id = interest_changes.forget(db, datetime.now(UTC))
    return Step(
        "The filter starts afresh",
        lambda db: interest_changes.set_undone(db, change_id, True),
        result=change_id,
    )


def set_undone(db: Database, change_id: int, undone: bool) -> Step:
    """Bring back the ratings that a change set aside, or set them aside again."""
    interest_changes.set_undone(db, change_id, undone)
    summary = "Your earlier ratings count again" if undone else "Your earlier ratings are set aside"
    return Step(summary, lambda db: interest_changes.set_undone(db, change_id, not undone))


def add(db: Database, text: str, liked: bool = True) -> Step:
    """Typing a phrase again changes nothing, unless it now has the other sign."""
    phrase = " ".join(text.split())
    if not any(map(stem, words_of(phrase))) or len(phrase) > _LONGEST_PHRASE:
        raise NewsfilterError(
            f"Describe an interest in a few words, and {_LONGEST_PHRASE} characters at most."
        )
    typed = [each for each in interests.listed(db) if each.phrase]
    summary = f"{'More' if liked else 'Less'} about “{phrase}”"
    for known in typed:
        if str(known.phrase).casefold() == phrase.casefold():
            return _changed(db, known.id, summary, liked=liked)
    if len(typed) >= _MOST_PHRASES:
        raise NewsfilterError(f"There is room for {_MOST_PHRASES} typed interests. Remove one.")
    id_ = interests.add(db, phrase, phrase, liked)
    return Step(summary, lambda db: interests.update(db, id_, removed=True), result=id_)


def rename(db: Database, interest_id: int, name: str) -> Step:
    """An empty name brings back its own."""
    name = " ".join(name.split())[:_LONGEST_PHRASE]
    return _changed(db, interest_id, "Renamed the interest", custom_name=name or None)


def pause(db: Database, interest_id: int, paused: bool = True) -> Step:
    return _changed(
        db, interest_id, f"{'Paused' if paused else 'Resumed'} the interest", paused=paused
    )


def ask_for(db: Database, interest_id: int, steps: int) -> Step:
    """More of it or, with negative `steps`, less."""
    level = min(max(_get(db, interest_id).level + steps, LEVELS[0]), LEVELS[-1])
    return _changed(
        db, interest_id, f"{'More' if steps > 0 else 'Less'} of the interest", level=level
    )


def remove(db: Database, interest_id: int) -> Step:
    """A learned one's likes stay stored, but are no longer learned from."""
    return _changed(db, interest_id, "Removed the interest", removed=True)


def _changed(db: Database, interest_id: int, summary: str, **values: object) -> Step:
    before = interests.update(db, _get(db, interest_id).id, **values)
    return Step(summary, lambda db: interests.update(db, interest_id, **before), result=interest_id)


def _get(db: Database, interest_id: int) -> Interest:
    for interest in interests.listed(db):
        if interest.id == interest_id:
            return interest
    raise NewsfilterError(f"There is no interest {interest_id}.")
