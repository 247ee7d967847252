"""The `mail` commands that add, change, list and remove accounts."""

import argparse
import getpass
import sys
import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import Any

from newsfilter_app.actions import mail_setup
from newsfilter_app.actions.sources import remove_account
from newsfilter_app.cli.command import (
    Commands,
    Handler,
    UsageError,
    add_command,
    print_message,
    print_result,
    whole_number,
)
from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.secrets import secrets_of
from newsfilter_app.records.mail import (
    FIRST_SYNC_DAYS,
    INBOX,
    Login,
    MailAccount,
    OAuthService,
    Security,
    days_ago,
)
from newsfilter_app.sources.mail.providers import PROVIDERS, Provider
from newsfilter_app.store.database import Database, open_store
from newsfilter_app.store.mail import mail_accounts

NO_ACCOUNTS = "There is no mail account. `newsfilter mail add` adds one."


def add_commands(group: Commands) -> None:
    parser = add_command(group, "add", _add, "add an IMAP account")
    parser.add_argument("--provider", choices=PROVIDERS, help="fills in the server's settings")
    parser.add_argument("--host")
    parser.add_argument("--port", type=whole_number, help="default: 993, or 143 with starttls")
    parser.add_argument("--user", required=True)
    parser.add_argument("--security", choices=[*map(str, Security)], help="default: tls")
    _add_settings(parser)
    oauth = parser.add_argument_group("OAuth")
    oauth.add_argument("--client-id", help="sign in through the browser")
    oauth.add_argument("--authorize-url", metavar="URL", help="if there is no --provider")
    oauth.add_argument("--token-url", metavar="URL", help="if there is no --provider")
    oauth.add_argument("--scope", help="if there is no --provider")
    oauth.add_argument("--token-command", metavar="CMD", help="prints an access token")

    add_command(group, "list", _list, "list the accounts")
    _add_for_account(group, "folders", _folders, "test the connection, and list the folders")
    _add_settings(parser := _add_for_account(group, "set", _set, "change an account's settings"))
    parser.add_argument(
        "--auto-file",
        action=argparse.BooleanOptionalAction,
        help="after each sync, file mail in the folder last given to `mail file --apply`",
    )
    _add_for_account(group, "login", _login, "give a new password, or sign in again")
    _add_for_account(group, "remove", _remove, "forget an account; its server is not touched")


def _add_for_account(
    group: Commands, name: str, handler: Handler, summary: str
) -> argparse.ArgumentParser:
    parser = add_command(group, name, handler, summary)
    parser.add_argument("account", nargs="?", help="a name or number from `mail list`, if several")
    return parser


def _add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ca-file", metavar="F", help="trust the certificate in this file")
    parser.add_argument(
        "--password-command", metavar="CMD", help="prints the password, in place of the keyring"
    )
    parser.add_argument(
        "--folder",
        action="append",
        metavar="NAME",
        help="a folder to read; repeats (default: INBOX)",
    )
    parser.add_argument(
        "--days",
        type=whole_number,
        metavar="N",
        help="how far back to fetch; 0 for all (default: 30)",
    )
    parser.add_argument("--sent-folder", metavar="NAME", help="if the server does not mark it")
    parser.add_argument(
        "--write-back",
        action=argparse.BooleanOptionalAction,
        help="send read and star state to the server, and allow archiving (default: off)",
    )


def named(db: Database, typed: str | None) -> MailAccount:
    listed = mail_accounts.listed(db)
    if not listed:
        raise NewsfilterError(NO_ACCOUNTS)
    matches = [
        account
        for account in listed
        if typed is None
        or typed.lower()
        in (str(account.id), account.name.lower(), account.login.user.lower(), account.login.host)
    ]
    choices = ", ".join(f"{account.id} ({account.name})" for account in listed)
    if not matches:
        raise NewsfilterError(f"There is no account {typed}. The accounts are: {choices}.")
    if len(matches) > 1:
        raise UsageError(f"name one of the accounts: {choices}")
    return matches[0]


def _add(profile: Profile, args: argparse.Namespace) -> None:

    provider = PROVIDERS.get(args.provider)
    if provider is None and not args.host:
        raise UsageError("give --host or --provider")
    security = Security(args.security or (provider.security if provider else Security.TLS))
    usual_port = provider.port if provider and not args.security else security.usual_port
    login = Login(
        host=(args.host or (provider.host if provider else "")).strip().lower(),
        port=usual_port if args.port is None else args.port,
        user=args.user.strip(),
        security=security,
        password_command=args.token_command or "",
        oauth=_oauth_service(args, provider),
    )
    account = _with_settings(MailAccount(login, since=days_ago(FIRST_SYNC_DAYS)), args)
    mail_setup.check_login(account.login)
    mail_setup.approve_typed(profile, account.login)
    if provider and not account.login.oauth:
        if not provider.takes_passwords:
            raise UsageError(f"{provider.password_help} The option is --client-id.")
        print_message(provider.password_help)
    secret = "" if account.login.password_command else _ask_secret(profile, account.login)
    account = replace(account, id=mail_setup.save_account(profile, account, secret))
    lines = [f"Added {account.name}. `newsfilter sync` fetches its mail."]
    print_result(args, _described(account), lines)


def _list(profile: Profile, args: argparse.Namespace) -> None:
    with open_store(profile.store_path) as db:
        listed = mail_accounts.listed(db)
    print_result(args, [*map(_described, listed)], [*map(_line, listed)] or [NO_ACCOUNTS])


def _folders(profile: Profile, args: argparse.Namespace) -> None:

    found = mail_setup.list_folders(profile, _chosen(profile, args).login)
    described = [{"name": folder.name, "role": folder.role or None} for folder in found]
    print_result(args, described, (f"{folder.role:<10}{folder.name}" for folder in found))


def _set(profile: Profile, args: argparse.Namespace) -> None:

    account = _with_settings(_chosen(profile, args), args)
    if args.password_command:
        mail_setup.approve_typed(profile, account.login)
    if args.auto_file and not account.filing_folder:
        raise NewsfilterError("First file mail once, with `mail file --to FOLDER --apply`.")
    if args.auto_file is not None:
        account = replace(account, files_automatically=args.auto_file)
    mail_setup.save_account(profile, account)
    account = replace(account, error=None)
    print_result(args, _described(account), [_line(account)])


def _login(profile: Profile, args: argparse.Namespace) -> None:

    account = _chosen(profile, args)
    if account.login.password_command:
        mail_setup.list_folders(profile, account.login)
    secret = "" if account.login.password_command else _ask_secret(profile, account.login)
    mail_setup.save_account(profile, account, secret)
    print_result(args, _described(replace(account, error=None)), [f"Signed in to {account.name}."])


def _remove(profile: Profile, args: argparse.Namespace) -> None:

    account = _chosen(profile, args)
    remove_account(profile, account.key)
    lines = [f"Removed {account.name}. Mail that you rated or starred stays."]
    print_result(args, _described(account), lines)


def _chosen(profile: Profile, args: argparse.Namespace) -> MailAccount:
    with open_store(profile.store_path) as db:
        return named(db, args.account)


def _oauth_service(args: argparse.Namespace, provider: Provider | None) -> OAuthService | None:
    if not (args.client_id or args.token_command):
        return None
    usual = (provider and provider.oauth) or OAuthService("", "", "")
    service = replace(
        usual,
        authorize_url=args.authorize_url or usual.authorize_url,
        token_url=args.token_url or usual.token_url,
        scope=args.scope or usual.scope,
        client_id=args.client_id or "",
    )
    if not (args.token_command or (service.authorize_url and service.token_url)):
        raise UsageError("--client-id needs --provider gmail or outlook, or both OAuth addresses")
    return service


def _with_settings(account: MailAccount, args: argparse.Namespace) -> MailAccount:
    def given(**values: Any) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value is not None}

    ca_file = args.ca_file and str(Path(args.ca_file).expanduser().absolute())
    if ca_file and not Path(ca_file).is_file():
        raise NewsfilterError(f"There is no certificate file {ca_file}.")
    login = replace(account.login, **given(ca_file=ca_file, password_command=args.password_command))
    names = args.folder and (INBOX if name.upper() == INBOX else name for name in args.folder)
    folders = names and tuple(dict.fromkeys(names))
    changes = given(folders=folders, sent_folder=args.sent_folder, write_back=args.write_back)
    since = account.since if args.days is None else days_ago(args.days)
    return replace(account, login=login, since=since, **changes)


def _ask_secret(profile: Profile, login: Login) -> str:
    """Only a secret that the server has accepted is returned."""

    try:
        secrets_of(profile).load(login.keyring_key)
    except NewsfilterError as error:
        option = "--token-command" if login.oauth else "--password-command"
        raise NewsfilterError(f"{error} Use {option} instead.") from None

    def open_browser(url: str) -> None:
        print_message(f"Sign in at this address, in a browser on this computer:\n{url}")
        webbrowser.open(url)

    if login.oauth:
        typed = _read_secret("Client secret (press Enter if there is none): ")
    else:
        typed = _read_secret(f"Password for {login.user}: ")
    return mail_setup.verify_login(profile, login, typed, open_browser).secret


def _read_secret(prompt: str) -> str:
    try:
        return getpass.getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline().strip("\r\n")
    except EOFError:
        return ""


def _described(account: MailAccount) -> dict[str, object]:
    return {
        "id": account.id,
        "name": account.name,
        "host": account.login.host,
        "port": account.login.port,
        "user": account.login.user,
        "security": account.login.security,
        "folders": account.folders,
        "write_back": account.write_back,
        "filing_folder": account.filing_folder or None,
        "auto_file": account.files_automatically,
        "error": account.error,
    }


def _line(account: MailAccount) -> str:
    notes = [f"reads {', '.join(account.folders)}", *["writes back"] * account.write_back]
    if account.filing_folder:
        how = "automatically" if account.files_automatically else "on request"
        notes.append(f"files in {account.filing_folder} {how}")
    error = f"\n     {account.error}" if account.error else ""
    return f"{account.id:>3}  {account.name}: {'; '.join(notes)}{error}"
