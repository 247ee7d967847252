"""Signs in to an IMAP server, and puts whatever goes wrong into plain words."""

import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from newsfilter_app.errors import LoginRefusedError, SourceError
from newsfilter_app.records.mail import Login, Security
from newsfilter_app.sources.mail.errors import CommandRefusedError, ConnectionLostError
from newsfilter_app.sources.mail.transport import Transport

# Codes of RFC 5530, and the words of servers that use none, for a refusal that will pass.
_PASSING_TROUBLE = re.compile(
    r"\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|too many|temporar|try again later", re.I
)


class Connection:
    """One signed-in session. Every command is sent inside `with connection.talking()`."""

    def __init__(self, login: Login, secret: str) -> None:
        self.login, self._secret = login, secret
        self._context = _trusting(login.ca_file)
        self._open()

    def reconnect(self) -> None:
        self._drop()
        self._open()

    def close(self) -> None:
        with suppress(SourceError), self.talking() as client:
            client.socket().settimeout(2)
            client.logout()  # never CLOSE, which would expunge
        self._drop()

    @contextmanager
    def talking(self, expected_bytes: int = 0) -> Iterator[IMAPClient]:
        with self._explaining(), self._transport.limited(expected_bytes):
            yield self._client

    def _open(self) -> None:
        self._transport = Transport(self.login, self._context)
        try:
            with self._explaining(), self._transport.limited():
                self._client = self._transport.connect()
                self._sign_in()
        except SourceError:
            self._transport.close()
            raise

    def _drop(self) -> None:
        self._transport.close()
        with suppress(OSError):
            self._client.shutdown()

    def _sign_in(self) -> None:
        client, user, secret = self._client, self.login.user, self._secret
        try:
            if self.login.oauth:
                # A refusal comes as a second challenge, which wants an empty answer.
                answers = iter([f"user={user}\1auth=Bearer {secret}\1\1"])
                client.sasl_login("XOAUTH2", lambda _challenge: next(answers, ""))
            elif client.has_capability("AUTH=PLAIN") or not (user + secret).isascii():
                client.plain_login(user, secret)
            else:
                client.login('"' + re.sub(r'["\\]', r"\\\g<0>", user) + '"', secret)
        except LoginError as error:
            if isinstance(error.__context__, IMAPClient.AbortError):
                raise error.__context__ from None
            said = self._said(error)
            if _PASSING_TROUBLE.search(said):
                raise SourceError(f"{self.login.host} cannot sign you in now: {said}") from None
            what = "sign-in" if self.login.oauth else "user name or password"
            raise LoginRefusedError(f"{self.login.host} refused the {what}: {said}") from None

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        host = self.login.host
        try:
            yield
        except (IMAPClient.AbortError, ConnectionResetError, BrokenPipeError, ssl.SSLEOFError):
            raise ConnectionLostError(f"The connection to {host} was cut.") from None
        except OSError as error:
            raise SourceError(_network_cause(self.login, error)) from None
        except IMAPClient.Error as error:
            raise CommandRefusedError(f"{host} answered: {self._said(error)}") from None
        except (ValueError, TypeError, IndexError, KeyError, RecursionError):
            raise CommandRefusedError(f"{host} sent a reply that cannot be read.") from None

    def _said(self, error: Exception) -> str:
        said = re.sub(r"""^b(['"])(.*)\1$""", r"\2", str(error))
        said = re.sub(rf"(?<!\w){re.escape(self._secret)}(?!\w)", "…", said)
        return " ".join(said.split())[:300]


def _trusting(ca_file: str) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_file or None)
    except ssl.SSLError:
        raise SourceError(f"{ca_file} holds no certificate in PEM form.") from None
    except OSError as error:
        raise SourceError(f"Cannot read the certificate {ca_file}: {error.strerror}.") from None
    if ca_file:  # home-made certificates seldom meet the rules of form that Python 3.13 adds
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _network_cause(login: Login, error: OSError) -> str:
    where = f"{login.host}, port {login.port}"
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"The certificate of {login.host} is not trusted: "
                f"{error.verify_message.rstrip('.')}. "
                "If the server is your own, give the account its certificate file."
            )
        case ssl.SSLError():
            return f"No secure connection could be made to {where}. It may need STARTTLS."
        case socket.gaierror():
            return f"Cannot find the server {login.host}. Check its name and your connection."
        case TimeoutError():
            hint = " It may need TLS." if login.security is Security.STARTTLS else ""
            return f"{where}, did not answer in time.{hint}"
    return f"Cannot reach {where}: {(error.strerror or str(error)).lower()}."
