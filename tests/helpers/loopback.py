"""A mirror on loopback that misbehaves on request, and the only address that tests can reach."""

import hashlib
import json
import os
import socket
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

HOST = "127.0.0.1"


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__((HOST, 0), Handler)
        self.url = f"http://{HOST}:{self.server_port}"
        self.files = {}
        self.faults = defaultdict(list)  # by path; each GET uses one up
        self.requests = []

    def gets(self, path):
        return [seen for seen in self.requests if (seen.method, seen.path) == ("GET", path)]

    def add_classic(self, date, parts, status="done", wiki="enwiki"):
        """Returns the parts' paths. The status file lists them backwards, with their indexes."""
        stem, folder = f"{wiki}-{date}-pages-articles-multistream", f"/{wiki}/{date}"
        names, listed = [], {}
        for n, data in enumerate(parts, 1):
            number, pages = (n, f"-p{n * 50}p{n * 50 + 49}") if len(parts) > 1 else ("", "")
            names.append(f"{stem}{number}.xml{pages}.bz2")
            for name in (names[-1], f"{stem}-index{number}.txt{pages}.bz2"):
                self.files[f"{folder}/{name}"] = data
                sums = {each: hashlib.new(each, data).hexdigest() for each in ("md5", "sha1")}
                listed = {name: {"size": len(data), "url": f"{folder}/{name}", **sums}} | listed
        jobs = {
            "articlesmultistreamdump": {"status": status, "files": listed},
            "metahistory7zdump": {"status": "waiting", "updated": ""},
        }
        text = json.dumps({"jobs": jobs, "version": "0.8"})
        self.files[f"{folder}/dumpstatus.json"] = text.encode()
        return [f"{folder}/{name}" for name in names]

    def add_tables(self, date, wiki, **jobs):
        """To a classic dump. Each job has the name and the content of one file."""
        folder = f"/{wiki}/{date}"
        status = json.loads(self.files[f"{folder}/dumpstatus.json"])
        for job, (table, data) in jobs.items():
            name = f"{wiki}-{date}-{table}.sql.gz"
            self.files[f"{folder}/{name}"] = data
            listed = {"size": len(data), "sha1": hashlib.sha1(data).hexdigest()}
            status["jobs"][job] = {"status": "done", "files": {name: listed}}
        self.files[f"{folder}/dumpstatus.json"] = json.dumps(status).encode()

    def add_export(self, date, parts, whole=True):
        folder = f"/other/mediawiki_content_current/enwiki/{date}/xml/bzip2"
        names = [f"enwiki-{date}-p{n * 50}p{n * 50 + 49}.xml.bz2" for n in range(1, len(parts) + 1)]
        files = dict(zip(names, parts, strict=True))
        return self.add_summed(folder, files, "sha256", "SHA256SUMS" if whole else "other")

    def add_summed(self, folder, files, algorithm, listing):
        self.files |= {f"{folder}/{name}": data for name, data in files.items()}
        lines = [f"{hashlib.new(algorithm, files[n]).hexdigest()}  {n}\n" for n in sorted(files)]
        self.files[f"{folder}/{listing}"] = "".join(lines).encode()
        return [f"{folder}/{name}" for name in files]

    def body(self, path):
        if not path.endswith("/"):
            return self.files.get(path)
        below = {name[len(path) :].split("/")[0] for name in self.files if name.startswith(path)}
        links = "".join(f'<a href="{name}/">{name}/</a>\n' for name in ["..", "latest", *below])
        return links.encode() if below else None


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror, wanted = self.server, self.headers["Range"]
        seen = {"method": self.command, "path": self.path, "range": wanted, "at": time.monotonic()}
        mirror.requests.append(SimpleNamespace(**seen, agent=self.headers["User-Agent"]))
        faults = mirror.faults[self.path]
        fault = faults.pop(0) if faults and self.command == "GET" else {}
        fault.get("first", int)()
        body = fault.get("body", mirror.body(self.path))
        if "status" in fault or body is None:
            return self.answer(fault.get("status", 404), fault.get("headers", {}), b"")
        status, headers = 200, {}
        if wanted and fault.get("ranges", True):
            start = fault.get("start", int(wanted.removeprefix("bytes=").rstrip("-")))
            status, headers = 206, {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}
            body = body[start:]
        if fault.get("length", True):
            headers["Content-Length"] = len(body)
        return self.answer(status, headers, body[: fault.get("cut")])

    do_HEAD = do_GET

    def answer(self, status, headers, body):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def only_mirror(monkeypatch):
    """While it runs, no proxy is used, and no other name or port can be looked up or reached."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "*")  # macOS and Windows also have proxies in their settings
    with Mirror() as mirror:
        allowed = (HOST, mirror.server_port)
        look_up, connect = socket.getaddrinfo, socket.socket.connect

        def guarded_look_up(host, port, *rest, **options):
            assert (host, port) == allowed, f"a test looked up {host}:{port}"
            return look_up(host, port, *rest, **options)

        def guarded_connect(self, address):
            assert address == allowed, f"a test connected to {address}"
            return connect(self, address)

        monkeypatch.setattr(socket, "getaddrinfo", guarded_look_up)
        monkeypatch.setattr(socket.socket, "connect", guarded_connect)
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()
