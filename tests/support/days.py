"""Runs real commands under a clock that `faketime` has moved."""

import json
import os
import shutil
import subprocess
import sys

import pytest

needs_faketime = pytest.mark.skipif(
    not shutil.which("faketime"), reason="faketime is not installed"
)


def json_on_day(profile, day, *arguments):
    """`day` counts from today. The command may fail."""
    program = [sys.executable, "-m", "newsfilter_app", "--data-dir", profile.folder.parents[1]]
    command = ["faketime", "-f", f"{day:+}d", *program, *arguments, "--json"]
    environment = os.environ | {"FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    return json.loads(
        subprocess.run(command, capture_output=True, env=environment, timeout=120).stdout
    )
