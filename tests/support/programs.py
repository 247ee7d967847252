"""Runs a command where pytest's `cli` fixture is not at hand."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

import psutil

from newsfilter_app.__main__ import main


def json_of(data_dir, *arguments):
    """The command must succeed."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main([*map(str, ["--data-dir", data_dir, *arguments, "--json"])])
    assert status == 0, err.getvalue()
    return json.loads(out.getvalue())


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
