"""Writes files whole or not at all, and for their owner's eyes only."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from newsfilter_app.errors import NewsfilterError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives an empty draft to fill. It takes the place of `target` if the block succeeds."""
    real = target.resolve()  # a link keeps pointing at it
    if real.is_dir():
        raise NewsfilterError(f"Cannot write {target}: it is a folder.")
    try:
        with TemporaryDirectory(prefix=".newsfilter-", dir=real.parent) as scratch:
            (draft := Path(scratch, "draft")).touch(mode=0o600)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(real)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from error


def write_whole(target: Path, content: bytes) -> None:
    if target.is_char_device() or target.is_fifo():  # such as /dev/stdout
        target.write_bytes(content)
    else:
        with replacing(target) as draft:
            draft.write_bytes(content)
