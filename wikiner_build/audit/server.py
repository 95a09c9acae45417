"""Serves the judging page to one judge, on this machine only."""

import os
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import msgspec

from wikiner_build.audit.items import KEYS, PAIR_KEYS, Item, Mention, Sentence, Verdict
from wikiner_build.audit.session import Audit
from wikiner_build.audit.sheets import guidelines
from wikiner_build.errors import InputError

_PACKAGE = Path(__file__).parent.parent
_FILES = {
    "/": ("audit/page/index.html", "text/html"),
    "/judge.js": ("audit/page/judge.js", "text/javascript"),
    "/judge.css": ("audit/page/judge.css", "text/css"),
    "/base.css": ("reports/templates/base.css", "text/css"),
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


class _Request(msgspec.Struct):
    session: str  # as the page was given it, so that a stale page writes nothing
    key: str = ""
    verdict: Verdict = ""


class JudgingServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port

    def __init__(self, audit: Audit, judge: str, port: int) -> None:
        self.judge, self.log, self.sample = judge, audit.store.log(judge), audit.current()
        self.items = {item.key: item for item in self.sample.by_id().values()}
        self.session = f"{self.sample.name} {judge}"
        self.log.entries()  # a damaged log is reported now, in the terminal
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            fix = "choose another with --port; --port 0 takes any free one"
            raise InputError(f"cannot serve on port {port}", str(error.strerror), fix) from None
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def state(self) -> dict[str, Any]:
        return {
            "judge": self.judge,
            "session": self.session,
            "keys": PAIR_KEYS if self.sample.pairs else KEYS,
            "guidelines": guidelines(self.sample),
            "items": [
                {"key": key, **msgspec.to_builtins(item)} for key, item in self.items.items()
            ],
            "verdicts": {k: e.verdict for k, e in self.log.entries().items() if k in self.items},
        }

    def undo(self) -> dict[str, Any]:
        key = self.log.undo(self.items, self.sample.build)
        earlier = self.log.entries().get(key or "")
        return {"key": key, "verdict": earlier and earlier.verdict}


def _fits(verdict: Verdict, item: Item | None) -> bool:
    if isinstance(item, Sentence):
        return isinstance(verdict, list) and all(
            item.is_untagged(span, verdict[:number]) for number, span in enumerate(verdict)
        )
    return isinstance(item, Mention) and verdict in item.keys.values()


class _Handler(BaseHTTPRequestHandler):
    server: JudgingServer
    timeout = 30

    def do_GET(self) -> None:
        if not self._is_local():
            self._refuse(HTTPStatus.FORBIDDEN, f"open {self.server.url}")
        elif self.path == "/state":
            self._send(HTTPStatus.OK, msgspec.json.encode(self.server.state()))
        elif self.path in _FILES:
            name, kind = _FILES[self.path]
            self._send(HTTPStatus.OK, (_PACKAGE / name).read_bytes(), kind)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "no such page")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > _LARGEST_REQUEST:
            return self._refuse(HTTPStatus.BAD_REQUEST, "the request is too long, or has no length")
        body = self.rfile.read(int(length))
        if not self._is_local() or self.headers["Origin"] != f"http://{self.headers['Host']}":
            return self._refuse(HTTPStatus.FORBIDDEN, "only the judging page may write")
        try:
            return self._write(msgspec.json.decode(body, type=_Request))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except (InputError, OSError) as error:
            return self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))

    def _write(self, request: _Request) -> None:
        server = self.server
        if request.session != server.session:
            self._refuse(HTTPStatus.CONFLICT, "the server has another sample or judge now; reload")
        elif self.path == "/undo":
            self._send(HTTPStatus.OK, msgspec.json.encode(server.undo()))
        elif self.path == "/verdict" and _fits(request.verdict, server.items.get(request.key)):
            server.log.add({request.key: request.verdict}, server.sample.build)
            self._send(HTTPStatus.OK, b"{}")
        else:
            self._refuse(HTTPStatus.BAD_REQUEST, "no such item or verdict")

    def _is_local(self) -> bool:
        """Another site can point its own name at this machine. Any port will do, for SSH."""
        return self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")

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
