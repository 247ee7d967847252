"""The settings of well-known providers, from their published help pages."""

from dataclasses import dataclass

from newsfilter_app.records.mail import Login, OAuthService, Security


@dataclass(frozen=True)
class Provider:
    title: str
    host: str
    password_help: str
    domains: tuple[str, ...]
    port: int = 993
    security: Security = Security.TLS
    oauth: OAuthService | None = None
    takes_passwords: bool = True


_MICROSOFT = "https://login.microsoftonline.com/common/oauth2/v2.0"

PROVIDERS = {
    "gmail": Provider(
        "Gmail",
        "imap.gmail.com",
        "Gmail needs an app password, which you can make in your Google Account once 2-Step "
        "Verification is on. Or sign in with OAuth, using a desktop client ID of your own.",
        ("gmail.com", "googlemail.com"),
        oauth=OAuthService(
            "https://accounts.google.com/o/oauth2/v2/auth",
            "https://oauth2.googleapis.com/token",
            "https://mail.google.com/",
        ),
    ),
    "outlook": Provider(
        "Outlook and Microsoft 365",
        "outlook.office365.com",
        "Outlook takes no passwords, only OAuth. Register a desktop application in Microsoft "
        "Entra with the redirect address http://localhost, and give its client ID.",
        ("outlook.com", "hotmail.com", "live.com", "msn.com"),
        oauth=OAuthService(
            f"{_MICROSOFT}/authorize",
            f"{_MICROSOFT}/token",
            "https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
            redirect_host="localhost",
        ),
        takes_passwords=False,
    ),
    "fastmail": Provider(
        "Fastmail",
        "imap.fastmail.com",
        "Fastmail needs an app password with IMAP access. Make one in its settings, under "
        "Privacy & Security.",
        ("fastmail.com", "fastmail.fm"),
    ),
    "icloud": Provider(
        "iCloud",
        "imap.mail.me.com",
        "iCloud needs an app-specific password. Make one in your Apple Account, under Sign-In "
        "and Security.",
        ("icloud.com", "me.com", "mac.com"),
    ),
    "yahoo": Provider(
        "Yahoo",
        "imap.mail.yahoo.com",
        "Yahoo needs an app password. Make one on your account's security page.",
        ("yahoo.com", "ymail.com"),
    ),
    "proton": Provider(
        "Proton Mail Bridge",
        "127.0.0.1",
        "Use the password that Bridge shows, not your Proton password. Export the TLS "
        "certificate in Bridge's advanced settings, and give cert.pem as the certificate file.",
        ("proton.me", "protonmail.com", "pm.me"),
        port=1143,
        security=Security.STARTTLS,
    ),
}


def of_address(address: str) -> Provider | None:
    domain = address.strip().lower().partition("@")[2]
    return next((known for known in PROVIDERS.values() if domain in known.domains), None)


def serving(login: Login) -> Provider | None:
    server = login.host, login.port
    return next((known for known in PROVIDERS.values() if (known.host, known.port) == server), None)
