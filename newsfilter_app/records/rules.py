"""The user's own orders to hide or to show."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class RuleTarget(StrEnum):
    WORD = "word"
    SOURCE = "source"
    SENDER = "sender"


@dataclass(frozen=True, slots=True)
class Rule:
    """A mute or an "always show". Both outrank the model."""

    id: int
    mutes: bool
    target: RuleTarget
    value: str  # a word or phrase, a source's id, or a sender's address or name
    label: str  # `value` as the user knows it
    until: datetime | None

    def __str__(self) -> str:
        ending = f" until {self.until.astimezone():%Y-%m-%d}" if self.until else ""
        return f"{'Muted' if self.mutes else 'Always shown'}: {self.target} “{self.label}”{ending}"
