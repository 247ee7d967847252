"""The passwords of feeds. They live in the system keyring, or come from the user's command."""

from newsfilter_app.profile.folders import Profile
from newsfilter_app.sources.http import BasicAuth
from newsfilter_app.sources.http_errors import PasswordNeededError
from newsfilter_app.sources.secrets import Secrets, run_password_command
from newsfilter_app.store.feeds import FeedLogin


def load_auth(profile: Profile, account: FeedLogin) -> BasicAuth:
    password = (
        run_password_command(account.password_command)
        if account.password_command
        else Secrets(profile.name).load(_keyring_key(account))
    )
    if password is None:
        raise PasswordNeededError("Its password is not in the keyring. Add the feed again.")
    return BasicAuth(account.address, account.username, password)


def save_password(profile: Profile, account: FeedLogin, password: str) -> None:
    Secrets(profile.name).save(_keyring_key(account), password)


def forget_password(profile: Profile, account: FeedLogin) -> None:
    Secrets(profile.name).forget(_keyring_key(account))


def _keyring_key(account: FeedLogin) -> str:
    return f"feed {account.address} as {account.username}"
