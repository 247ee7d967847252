"""The command that fetches the text model."""

import argparse

from tqdm import tqdm

from newsfilter_app.actions.text_model import download_text_model
from newsfilter_app.cli.command import add_actions, add_command, print_result
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.text_models import HUB_MODELS


def declare_model(parser: argparse.ArgumentParser) -> None:
    summary = "fetch the text model from huggingface.co, once for all profiles"
    parser = add_command(add_actions(parser), "download", _download, summary)
    parser.add_argument(
        "name", nargs="?", choices=HUB_MODELS, help="this profile then uses it; default: its own"
    )


def _download(profile: Profile, args: argparse.Namespace) -> None:
    with tqdm(unit="B", unit_scale=True, disable=None, leave=False) as bar:

        def show(progress: tuple[int, int]) -> None:
            bar.n, bar.total = progress
            bar.refresh()

        model = download_text_model(profile, args.name, show)
    print_result(args, {"model": model}, [f"{model} is ready."])
