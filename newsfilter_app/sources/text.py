"""Turns the bytes of a feed, a page or a mail into text."""

import re
from contextlib import suppress

import webencodings

_SINGLE_BYTE = ("windows-", "iso-8859-", "koi8-", "ibm", "macintosh", "x-mac-")
# Mail programs use these labels rightly. Browsers, and so `webencodings`, refuse them.
_MAIL_LABELS = re.compile(
    r"(unicode-1-1-)?utf-7|iso-2022-kr|hz-gb-2312|cp(437|85[02]|9(3[26]|49|50))"
)


def decode(data: bytes, *labels: str) -> str:
    """Read `data` by the first of the charset `labels` that is known, or else as windows-1252.

    There is one repair: valid UTF-8 under a single-byte label is read as UTF-8.

    >>> decode("café".encode(), "latin-1"), decode("café".encode("latin-1"), "latin-1")
    ('café', 'café')
    """
    if labels and _MAIL_LABELS.fullmatch(labels[0].lower()):
        return data.decode(labels[0], "replace")
    encoding = next(filter(None, map(webencodings.lookup, (*labels, "windows-1252"))))
    if encoding.name.startswith(_SINGLE_BYTE):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    return str(webencodings.decode(data, encoding)[0])
