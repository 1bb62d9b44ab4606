"""The only code that touches the network: a model's files from the hub, Mozilla or a mirror.

The requests are made here. `hf_hub_download` neither resumes nor checks a hash, and the library's
client and telemetry are process-wide, so they belong to any program that imports Tulkki.
"""

import math
import os
import re
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import httpx2
import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from tulkki.errors import DownloadError, Refused
from tulkki.messages import tr, tr_count, tr_later
from tulkki.models.installed import COMMIT
from tulkki.models.waiting import interruptible, pause
from tulkki_engine import CancelToken

T = TypeVar("T")
_HASH = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_CONTENT_RANGE = re.compile(r"bytes (\d{1,20})-\d+/(\d{1,20})?")
_HUBS = ("huggingface.co", "hf.co")  # a mirror may send a request on to these
_HEADERS = {"User-Agent": "tulkki", "Accept-Encoding": "identity"}
_SENT_PAGE = tr_later(
    "{host} sent the download on to {server}, which sent a web page instead of the file"
)
_ANSWERED = tr_later("{host} sent the download on to {server}, which answered HTTP {status}")
_UNREACHABLE = tr_later("{host} sent the download on to {server}, which can't be reached")
_DROPS = tr_later("{host} sent the download on to {server}, which keeps dropping the connection")
_CHUNK = 2**20
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_PAUSES_SECONDS = (0.5, 1, 2, 4, 8)
_LONGEST_PAUSE_SECONDS = 60
TRIES_WITHOUT_PROGRESS = 3


class Dropped(DownloadError):
    """The connection failed; trying again may work."""


@dataclass(frozen=True)
class RemoteFile:
    """What the server says of a file before it is fetched."""

    name: str
    commit: str
    size: int | None
    hash: str | None
    """SHA-256 if it has 64 digits; SHA-1 if it has 40. Some mirrors' ETags are neither."""


class ReceivedBytes(NamedTuple):
    """A part of a file, and the size of the whole if that has been stated."""

    offset: int
    data: bytes
    file_size: int | None


def cached_folder(repo: str) -> Path | None:
    """The repo's snapshot in the Hugging Face cache, whole or not."""
    config = huggingface_hub.try_to_load_from_cache(repo, "config.json")
    return Path(config).parent if isinstance(config, str) else None


def cached_hash(path: Path) -> str | None:
    """The cache links each file to a blob that is named by its hash, where it can make links."""
    name = path.readlink().name if path.is_symlink() else ""
    return name if _HASH.fullmatch(name) else None


class FileServer(ABC):
    """One model's files at `endpoint`, unless the environment's `variable` names a mirror."""

    def __init__(self, model_id: str, variable: str, endpoint: str, cancel: CancelToken) -> None:
        self._model_id, self._variable, self._cancel = model_id, variable, cancel
        self._endpoint = (os.environ.get(variable) or endpoint).rstrip("/")
        self._host = urlsplit(self._endpoint).hostname or self._endpoint

    def read(self, file: RemoteFile, start: int) -> Iterator[ReceivedBytes]:
        """The chunks begin before `start` if the server can't begin there."""
        return self._patiently(lambda: self._stream(file, start))

    @cached_property
    def _client(self) -> httpx2.Client:
        if constants.is_offline_mode():
            raise DownloadError(
                tr("{model} can't be downloaded while HF_HUB_OFFLINE is set", model=self._model_id)
            )
        client = httpx2.Client(headers=_HEADERS)
        weakref.finalize(self, client.close)
        return client

    def _answer(self, ask: Callable[[], Generator[T]]) -> T:
        for _ in range(TRIES_WITHOUT_PROGRESS - 1):
            with suppress(Dropped):
                return list(self._patiently(ask)).pop()
        return list(self._patiently(ask)).pop()

    def _stream(self, file: RemoteFile, start: int) -> Generator[ReceivedBytes]:
        url, headers = self._url(file.name), {"Range": f"bytes={start}-"} if start else {}
        with self._client.stream(
            "GET", url, headers=headers, timeout=self._timeout, follow_redirects=True
        ) as response:
            offset, size = _extent(response, start)
            is_compressed_part = response.status_code == 206 and _is_compressed(response)
            if start and (response.status_code == 416 or is_compressed_part or offset > start):
                yield from self._stream(file, 0)
                return
            response.raise_for_status()
            if offset > start or _is_another_page(response, size, file):
                elsewhere = self._file_server(response.request)
                raise self._blocked(elsewhere, _SENT_PAGE) if elsewhere else self._intercepted()
            for data in response.iter_bytes():
                for first in range(0, len(data), _CHUNK):  # one read may decompress to a lot
                    yield ReceivedBytes(
                        offset + first, data[first : first + _CHUNK], file.size or size
                    )
                offset += len(data)

    def _patiently(self, request: Callable[[], Generator[T]]) -> Iterator[T]:
        """Asks again while the server is busy, unless it wants a long wait."""
        with self._explained():
            for usual in _PAUSES_SECONDS:
                try:
                    yield from interruptible(request, self._cancel)
                    return
                except httpx2.HTTPStatusError as error:
                    seconds = _wait_asked(error.response, usual)
                    is_passing = error.response.status_code in _PASSING_STATUSES
                    if not is_passing or seconds > _LONGEST_PAUSE_SECONDS:
                        raise
                pause(seconds, self._cancel)
            yield from interruptible(request, self._cancel)

    @property
    def _timeout(self) -> float:
        return constants.HF_HUB_DOWNLOAD_TIMEOUT

    @abstractmethod
    def _url(self, name: str) -> str: ...

    def _file_server(self, request: httpx2.Request) -> str | None:
        """The host that the hub sent this request on to, if it did."""
        host = request.url.netloc
        return None if host == httpx2.URL(self._endpoint).netloc else host.decode()

    def _intercepted(self) -> DownloadError:
        return DownloadError(
            tr(
                "{host} did not answer like a model hub; this network may want you to "
                "sign in first",
                host=self._host,
            )
        )

    def _blocked(
        self, server: str, problem: str, kind: type[DownloadError] = DownloadError, status: int = 0
    ) -> DownloadError:
        cause = tr(problem, host=self._host, server=server, status=status)
        return kind(
            tr("{cause}; a firewall, proxy or sign-in page may be blocking that host", cause=cause)
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except httpx2.HTTPStatusError as error:
            raise self._bad_status(error.response) from None
        except ImportError:  # a SOCKS proxy needs a package that we lack
            raise DownloadError(
                tr("could not reach {host} through the proxy", host=self._host)
            ) from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError):
            raise DownloadError(
                tr("{variable} or the proxy setting is not a web address", variable=self._variable)
            ) from None
        except httpx2.RequestError as error:
            raise self._bad_connection(error) from None

    def _bad_status(self, response: httpx2.Response) -> DownloadError:
        status, elsewhere = response.status_code, self._file_server(response.request)
        host = elsewhere or self._host
        if status == 429:
            minutes = math.ceil(_wait_asked(response, 0) / 60)
            if minutes <= 1:
                return DownloadError(
                    tr("{host} is limiting downloads; try again in a while", host=host)
                )
            return DownloadError(
                tr_count(
                    "{host} is limiting downloads; try again in {n} minute",
                    "{host} is limiting downloads; try again in {n} minutes",
                    minutes,
                    host=host,
                )
            )
        if elsewhere and response.request.method == "GET":  # a HEAD only goes on to another hub
            return self._blocked(elsewhere, _ANSWERED, status=status)
        if status == 407:
            return DownloadError(
                tr("could not reach {host} through the proxy, which wants a password", host=host)
            )
        if status == 511:
            return self._intercepted()
        if status == 404:
            return Refused(
                tr("{host} does not have {model} (HTTP 404)", host=host, model=self._model_id)
            )
        if status in (401, 403, 410, 451):
            return Refused(
                tr(
                    "{host} refused {model} (HTTP {status})",
                    host=host,
                    model=self._model_id,
                    status=status,
                )
            )
        return DownloadError(
            tr("{host} has a problem (HTTP {status}); try again later", host=host, status=status)
        )

    def _bad_connection(self, error: httpx2.RequestError) -> DownloadError:
        try:
            elsewhere = self._file_server(error.request)
        except RuntimeError:  # the error belongs to no one request
            elsewhere = None
        host = elsewhere or self._host
        if "CERTIFICATE" in str(error):
            return DownloadError(tr("the certificate of {host} is not trusted here", host=host))
        if isinstance(error, httpx2.ProxyError | httpx2.ConnectError | httpx2.ConnectTimeout):
            if elsewhere:
                return self._blocked(elsewhere, _UNREACHABLE)
            if isinstance(error, httpx2.ProxyError):
                return DownloadError(tr("could not reach {host} through the proxy", host=host))
            return DownloadError(tr("no connection to {host}; check your network", host=host))
        if elsewhere:
            return self._blocked(elsewhere, _DROPS, Dropped)
        return Dropped(tr("the connection to {host} was lost; try again to resume", host=host))


class Repo(FileServer):
    """A model on the hub. All files come from the commit that the first one came from."""

    def __init__(self, repo: str, cancel: CancelToken) -> None:
        super().__init__(repo, "HF_ENDPOINT", constants.ENDPOINT, cancel)
        self._commit: str | None = None

    def find(self, name: str) -> RemoteFile | None:
        def ask() -> Generator[RemoteFile | None]:
            response = self._head(name)
            # Some mirrors answer 403 for a file they lack, in a repo that they do serve.
            if self._commit and response.status_code in (403, 404):
                yield None
                return
            if response.is_error:
                response.raise_for_status()
            commit = self._commit or response.headers.get("X-Repo-Commit", "")
            tag = response.headers.get("X-Linked-ETag") or response.headers.get("ETag", "")
            tag = tag.removeprefix("W/").strip('"').lower()
            if not (COMMIT.fullmatch(commit) and tag):
                raise self._intercepted()
            self._commit = commit
            yield RemoteFile(name, commit, _size(response), tag if _HASH.fullmatch(tag) else None)

        return self._answer(ask)

    def _head(self, name: str) -> httpx2.Response:
        """Only a hub describes a file, so a redirect to any other host is the answer itself."""
        response = self._client.head(self._url(name), timeout=self._timeout)
        for _ in range(self._client.max_redirects):
            onward = response.next_request
            if not onward or "X-Linked-ETag" in response.headers:
                break
            if self._file_server(onward) and onward.url.host not in _HUBS:
                break
            response = self._client.send(onward)
        return response

    def _url(self, name: str) -> str:
        return f"{self._endpoint}/{self._model_id}/resolve/{self._commit or 'main'}/{name}"


class Bucket(FileServer):
    """Storage that only serves files by their paths, as Mozilla's does."""

    def find(self, path: str) -> RemoteFile:
        def ask() -> Generator[RemoteFile]:
            url = self._url(path)
            response = self._client.head(url, timeout=self._timeout, follow_redirects=True)
            response.raise_for_status()
            if _is_web_page(response):
                raise self._intercepted()
            yield RemoteFile(path, "", None if _is_compressed(response) else _size(response), None)

        return self._answer(ask)

    def _url(self, name: str) -> str:
        return f"{self._endpoint}/{name}"


def _wait_asked(response: httpx2.Response, otherwise: float) -> float:
    limit = parse_ratelimit_headers(response.headers)
    if limit and limit.remaining == 0:
        return limit.reset_in_seconds
    seconds = response.headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else otherwise


def _size(head: httpx2.Response) -> int | None:
    """A redirect's length is its own, and some servers give every HEAD a length of 0."""
    length = "" if head.is_redirect else head.headers.get("Content-Length", "")
    stated = head.headers.get("X-Linked-Size") or length
    return (int(stated) or None) if stated.isdecimal() else None


def _is_compressed(response: httpx2.Response) -> bool:
    return response.headers.get("Content-Encoding", "identity").lower() != "identity"


def _extent(response: httpx2.Response, start: int) -> tuple[int, int | None]:
    """Where in the file the body begins, and the file's size if the answer states it."""
    if response.status_code == 206:
        stated = _CONTENT_RANGE.match(response.headers.get("Content-Range", ""))
        return (int(stated[1]), int(stated[2]) if stated[2] else None) if stated else (start, None)
    length = response.headers.get("Content-Length", "")
    return 0, int(length) if length.isdecimal() and not _is_compressed(response) else None


def _is_another_page(response: httpx2.Response, size: int | None, file: RemoteFile) -> bool:
    """A sign-in page would pass for an ignored range, and overwrite what has arrived."""
    if response.status_code == 206:
        return False
    if size is not None and file.size is not None:
        return size != file.size
    return _is_web_page(response)


def _is_web_page(response: httpx2.Response) -> bool:
    return response.headers.get("Content-Type", "").lower().startswith("text/html")
