"""What a long-lived process does once its work has paused."""

import ctypes
import sys

IDLE_AFTER_SECONDS = 2


def give_memory_back() -> None:
    """glibc keeps the space of freed arrays, tens of megabytes after a ranking, unless asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
