"""Names under which a stranger's attachment can be saved on any system."""

import re
from pathlib import Path

_MAX_NAME_BYTES = 200
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.I)


def safe_name(name: str) -> str:
    """Without folders, a leading dot or dash, or characters that disguise the file's kind."""
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1]))
    name = re.sub(r'[<>:"|?*]', "_", name).lstrip(". -").rstrip(". ") or "attachment"
    if _WINDOWS_DEVICE.match(name):
        name = f"_{name}"
    if len(name.encode()) > _MAX_NAME_BYTES:
        suffix = Path(name).suffix[:10].rstrip(". ")
        start = name.encode()[: _MAX_NAME_BYTES - len(suffix.encode())]
        name = start.decode(errors="ignore").rstrip(". ") + suffix
    return name
