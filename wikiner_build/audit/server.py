"""Serves the judging page to one judge, on this machine only."""

import os
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import msgspec

from wikiner_build.audit.judging import Change, Judging, Refused
from wikiner_build.base.errors import InputError

_PACKAGE = Path(__file__).parent.parent
_FILES = {
    "/": ("audit/page/index.html", "text/html"),
    "/judge.js": ("audit/page/judge.js", "text/javascript"),
    "/marks.js": ("audit/page/marks.js", "text/javascript"),
    "/view.js": ("audit/page/view.js", "text/javascript"),
    "/judge.css": ("audit/page/judge.css", "text/css"),
    "/base.css": ("base/reports/templates/base.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LARGEST_REQUEST = 1 << 16


class JudgingServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port

    def __init__(self, judging: Judging, port: int) -> None:
        self.judging = judging
        # Keeps out other accounts and sites, and pages that an earlier server gave.
        self.token = secrets.token_hex(16)
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            fix = "choose another with --port; --port 0 takes any free one"
            raise InputError(f"cannot serve on port {port}", str(error.strerror), fix) from None
        self.url = f"http://127.0.0.1:{self.server_port}/?token={self.token}"


class _Handler(BaseHTTPRequestHandler):
    server: JudgingServer
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):  # the page has given up waiting
            super().handle()

    def do_GET(self) -> None:
        if file := _FILES.get(urlsplit(self.path).path):  # these hold nothing of the audit
            self._send(HTTPStatus.OK, (_PACKAGE / file[0]).read_bytes(), file[1])
        else:
            self._answer()

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > _LARGEST_REQUEST:
            self._refuse(HTTPStatus.BAD_REQUEST, "the request is too long, or has no length")
        else:
            self._answer(self.rfile.read(int(length)))

    def _answer(self, body: bytes = b"") -> None:
        judging, url = self.server.judging, urlsplit(self.path)
        token = parse_qs(url.query).get("token", [""])[0]
        if not secrets.compare_digest(token.encode(), self.server.token.encode()):
            reason = "open the whole address that `audit serve` printed; it is new at each start"
            return self._refuse(HTTPStatus.FORBIDDEN, reason)
        try:
            match self.command, url.path:
                case "GET", "/state":
                    reply = judging.state()
                case "POST", "/verdict":
                    reply = judging.add(msgspec.json.decode(body, type=Change))
                case "POST", "/undo":
                    reply = judging.undo(msgspec.json.decode(body, type=Change))
                case _:
                    return self._refuse(HTTPStatus.NOT_FOUND, "no such page")
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except Refused as error:
            return self._refuse(HTTPStatus.CONFLICT, str(error))
        except (InputError, OSError) as error:
            return self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
        return self._send(HTTPStatus.OK, msgspec.json.encode(reply))

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, reason.encode(), "text/plain")

    def _send(self, status: HTTPStatus, body: bytes, kind: str = "application/json") -> None:
        self.send_response(status)
        content = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | content).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each key press would bury the address."""
