"""Jobs, commands and kinds of account are named as text, which no type checker follows."""

from pkgutil import resolve_name

import pytest

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.cli.main import COMMANDS
from newsfilter_app.jobs.catalogue import Job
from newsfilter_app.sync.accounts.kinds import KINDS
from newsfilter_app.timeline.views import SIDEBAR_VIEWS


@pytest.mark.parametrize("name", [*Job, *KINDS.values()])
def test_it_exists(name):
    assert callable(resolve_name(name))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_its_help(cli, command):
    run = cli(command, "--help")
    assert (run.status, "--json" in run.out or "ACTION" in run.out) == (0, True)


@pytest.mark.parametrize("view", SIDEBAR_VIEWS, ids=lambda view: view.key)
def test_every_view_has_an_icon(view):
    assert (RESOURCES / "icons" / f"{view.key}.svg").exists()
