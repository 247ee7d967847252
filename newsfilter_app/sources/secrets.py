"""Passwords and tokens. They live in the system keyring or come from the user's own command."""

import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import keyring
from keyring.errors import KeyringError

from newsfilter_app.errors import SourceError
from newsfilter_app.records.sources import PasswordCommand

_COMMAND_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Secrets:
    """One profile's share of the system keyring, and its password commands."""

    profile_name: str
    is_approved: Callable[[PasswordCommand], bool]

    @property
    def _service(self) -> str:
        return f"newsfilter/{self.profile_name}"

    def load(self, key: str) -> str | None:
        try:
            return keyring.get_password(self._service, key)
        except KeyringError as error:
            raise SourceError("The system keyring is missing or locked.") from error

    def save(self, key: str, secret: str) -> None:
        try:
            keyring.set_password(self._service, key, secret)
        except KeyringError as error:
            raise SourceError(
                "The password cannot be saved: the system keyring is missing or locked."
            ) from error

    def forget(self, key: str) -> None:
        with suppress(KeyringError):
            keyring.delete_password(self._service, key)

    def run(self, command: PasswordCommand) -> str:
        if not self.is_approved(command):
            raise SourceError(
                "It is paused, because its password command came from a backup. "
                "`newsfilter approve` shows the command, and asks whether it may run."
            )
        return _first_line_of(command.command)


def _first_line_of(command: str) -> str:
    """The first line that the user's shell command prints, as `pass` and its kin give it."""
    try:
        done = subprocess.run(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_COMMAND_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise SourceError(
            f"The password command gave no answer in {_COMMAND_TIMEOUT_SECONDS} seconds."
        ) from None
    if done.returncode:
        # Its output is left out: it may hold the password.
        raise SourceError(f"The password command failed with status {done.returncode}.")
    if not (password := done.stdout.partition("\n")[0]):
        raise SourceError("The password command printed nothing.")
    return password
