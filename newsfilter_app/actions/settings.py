"""Changing the settings."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import (
    Settings,
    load_settings,
    longest_retention,
    save_settings,
)
from newsfilter_app.store import retention
from newsfilter_app.store.database import open_store


def change_settings(profile: Profile, **changes: Any) -> Settings:
    """What was written to the file meanwhile stays, unless it is among the changes."""
    save_settings(profile, settings := replace(load_settings(profile), **changes))
    return settings


def deleted_by_retention(profile: Profile, days: int) -> int | None:
    """How many items the next sync would delete. None unless `days` shortens the retention."""
    if longest_retention(days, load_settings(profile).retention_days) == days:
        return None
    with open_store(profile.store_path) as db:
        return len(retention.expired(db, days, datetime.now(UTC)))
