"""The only code that touches the network: one repo's files from Hugging Face or a mirror.

Files are streamed here because `hf_hub_download` neither resumes nor checks a hash.
"""

import os
import queue
import re
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read once, as the library is imported

import httpx2
import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]

from tulkki.errors import DownloadError, Refused
from tulkki.store.installed import COMMIT
from tulkki_engine import CancelToken

T = TypeVar("T")
_POLL_SECONDS = 0.05
_HASH = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


class Dropped(DownloadError):
    """The connection failed; trying again may work."""


@dataclass(frozen=True)
class RemoteFile:
    name: str
    commit: str
    size: int
    hash: str
    """SHA-256 if it has 64 digits; a git blob id if it has 40."""


def cached_folder(repo: str) -> Path | None:
    """The repo's snapshot in the Hugging Face cache, whole or not."""
    config = huggingface_hub.try_to_load_from_cache(repo, "config.json")
    return Path(config).parent if isinstance(config, str) else None


def cached_hash(path: Path) -> str | None:
    """The cache links each file to a blob that is named by its hash, where it can make links."""
    name = path.readlink().name if path.is_symlink() else ""
    return name if _HASH.fullmatch(name) else None


class Repo:
    """All files come from the commit that the first one came from."""

    def __init__(self, repo: str, cancel: CancelToken) -> None:
        self._repo, self._cancel = repo, cancel
        self._endpoint = (os.environ.get("HF_ENDPOINT") or constants.ENDPOINT).rstrip("/")
        self._host = urlsplit(self._endpoint).hostname or self._endpoint
        self._commit: str | None = None

    def find(self, name: str) -> RemoteFile | None:
        def ask() -> Generator[RemoteFile | None]:
            try:
                found = huggingface_hub.get_hf_file_metadata(
                    self._url(name), token=False, timeout=self._timeout, endpoint=self._endpoint
                )
            except HfHubHTTPError as error:
                # Some mirrors answer 403 for a file they lack, in a repo that they do serve.
                if self._commit and error.response.status_code in (403, 404):
                    yield None
                    return
                raise
            commit, digest = self._commit or found.commit_hash or "", found.etag or ""
            if not (COMMIT.fullmatch(commit) and _HASH.fullmatch(digest)) or found.size is None:
                raise self._intercepted()
            self._commit = commit
            yield RemoteFile(name, commit, found.size, digest)

        with self._explained():
            return list(_interruptible(ask, self._cancel)).pop()

    def read(self, file: RemoteFile, start: int) -> Iterator[tuple[int, bytes]]:
        """Chunks with their offsets, which begin at 0 if the server ignores `start`."""

        def stream() -> Generator[tuple[int, bytes]]:
            headers = build_hf_headers(token=False) | {"Accept-Encoding": "identity"}
            if start:
                headers["Range"] = f"bytes={start}-"
            with huggingface_hub.get_session().stream(
                "GET", self._url(file.name), headers=headers, timeout=self._timeout
            ) as response:
                hf_raise_for_status(response)
                if _is_another_page(response, file):
                    raise self._intercepted()
                offset = start if response.status_code == 206 else 0
                for chunk in response.iter_bytes():
                    yield offset, chunk
                    offset += len(chunk)

        with self._explained():
            yield from _interruptible(stream, self._cancel)

    @property
    def _timeout(self) -> float:
        return constants.HF_HUB_DOWNLOAD_TIMEOUT

    def _intercepted(self) -> DownloadError:
        return DownloadError(
            f"{self._host} did not answer like a model hub; "
            "this network may want you to sign in first"
        )

    def _url(self, name: str) -> str:
        return huggingface_hub.hf_hub_url(
            self._repo, name, revision=self._commit, endpoint=self._endpoint
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        host, repo = self._host, self._repo
        try:
            yield
        except OfflineModeIsEnabled:
            raise DownloadError(f"{repo} can't be downloaded while HF_HUB_OFFLINE is set") from None
        except HfHubHTTPError as error:
            status = error.response.status_code
            if status == 429:
                raise DownloadError(f"{host} is limiting downloads; try again in a while") from None
            if status == 511:
                raise self._intercepted() from None
            if status == 404:
                raise Refused(f"{host} does not have {repo} (HTTP 404)") from None
            if status in (401, 403, 410, 451):
                raise Refused(f"{host} refused {repo} (HTTP {status})") from None
            raise DownloadError(f"{host} has a problem (HTTP {status}); try again later") from None
        except (httpx2.ProxyError, ImportError):  # a SOCKS proxy needs a package that we lack
            raise DownloadError(f"could not reach {host} through the proxy") from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            if "CERTIFICATE" in str(error):
                raise DownloadError(f"the certificate of {host} is not trusted here") from None
            raise DownloadError(f"no connection to {host}; check your network") from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError):
            raise DownloadError("HF_ENDPOINT or the proxy setting is not a web address") from None
        except httpx2.HTTPError:
            raise Dropped(f"the connection to {host} was lost; try again to resume") from None


def _is_another_page(response: httpx2.Response, file: RemoteFile) -> bool:
    """A sign-in page would pass for an ignored range, and overwrite what has arrived."""
    headers = response.headers
    if response.status_code == 206:
        return False
    if "Content-Length" in headers and "Content-Encoding" not in headers:
        return headers["Content-Length"] != str(file.size)
    return headers.get("Content-Type", "").lower().startswith("text/html")


def _interruptible(produce: Callable[[], Generator[T]], cancel: CancelToken) -> Iterator[T]:
    """Run `produce` on a thread that can be left behind: nothing interrupts a stalled read."""
    items: queue.Queue[tuple[T] | Exception | None] = queue.Queue(maxsize=64)
    abandoned = threading.Event()

    def run() -> None:
        try:
            for item in produce():
                items.put((item,))
                if abandoned.is_set():
                    return
            items.put(None)
        except Exception as error:
            items.put(error)

    threading.Thread(target=run, name="tulkki-download", daemon=True).start()
    try:
        while True:
            cancel.check()
            try:
                item = items.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if item is None:
                return
            if isinstance(item, Exception):
                raise item
            yield item[0]
    finally:
        abandoned.set()
        with suppress(queue.Empty):
            while True:  # frees a producer that waits for room
                items.get_nowait()
