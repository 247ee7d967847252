"""Parses the command line and runs one command."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from newsfilter_app import __version__
from newsfilter_app.cli import backup, feeds, items, learning, mail, rules, simulate, sync
from newsfilter_app.cli.command import UsageError, print_message, print_result
from newsfilter_app.errors import NewsfilterError, describe
from newsfilter_app.profile.folders import DEFAULT_PROFILE, Profile
from newsfilter_app.profile.logs import log_to_file

# Is given the profile, and whether the demo is wanted. Returns the exit status.
OpenWindow = Callable[[Profile, bool], int]
_INTERRUPTED = 130


def build_parser(open_window: OpenWindow) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="newsfilter",
        description="Your feeds and mail in one list, best first.",
        epilog="With no command, it opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"newsfilter {__version__}")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="keep everything under DIR")
    parser.add_argument(
        "--profile",
        default=DEFAULT_PROFILE,
        metavar="NAME",
        help="a separate set of sources and ratings",
    )
    parser.set_defaults(handler=lambda profile, _: open_window(profile, False), parser=parser)
    commands = parser.add_subparsers(metavar="COMMAND")
    demo = commands.add_parser("demo", help="try the window on made-up items, offline")
    demo.set_defaults(handler=lambda profile, _: open_window(profile, True))
    for group in (feeds, mail, sync, items, rules, learning, backup, simulate):
        group.add_commands(commands)
    return parser


def run(argv: Sequence[str] | None, open_window: OpenWindow) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a title need not fit the locale
    args = build_parser(open_window).parse_args(argv)
    try:
        profile = Profile.locate(args.profile, args.data_dir)
    except NewsfilterError as error:
        args.parser.error(str(error))
    log_to_file(profile.log_path)
    try:
        status: int | None = args.handler(profile, args)
        sys.stdout.flush()
    except UsageError as error:
        args.parser.error(str(error))
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:  # noqa: BLE001  (a bug's traceback goes to the log)
        print_message(f"newsfilter: {(cause := describe(error))}")
        if getattr(args, "json", False):
            print_result(args, {"error": cause}, [])
        return 1
    return status or 0
