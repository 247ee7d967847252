"""The passwords of feeds. They live in the system keyring, or come from the user's command."""

from newsfilter_app.errors import PasswordNeededError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.secrets import secrets_of
from newsfilter_app.sources.http import BasicAuth
from newsfilter_app.store.feeds import FeedLogin


def load_auth(profile: Profile, login: FeedLogin) -> BasicAuth:
    password = (
        secrets_of(profile).run(login.command)
        if login.password_command
        else secrets_of(profile).load(_keyring_key(login))
    )
    if password is None:
        raise PasswordNeededError("Its password is not in the keyring. Add the feed again.")
    return BasicAuth(login.address, login.username, password)


def save_password(profile: Profile, login: FeedLogin, password: str) -> None:
    secrets_of(profile).save(_keyring_key(login), password)


def forget_password(profile: Profile, login: FeedLogin) -> None:
    secrets_of(profile).forget(_keyring_key(login))


def _keyring_key(login: FeedLogin) -> str:
    return f"feed {login.address} as {login.username}"
