"""One thing that the user cares about."""

from dataclasses import dataclass, field

LEVELS = range(-2, 3)  # from much less to much more


@dataclass(frozen=True, slots=True)
class Interest:
    id: int
    name: str
    phrase: str | None  # as it was typed; None if it was learned
    liked: bool  # false for a typed dislike
    level: int
    paused: bool
    active: bool  # false for a learned one that the evidence no longer shows
    removed: bool
    item_ids: tuple[int, ...] = field(compare=False)  # that were liked
    named_from: int = field(compare=False)  # how many likes its name was taken from

    @property
    def typed(self) -> bool:
        return self.phrase is not None

    @property
    def in_words(self) -> str:
        origin = "learned" if not self.typed else "typed" if self.liked else "typed dislike"
        level = ("much less", "less", "", "more", "much more")[LEVELS.index(self.level)]
        return ", ".join(filter(None, (origin, level, "paused" * self.paused)))
