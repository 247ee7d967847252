"""How markup is kept in the store. Part of the store's format."""

import json
import zlib
from collections.abc import Sequence

from newsfilter_app.errors import DamagedStoreError
from newsfilter_app.records.items import Markup


def pack(markup: Sequence[Markup]) -> bytes:
    return zlib.compress(json.dumps(markup, ensure_ascii=False).encode())


def unpack(packed: bytes) -> tuple[Markup, ...]:
    try:
        return tuple(Markup(*piece) for piece in json.loads(zlib.decompress(packed)))
    except zlib.error as error:
        raise DamagedStoreError("the store") from error


def pack_html(html: str) -> bytes:
    """For the migration that moved each item's HTML into its first version."""
    return pack([Markup(html)] if html else [])
