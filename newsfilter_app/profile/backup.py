"""A profile in one file: a zip of its store and its settings. Secrets stay in the keyring."""

import shutil
import zlib
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.locks import one_mail_sync_at_a_time, one_sync_at_a_time, only_window
from newsfilter_app.profile.settings import load_settings, parse_settings
from newsfilter_app.store import backup


def back_up(profile: Profile, target: Path) -> None:
    if not profile.store_path.exists():
        raise NewsfilterError(f"The profile {profile.name!r} has nothing to back up yet.")
    profile.refuse_inside(target)
    load_settings(profile)  # a backup that could not be restored must not be made in silence
    if not target.parent.is_dir() or target.is_dir():
        raise NewsfilterError(f"Cannot write {target}: name a file in a folder that exists.")
    # Written beside the target and then renamed, so a failure leaves an older backup whole.
    with TemporaryDirectory(dir=target.parent) as scratch:
        store, draft = Path(scratch, profile.store_path.name), Path(scratch, "draft")
        backup.copy_out(profile.store_path, store)
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for path in filter(Path.exists, (store, profile.settings_path)):
                archive.write(path, path.name)
        draft.replace(target)


def restore(profile: Profile, source: Path) -> Path | None:
    """Returns the folder that now holds what the profile had before, if it had anything."""
    earlier = profile.folder / f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    with (
        only_window(profile),
        one_sync_at_a_time(profile),
        one_mail_sync_at_a_time(profile),
        TemporaryDirectory(dir=profile.folder) as scratch,
    ):
        store = Path(scratch, profile.store_path.name)
        settings = Path(scratch, profile.settings_path.name)
        _unpack(source, store, settings)
        backup.copy_in(store, profile.store_path, keep_in=earlier)
        profile.ranking_cache_path.unlink(missing_ok=True)
        if profile.settings_path.exists():
            earlier.mkdir(mode=0o700, exist_ok=True)
            shutil.move(profile.settings_path, earlier)
        if settings.exists():
            settings.replace(profile.settings_path)
    return earlier if earlier.exists() else None


def _unpack(source: Path, store: Path, settings: Path) -> None:
    try:
        with ZipFile(source) as archive:
            if archive.getinfo(store.name).file_size > shutil.disk_usage(store.parent).free // 2:
                raise NewsfilterError(f"There is not enough free disk space to restore {source}.")
            archive.extractall(store.parent, {store.name, settings.name} & {*archive.namelist()})
        if settings.exists():
            parse_settings(settings.read_bytes())
    except (BadZipFile, KeyError, EOFError, ValueError, zlib.error) as error:
        raise NewsfilterError(f"{source} is not a Newsfilter backup, or is damaged.") from error
