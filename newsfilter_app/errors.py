"""Failures that a user can act on, as opposed to bugs."""

import logging
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class NewsfilterError(Exception):
    """An expected failure. Its message is shown as it is, so it names the cause in plain words."""


class SourceError(NewsfilterError):
    """A feed, page or mail account could not be read."""


class LoginRefusedError(SourceError):
    """Trying again will not help, and may get the account locked. The user must be asked."""


class PasswordNeededError(SourceError):
    """The server wants a user name and password, or other ones."""


class NotAFeedError(SourceError):
    pass


class StoreError(NewsfilterError):
    """The profile's store could not be opened, read or written."""


class DamagedStoreError(StoreError):
    def __init__(self, store: object) -> None:
        super().__init__(store)

    def __str__(self) -> str:
        advice = "`newsfilter restore FILE` brings back a backup"
        return f"Cannot use {self.args[0]}: it is damaged. {advice}."


class StoreRepairedError(StoreError):
    """The work that met the damage has failed, but can be done again."""

    def __str__(self) -> str:
        return "An index in the store was damaged, and has been rebuilt. Try again."


def again_if_repaired(work: Callable[[], Result]) -> Result:
    try:
        return work()
    except StoreRepairedError:
        return work()


def describe(error: BaseException) -> str:
    """What to tell the user about any failure. A bug leaves its traceback in the log."""
    if isinstance(error, NewsfilterError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The profile's log has the details."
