"""The commands that save and restore a whole profile."""

import argparse
from pathlib import Path

from newsfilter_app.cli.command import Commands, add_command, print_result
from newsfilter_app.profile.folders import Profile


def add_commands(commands: Commands) -> None:
    for name, handler, summary in (
        ("backup", _backup, "save the whole profile, without secrets, in one file"),
        ("restore", _restore, "replace the profile with a backup"),
    ):
        add_command(commands, name, handler, summary).add_argument(
            "file", type=Path, metavar="FILE"
        )


def _backup(profile: Profile, args: argparse.Namespace) -> None:
    from newsfilter_app.profile.backup import back_up

    back_up(profile, args.file)
    print_result(args, {"file": str(args.file)}, [f"Saved {args.file}."])


def _restore(profile: Profile, args: argparse.Namespace) -> None:
    from newsfilter_app.profile.backup import restore

    earlier = restore(profile, args.file)
    lines = ["Restored.", *([f"What the profile held before is in {earlier}."] if earlier else [])]
    print_result(args, {"earlier": earlier and str(earlier)}, lines)
