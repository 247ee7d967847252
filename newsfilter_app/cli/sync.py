"""The `sync` command."""

import argparse
import signal
import time
from contextlib import closing, suppress
from dataclasses import asdict
from typing import NoReturn

from newsfilter_app.cli.command import Commands, add_command, print_message, print_result
from newsfilter_app.profile.folders import Profile
from newsfilter_app.sync.tally import SyncProgress


class _Stopped(KeyboardInterrupt):
    """A plain one that passed through `exec`, as in an import, spoils Python's exit status."""


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "sync", _sync, "fetch every source now")
    parser.add_argument(
        "--watch", action="store_true", help="keep fetching, and filing mail, until interrupted"
    )


def _sync(profile: Profile, args: argparse.Namespace) -> int:
    from newsfilter_app.sync.run import sync

    if args.watch:
        done = _watch(profile)
    else:
        done = sync(profile)
        _print_failures(done)
    result = {"new": done.new, "failed": [*map(asdict, done.failed)]}
    print_result(args, result, [done.summary])
    return 1 if done.failed else 0


def _watch(profile: Profile) -> SyncProgress:
    """Returns all that was new, and what failed in the last sync."""
    from newsfilter_app.sync.watch import keep_syncing

    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, _stop)
    total = SyncProgress()
    with suppress(_Stopped), closing(keep_syncing(profile)) as syncs:
        for done in syncs:
            total = SyncProgress(new=total.new + done.new, failed=done.failed)
            _print_failures(done)
            if done.sources:
                print_message(
                    f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {done.summary}"
                )
    return total


def _stop(*_: object) -> NoReturn:
    raise _Stopped


def _print_failures(done: SyncProgress) -> None:
    for failure in done.failed:
        print_message(f"{failure.source}: {failure.error}")
