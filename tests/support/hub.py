"""A real HTTP server on loopback that speaks the hub's protocol, and can misbehave."""

import gzip
import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin, urlsplit

from tests.support.models import MODELS

COMMIT = "a" * 40
BIG = 1_000_000
STORED, BUCKET = "/stored", "/bucket"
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
        self.bucket = {}
        """Files by their paths, as Mozilla's storage serves them."""
        self.commit = COMMIT
        self.faults = []
        """What goes wrong with the next GETs of weights: drop, nothing, stall, silence, corrupt,
        ignore-range, portal, unsized-portal, portal-redirect, endless, or a status."""
        self.head_faults = []
        """What the next HEADs get: nothing, or a status."""
        self.habits = set()
        """How sound answers are given: cache-redirect, absolute, chunked, unsized, unsized-head,
        empty-head, gzip, no-ranges, weak-etag, bare-etag, sha1-etag, opaque-etag; and with a
        `cdn`, no-linked-size and xet."""
        self.cdn = None
        """The address of another hub, to which large files are redirected with their metadata."""
        self.renamed = {}
        self.wait_headers = {"Retry-After": 0}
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
        if self.command == "HEAD" and hub.head_faults:
            fault = hub.head_faults.pop(0)
            return None if fault == "nothing" else self._refuse(fault)
        if path.startswith(BUCKET):
            body = hub.bucket.get(path.removeprefix(f"{BUCKET}/"))
            return self._refuse(404) if body is None else self._serve(body, "/model." in path, {})
        is_stored = path.startswith(STORED)
        repo, _, rest = path.removeprefix(STORED)[1:].partition("/resolve/")
        if repo in hub.renamed:
            return self._redirect(307, f"/{hub.renamed[repo]}/resolve/{rest}", {})
        body = hub.repos.get(repo, {}).get(rest.partition("/")[2])
        if repo in hub.statuses or body is None:
            return self._refuse(hub.statuses.get(repo, 404))
        big = len(body) > BIG or path.endswith((".bin", ".safetensors"))
        if is_stored:  # only the first hop knows the commit and the hash
            return self._serve(body, big, {"ETag": f'"{"f" * 64}"'})
        commit, tag = {"X-Repo-Commit": hub.commit}, self._tag(body, big)
        linked = commit | {"X-Linked-ETag": tag}
        if big and hub.cdn:
            return self._redirect(302, f"{hub.cdn}{STORED}{path}?sig=x", linked | self._lfs(body))
        if not big and "cache-redirect" in hub.habits:
            return self._redirect(307, f"{STORED}{path}?etag=x", linked)
        if big and hub.redirect_to and self.command == "GET":
            return self._redirect(302, hub.redirect_to + path, {})
        return self._serve(body, big, commit | {"ETag": tag})

    do_GET = do_HEAD = _answer

    def _tag(self, body, big):
        habits = self.server.habits
        digest = hashlib.sha256(body) if big else hashlib.sha1(b"blob %d\0" % len(body) + body)
        tag = (hashlib.sha1(body) if "sha1-etag" in habits else digest).hexdigest()
        if "opaque-etag" in habits:
            tag = f"{tag[:8]}-{len(body):x}"
        if "weak-etag" in habits:
            return f'W/"{tag}"'
        return tag if "bare-etag" in habits else f'"{tag}"'

    def _lfs(self, body):
        hub = self.server
        headers = {} if "no-linked-size" in hub.habits else {"X-Linked-Size": len(body)}
        if "xet" in hub.habits:
            link = f'<{hub.url}/api/xet-read-token>; rel="xet-auth"'
            headers |= {"X-Xet-Hash": "f" * 64, "Link": link}
        return headers

    def _serve(self, body, big, headers):
        hub, is_get = self.server, self.command == "GET"
        fault = hub.faults.pop(0) if big and hub.faults and is_get else None
        if isinstance(fault, int):
            return self._refuse(fault)
        if fault and "portal" in fault:
            return self._ask_to_sign_in(fault)
        if "gzip" in hub.habits:  # a range then counts compressed bytes
            body, headers = gzip.compress(body, 1, mtime=0), headers | {"Content-Encoding": "gzip"}
        start = 0 if fault == "ignore-range" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        if start and (start >= len(body) or "no-ranges" in hub.habits):
            return self._refuse(416)
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        if "chunked" in hub.habits:
            self.protocol_version = "HTTP/1.1"
            headers |= {"Transfer-Encoding": "chunked", "Connection": "close"}
        elif "empty-head" in hub.habits and not is_get:
            headers["Content-Length"] = 0
        elif "unsized" not in hub.habits and (is_get or "unsized-head" not in hub.habits):
            headers["Content-Length"] = len(body) - start
        self._start(206 if start else 200, headers)
        if is_get:
            with suppress(ConnectionError):
                self._send(body[start:], fault)
        return None

    def _redirect(self, status, location, headers):
        if "absolute" in self.server.habits:
            location = urljoin(self.server.url, location)
        note = f"Redirecting to {location}".encode()  # its length is not the file's
        self._start(status, headers | {"Location": location, "Content-Length": len(note)})
        if self.command == "GET":
            self.wfile.write(note)

    def _refuse(self, status):
        self._start(status, {"Content-Length": 0} | self.server.wait_headers)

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
        self._write(b"" if fault in ("nothing", "silence") else body[:half])
        if fault in ("stall", "silence"):
            self.server.stalled.set()
            resume.wait(120)
        if fault in ("drop", "nothing"):
            return
        self._write(bytes(len(body) - half) if fault == "corrupt" else body[half:])
        while fault == "endless":
            self._write(body)
        if "chunked" in self.server.habits:
            self.wfile.write(b"0\r\n\r\n")

    def _write(self, data):
        is_chunk = data and "chunked" in self.server.habits
        self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data) if is_chunk else data)
