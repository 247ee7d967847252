"""A throw-away Dovecot 2.3 on loopback, with a fresh mailbox for each test.

Tests use the `imap` fixture: `imap.deliver(letter("Hello"))`, `cli(*imap.add_command())`.
"""

import base64
import contextlib
import grp
import os
import pwd
import shlex
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
import time
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from itertools import count
from pathlib import Path

from imapclient import IMAPClient

from newsfilter_app.records.mail import Login

HOST = "127.0.0.1"
PROGRAM = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}:/usr/sbin")

_IS_ROOT = os.geteuid() == 0
_OWNER = pwd.getpwnam("nobody") if _IS_ROOT else pwd.getpwuid(os.geteuid())  # Dovecot refuses root
_CONFIG = """
protocols = imap
listen = {host}
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/dovecot.log
ssl = required
ssl_cert = <{folder}/cert.pem
ssl_key = <{folder}/key.pem
default_login_user = {owner.pw_name}
default_internal_user = {owner.pw_name}
default_internal_group = {group}
first_valid_uid = 1
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
auth_username_chars =
auth_username_format = %u
mail_location = maildir:~/Maildir
mail_max_userip_connections = 100
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {folder}/passwords/%u
  mechanisms = {password_mechanisms}
}}
{token_passdb}
userdb {{
  driver = static
  args = uid={owner.pw_uid} gid={owner.pw_gid} home={folder}/homes/%u
}}
namespace inbox {{
  inbox = yes
  separator = /
  {special_folders}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
_serial = count(1)


def letter(subject, text="Hello.", sender="ann@example.org", files=None, **headers):
    """A message's bytes. `in_reply_to="<a@b>"` sets In-Reply-To, and None leaves a header out.

    `files` maps the names of attachments to their bytes.
    """
    message = EmailMessage(SMTP)
    usual = {"from": sender, "to": "me@example.org", "subject": subject, "date": formatdate()}
    for name, value in (usual | {"message_id": f"<{next(_serial)}@example.org>"} | headers).items():
        if value is not None:
            message[name.replace("_", "-").title()] = value
    message.set_content(text)
    for name, data in (files or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def multipart(kind, *parts):
    """The bytes of a message or part, from the bytes of its parts."""
    boundary = b"=%d=" % next(_serial)
    body = b"".join(b"--%s\n%s\n" % (boundary, part) for part in parts)
    header = b'Content-Type: multipart/%s; boundary="%s"' % (kind.encode(), boundary)
    return b"%s\n\n%s--%s--\n" % (header, body, boundary)


class Dovecot:
    """With `introspection_url`, XOAUTH2 tokens are checked there."""

    def __init__(self, introspection_url=None):
        self._introspection_url = introspection_url

    def __enter__(self):
        # Not pytest's folder: socket paths must be short, and Dovecot's user must get in.
        self.folder = Path(tempfile.mkdtemp(prefix="imap-", dir="/tmp"))
        self.folder.chmod(0o755)
        self.ca_file = self.folder / "cert.pem"
        for name in ("passwords", "homes"):
            (self.folder / name).mkdir()
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30"
            " -subj /CN=localhost -keyout key.pem -out cert.pem"
            f" -addext subjectAltName=DNS:localhost,IP:{HOST}"
        )
        subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)
        for _ in range(3):  # another test may take a port before Dovecot does
            if self._start():
                return self
            self._stop()
        raise RuntimeError(f"Dovecot did not start; see {self.folder}")

    def __exit__(self, *_):
        self._stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def new_user(self, password="secret"):
        user = ImapUser(self, f"user{next(_serial)}", password)
        user.write_password(password)
        for part in ("..", "", "cur", "new", "tmp"):
            (user.maildir / part).mkdir(parents=True, exist_ok=True)
            os.chown(user.maildir / part, _OWNER.pw_uid, _OWNER.pw_gid if _IS_ROOT else -1)
        return user

    def _start(self):
        with socket.create_server((HOST, 0)) as one, socket.create_server((HOST, 0)) as other:
            self.tls_port, self.starttls_port = one.getsockname()[1], other.getsockname()[1]
        (self.folder / "dovecot.conf").write_text(self._config())
        # The shell ends Dovecot when our end of the pipe closes, so even if we are killed.
        self._process = subprocess.Popen(
            ["sh", "-c", '{ "$0" -F -c dovecot.conf; kill 0; } & read _; kill 0', PROGRAM],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            process_group=0,
        )
        user, deadline = self.new_user(), time.monotonic() + 30
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError, IMAPClient.Error), user.client():
                return True
            time.sleep(0.05)
        return False

    def _stop(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def _config(self):
        token_passdb = ""
        if self._introspection_url:
            (self.folder / "oauth2.conf").write_text(
                f"introspection_url = {self._introspection_url}\nintrospection_mode = post\n"
                "active_attribute = active\nactive_value = true\nusername_attribute = username\n"
            )
            token_passdb = (
                "passdb {\n driver = oauth2\n mechanisms = xoauth2\n"
                f" args = {self.folder}/oauth2.conf\n}}"
            )
        return _CONFIG.format(
            **vars(self),
            host=HOST,
            owner=_OWNER,
            group=grp.getgrgid(_OWNER.pw_gid).gr_name,
            password_mechanisms="plain" if token_passdb else "plain xoauth2",
            token_passdb=token_passdb,
            special_folders="\n".join(
                f"mailbox {name} {{\n special_use = \\{name}\n auto = subscribe\n}}"
                for name in ("Sent", "Junk", "Trash", "Archive")
            ),
        )


@dataclass
class ImapUser:
    """One mailbox, and what another mail program might do to it."""

    server: Dovecot
    user: str
    password: str

    @property
    def maildir(self):
        return self.server.folder / "homes" / self.user / "Maildir"

    @property
    def login(self):
        command = f"printf '%s\\n' {shlex.quote(self.password)}"
        ca_file = str(self.server.ca_file)
        return Login(
            HOST, self.server.tls_port, self.user, ca_file=ca_file, password_command=command
        )

    def add_command(self, *extra):
        """The arguments of a `mail add` for this mailbox. Those in `extra` win."""
        login = self.login
        return [
            *("mail", "add", "--host", HOST, "--port", str(login.port), "--user", self.user),
            *("--ca-file", login.ca_file, "--password-command", login.password_command),
            *map(str, extra),
        ]

    def set_password(self, password):
        """On the server only: `login` and `add_command` keep the first password."""
        self.write_password(password)
        for _ in range(50):  # Dovecot looks at the file once a second
            with contextlib.suppress(IMAPClient.Error), self.client():
                return
            time.sleep(0.1)

    def write_password(self, password):
        self._accepted = password
        path = self.server.folder / "passwords" / self.user
        changed = path.stat().st_mtime + 2 if path.exists() else time.time()
        path.write_text(
            f"{self.user}:{{PLAIN.b64}}{base64.b64encode(password.encode()).decode()}\n"
        )
        os.utime(path, (changed, changed))  # Dovecot notices a change by the second

    @contextlib.contextmanager
    def client(self, folder=None):
        context = ssl.create_default_context(cafile=self.server.ca_file)
        with IMAPClient(HOST, self.server.tls_port, ssl_context=context, timeout=120) as client:
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.plain_login(self.user, self._accepted)
            if folder:
                if not client.folder_exists(folder):
                    client.create_folder(folder)
                client.select_folder(folder)
            yield client

    def deliver(self, *messages, folder="INBOX", flags=(), received=None):
        with self.client(folder) as client:
            for raw in messages:
                client.append(folder, raw, flags, received)

    def fill_inbox(self, messages):
        """Much quicker than `deliver`, and keeps the order."""
        for raw in messages:
            (self.maildir / "cur" / f"1.M{next(_serial):09}.test:2,").write_bytes(raw)

    def move(self, subject, origin, destination):
        with self.client(destination), self.client(origin) as client:
            client.move(client.search(["SUBJECT", subject]), destination)

    def flag(self, subject, flag, present=True, folder="INBOX"):
        with self.client(folder) as client:
            change = client.add_flags if present else client.remove_flags
            change(client.search(["SUBJECT", subject]), [flag])

    def delete(self, subject, folder="INBOX"):
        with self.client(folder) as client:
            uids = client.search(["SUBJECT", subject])
            client.delete_messages(uids)
            client.uid_expunge(uids)

    def renumber_inbox(self):
        """As when a server is restored from a backup: a new UIDVALIDITY, and other UIDs."""
        with self.client() as client:
            validity = client.folder_status("INBOX")[b"UIDVALIDITY"]
        for index in self.maildir.glob("dovecot*index*"):
            index.unlink()
        (self.maildir / "dovecot-uidlist").write_text(f"3 V{validity + 1000} N2\n")

    def snapshot(self):
        """Every folder's messages, as {folder: {uid: (flags, bytes)}}. Changes nothing."""
        found = {}
        with self.client() as client:
            for _, _, name in client.list_folders():
                client.select_folder(name, readonly=True)
                replies = client.fetch(client.search(), ["FLAGS", "BODY.PEEK[]"])
                found[name] = {
                    uid: (set(reply[b"FLAGS"]) - {b"\\Recent"}, reply[b"BODY[]"])
                    for uid, reply in replies.items()
                }
        return found

    def subjects(self, folder="INBOX", criteria="ALL"):
        with self.client() as client:
            client.select_folder(folder, readonly=True)
            replies = client.fetch(client.search(criteria), ["ENVELOPE"])
        return sorted(reply[b"ENVELOPE"].subject.decode() for reply in replies.values())
