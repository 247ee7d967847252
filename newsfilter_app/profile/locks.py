"""What only one process may do to a profile at a time. A killed process frees its locks."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import BaseFileLock, FileLock, Timeout

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile


class WindowOpenError(NewsfilterError):
    pass


@contextmanager
def one_sync_at_a_time(profile: Profile) -> Iterator[None]:
    """Waits its turn."""
    with _lock(profile, "sync"):
        yield


@contextmanager
def one_mail_sync_at_a_time(profile: Profile) -> Iterator[None]:
    """Apart from the lock of the feeds, which must not wait for a mail server."""
    with _lock(profile, "mail"):
        yield


@contextmanager
def only_window(profile: Profile) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(_lock(profile, "window").acquire(blocking=False))
        except Timeout:
            raise WindowOpenError(f"A window has the profile {profile.name!r} open.") from None
        yield


def _lock(profile: Profile, name: str) -> BaseFileLock:
    profile.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(profile.folder / f"{name}.lock")
