"""Finds the password or token of a login, and signs in with it."""

import json
import time
from typing import TYPE_CHECKING

from newsfilter_app.errors import LoginRefusedError
from newsfilter_app.records.mail import Login, OAuthService
from newsfilter_app.sources.mail.mailbox import Mailbox
from newsfilter_app.sources.secrets import Secrets

if TYPE_CHECKING:
    from newsfilter_app.sources.mail.oauth import Grant

# Access tokens are too long for some keyrings, so they last only as long as the process.
_grants: dict[str, "Grant"] = {}


def sign_in(login: Login, secrets: Secrets) -> Mailbox:
    if login.password_command:
        return Mailbox(login, secrets.run(login.command))
    saved = secrets.load(login.keyring_key)
    if saved is None:
        raise LoginRefusedError("No password or sign-in is saved for this account.")
    if login.oauth is None:
        return Mailbox(login, saved)
    known = _grants.get(saved)
    if known and known.expires_at > time.time() + 60:
        try:
            return Mailbox(login, known.access_token)
        except LoginRefusedError:  # withdrawn early; a new one may still be granted
            del _grants[saved]
    return Mailbox(login, _refreshed(login, login.oauth, saved, secrets).access_token)


def as_saved(grant: "Grant") -> str:
    return json.dumps([grant.refresh_token, grant.client_secret])


def _refreshed(login: Login, service: OAuthService, saved: str, secrets: Secrets) -> "Grant":
    from newsfilter_app.sources.mail import oauth  # slow to import, and most accounts need none

    try:
        grant = oauth.Grant(*json.loads(saved))
    except (ValueError, TypeError):
        raise LoginRefusedError("No sign-in is saved for this account.") from None
    grant = oauth.refresh(service, grant)
    if as_saved(grant) != saved:
        secrets.save(login.keyring_key, as_saved(grant))
    _grants.pop(saved, None)
    _grants[as_saved(grant)] = grant
    return grant
