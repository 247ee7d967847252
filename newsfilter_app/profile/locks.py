"""What only one process may do to a profile at a time. A killed process frees its locks."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from filelock import BaseFileLock, FileLock, Timeout

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile


class WindowOpenError(NewsfilterError):
    pass


@contextmanager
def syncing(profile: Profile, account_keys: Iterable[str]) -> Iterator[None]:
    """Waits its turn. Each account has a lock of its own, so that none waits for another."""
    with _holding(profile, (f"sync-{key.replace(':', '-')}" for key in account_keys)):
        yield


@contextmanager
def no_syncing(profile: Profile) -> Iterator[None]:
    with _holding(profile, (path.stem for path in profile.folder.glob("sync-*.lock"))):
        yield


@contextmanager
def only_window(profile: Profile) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(_lock(profile, "window").acquire(blocking=False))
        except Timeout:
            raise WindowOpenError(f"A window has the profile {profile.name!r} open.") from None
        yield


@contextmanager
def _holding(profile: Profile, names: Iterable[str]) -> Iterator[None]:
    with ExitStack() as held:
        for name in sorted(names):  # in one order, or two processes could wait for each other
            held.enter_context(_lock(profile, name))
        yield


def _lock(profile: Profile, name: str) -> BaseFileLock:
    profile.create_folder()
    return FileLock(profile.folder / f"{name}.lock")
