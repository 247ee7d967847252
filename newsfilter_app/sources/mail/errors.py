"""The failures of a mail server that call for different handling."""

from newsfilter_app.errors import SourceError


class CommandRefusedError(SourceError):
    """One command failed, but the connection still works."""


class ConnectionLostError(SourceError):
    """The connection ended in the middle of a command, which may or may not have been done."""
