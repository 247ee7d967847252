"""An OAuth2 provider on loopback that insists on PKCE and replaces each refresh token once used."""

import base64
import hashlib
import json
import secrets
import threading
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx2

from newsfilter_app.records.mail import OAuthService
from tests.support.http_server import Handler, HttpServer

CLIENT_ID = "our-client"


def visit(*urls):
    """Opens the pages in turn, as the browser of a user who agrees to everything would."""

    def browse():
        for url in urls:
            httpx2.get(url, follow_redirects=True, trust_env=False)

    threading.Thread(target=browse, daemon=True).start()


class _Handler(Handler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        answer = {"state": query["state"]} | self.server.consent(query)
        self.reply(status=302, headers={"Location": f"{query['redirect_uri']}?{urlencode(answer)}"})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/introspect":
            user = self.server.access_tokens.get(form["token"])
            answer = {"active": "true" if user else "false", "username": user or ""}
        else:
            answer = self.server.token(form)
        status = 400 if "error" in answer else 200
        self.reply(json.dumps(answer).encode(), status, {"Content-Type": "application/json"})


class TokenServer(HttpServer):
    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = _Handler
        self.service = OAuthService(
            f"{self.origin}/authorize", f"{self.origin}/token", "mail", client_id=CLIENT_ID
        )
        self.reset()

    def reset(self):
        self._codes, self.refresh_tokens, self.access_tokens, self.forms = {}, {}, {}, []
        self.lifetime, self.declines, self.error = 3600, False, None

    def consent(self, query):
        if self.declines or query["client_id"] != CLIENT_ID:
            return {"error": "access_denied"}
        self._codes[code := secrets.token_hex()] = query
        return {"code": code}

    def token(self, form):
        self.forms.append(form)
        if self.error:
            return {"error": self.error}
        if form["grant_type"] == "refresh_token":
            user = self.refresh_tokens.pop(form["refresh_token"], None)
        else:
            user = self._redeem(form)
        if not user or form["client_id"] != CLIENT_ID:
            return {"error": "invalid_grant"}
        access, refresh = secrets.token_hex(), secrets.token_hex()
        self.access_tokens[access] = self.refresh_tokens[refresh] = user
        tokens = {"access_token": access, "refresh_token": refresh}
        return tokens | {"token_type": "Bearer", "expires_in": self.lifetime}

    def _redeem(self, form):
        asked = self._codes.pop(form["code"])
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        proof = "S256", base64.urlsafe_b64encode(digest).rstrip(b"=").decode(), form["redirect_uri"]
        expected = asked["code_challenge_method"], asked["code_challenge"], asked["redirect_uri"]
        return asked["login_hint"] if proof == expected else None
