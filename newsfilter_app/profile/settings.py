"""A profile's settings, and their file."""

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile


def _setting(default: Any, label: str, allowed: range | tuple[Any, ...], unit: str = "") -> Any:
    return field(default=default, metadata={"label": label, "allowed": allowed, "unit": unit})


@dataclass(frozen=True)
class Settings:
    """Each setting is declared once; the settings dialog and the checks are made from this."""

    refresh_minutes: int = _setting(30, "Refresh every", range(5, 1441), "minutes")
    retention_days: int = _setting(90, "Keep feed items for", range(3651), "days")  # 0: for ever
    tray_budget: int = _setting(10, "Ask for at most", range(101), "ratings a day")
    leaning: int = _setting(0, "Count as wanted", range(-2, 3))  # -2 is fewer, 2 is more
    mark_read: str = _setting(
        "when opened", "Mark an item read", ("when opened", "after 3 seconds", "only by hand")
    )
    theme: str = _setting("system", "Theme", ("system", "light", "dark"))
    font_size: int = _setting(12, "Text size", range(8, 33), "pt")
    line_width: int = _setting(72, "Line width", range(40, 161), "characters")
    notify: bool = _setting(False, "Notify me of sure matches", (False, True))

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, allowed = getattr(self, setting.name), setting.metadata["allowed"]
            if type(value) is not type(setting.default) or value not in allowed:
                wanted = (
                    f"a whole number from {allowed[0]} to {allowed[-1]}"
                    if isinstance(allowed, range)
                    else "one of " + ", ".join(map(json.dumps, allowed))
                )
                raise ValueError(f"{setting.name} must be {wanted}, not {json.dumps(value)}")


def parse_settings(content: bytes) -> Settings:
    """Raises a ValueError that names the cause."""
    try:
        stored = json.loads(content)
    except RecursionError:
        stored = None
    if not isinstance(stored, dict):
        raise ValueError("it must hold one JSON object")
    if unknown := stored.keys() - {setting.name for setting in fields(Settings)}:
        raise ValueError(f"there is no setting called {min(unknown)}")
    return Settings(**stored)


def load_settings(profile: Profile) -> Settings:
    """Read the settings. A bad file is an error: a guess at retention could delete items."""
    try:
        return parse_settings(profile.settings_path.read_bytes())
    except FileNotFoundError:
        return Settings()
    except ValueError as error:
        raise NewsfilterError(
            f"Cannot use {profile.settings_path}: {error}. "
            "Correct it, or delete it to get the defaults."
        ) from error


def save_settings(profile: Profile, settings: Settings) -> None:
    profile.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = profile.settings_path.with_suffix(".new")
    draft.write_text(json.dumps(asdict(settings), indent=2) + "\n", encoding="utf-8")
    draft.replace(profile.settings_path)
