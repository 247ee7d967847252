"""Saving a mail's attachments."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from newsfilter_app.profile.files import write_whole
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.mail import Attachment
from newsfilter_app.sources.mail.files import safe_name
from newsfilter_app.sync.accounts.imap.attachments import attachment_data


def save_as(profile: Profile, item_id: int, attachment: Attachment, path: Path) -> None:
    profile.refuse_inside(path)
    write_whole(path, attachment_data(profile, item_id, attachment))


def save_in(
    profile: Profile, attached: Iterable[tuple[int, Attachment]], folder: Path
) -> list[Path]:
    """Each is given with its item's id."""
    return [
        save_beside_others(folder, attachment.name, attachment_data(profile, item_id, attachment))
        for item_id, attachment in attached
    ]


def save_beside_others(folder: Path, name: str, data: bytes) -> Path:
    """Never replaces a file: a name that is taken gets a number."""
    first = folder / safe_name(name)
    folder.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        path = first if number == 1 else first.with_stem(f"{first.stem} ({number})")
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    try:
        write_whole(path, data)
    except BaseException:
        path.unlink()
        raise
    return path
