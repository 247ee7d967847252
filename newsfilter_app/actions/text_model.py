"""Fetching the text model. Nothing else ever does."""

from collections.abc import Callable

from newsfilter_app.actions.settings import change_settings
from newsfilter_app.profile import text_models
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import Settings, load_settings


def download_text_model(
    profile: Profile, name: str | None, report: Callable[[tuple[int, int]], None]
) -> str:
    """The named one, which the profile then uses, or else the profile's own."""
    own = load_settings(profile).text_model
    name = name or (own if own in text_models.HUB_MODELS else Settings().text_model)
    repository = text_models.download(name, report)
    if name != own:
        change_settings(profile, text_model=name)
    return repository
