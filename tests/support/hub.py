"""A real HTTP server on loopback that speaks the hub's protocol, and can misbehave."""

import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.models import MODELS

COMMIT = "a" * 40
BIG = 1_000_000
SIGN_IN_PAGE = b"<html>Sign in to use this network</html>"


class Hub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def reset(self):
        self.repos, self.statuses, self.requests = {}, {}, []
        self.commit = COMMIT
        self.faults = []
        """What goes wrong with the next GETs of weights: drop, nothing, stall, silence, corrupt,
        ignore-range, portal, unsized-portal, portal-redirect, or a status."""
        self.is_portal = False
        self.redirect_to = None
        self.stalled, self.resume = threading.Event(), threading.Event()

    def publish(self, repo, model):
        files = {path.name: path.read_bytes() for path in (MODELS / model).iterdir()}
        self.repos[repo] = files | {"tf_model.h5": b"never needed"}
        return self.repos[repo]

    def gets(self, name):
        return [h for method, path, h in self.requests if method == "GET" and path.endswith(name)]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _answer(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append((self.command, path, dict(self.headers)))
        if hub.is_portal or path == "/sign-in":
            return self._ask_to_sign_in("portal")
        repo, _, rest = path[1:].partition("/resolve/")
        body = hub.repos.get(repo, {}).get(rest.partition("/")[2])
        if repo in hub.statuses or body is None:
            return self._start(hub.statuses.get(repo, 404), {"Content-Length": 0})
        big = len(body) > BIG or path.endswith((".bin", ".safetensors"))
        digest = hashlib.sha256(body) if big else hashlib.sha1(b"blob %d\0" % len(body) + body)
        headers = {"X-Repo-Commit": hub.commit, "ETag": f'"{digest.hexdigest()}"'}
        if big and hub.redirect_to and self.command == "GET":
            return self._start(302, {"Location": hub.redirect_to + path, "Content-Length": 0})
        fault = hub.faults.pop(0) if big and hub.faults and self.command == "GET" else None
        if isinstance(fault, int):
            return self._start(fault, {"Content-Length": 0})
        if fault and "portal" in fault:
            return self._ask_to_sign_in(fault)
        start = 0 if fault == "ignore-range" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        self._start(206 if start else 200, headers | {"Content-Length": len(body) - start})
        if self.command == "GET":
            with suppress(ConnectionError):
                self._send(body[start:], fault)
        return None

    do_GET = do_HEAD = _answer

    def _ask_to_sign_in(self, how):
        if how == "portal-redirect":
            self._start(302, {"Location": "/sign-in", "Content-Length": 0})
            return
        size = {} if how == "unsized-portal" else {"Content-Length": len(SIGN_IN_PAGE)}
        self._start(200, {"Content-Type": "text/html"} | size)
        if self.command == "GET":
            with suppress(ConnectionError):
                self.wfile.write(SIGN_IN_PAGE)

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send(self, body, fault):
        resume, half = self.server.resume, len(body) // 2
        self.wfile.write(b"" if fault in ("nothing", "silence") else body[:half])
        if fault in ("stall", "silence"):
            self.server.stalled.set()
            resume.wait(120)
        if fault not in ("drop", "nothing"):
            self.wfile.write(bytes(len(body) - half) if fault == "corrupt" else body[half:])
