"""The log: small, rotating, and free of secrets and of what the user reads."""

import logging
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

_MAX_BYTES = 500_000
_OLDER_FILES = 2


class _PrivateFormatter(logging.Formatter):
    def formatException(self, exc_info: Any) -> str:
        """The exception's own message is left out: it may quote a mail or a password."""
        kind, _, frames = exc_info
        return "".join([*traceback.format_tb(frames), kind.__name__])


class _LogFile(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full or read-only disk is reported by the store, in better words."""


def log_to_file(path: Path) -> None:
    log_through(
        _LogFile(path, maxBytes=_MAX_BYTES, backupCount=_OLDER_FILES, encoding="utf-8", delay=True),
        "%(asctime)s %(levelname)s %(name)s: %(message)s",
    )


def log_through(handler: logging.Handler, layout: str = "%(message)s") -> None:
    """Send our own records to `handler`. Libraries log addresses and text, so theirs go nowhere."""
    handler.setFormatter(_PrivateFormatter(layout))
    ours = logging.getLogger("newsfilter_app")
    for earlier in ours.handlers:
        earlier.close()
    ours.handlers = [handler]
    ours.setLevel(logging.INFO)
    if not logging.root.handlers:
        logging.root.addHandler(logging.NullHandler())
