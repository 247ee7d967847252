"""What an action returns, so that it can be undone."""

from collections.abc import Callable
from dataclasses import dataclass

from newsfilter_app.store.database import Database


@dataclass(frozen=True)
class Step:
    summary: str  # in words, for the status bar
    take_back: Callable[[Database], object]
    item_id: int | None = None  # where the cursor returns to
    result: int = 0  # how many items it changed, or the id of what it added
