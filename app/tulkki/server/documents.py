"""Files that wait, are being translated, or wait to be fetched. They are only ever in memory."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from queue import Empty, SimpleQueue

from werkzeug.exceptions import NotFound, TooManyRequests

from tulkki.server import limits
from tulkki.server.access import is_same_secret
from tulkki.server.uploads import Upload
from tulkki.session.request import TranslationRequest
from tulkki.session.unattended import UnattendedSession
from tulkki_engine import CancelToken

Failure = tuple[int, str]
_SWEEP_SECONDS = 30
_TELLING_SHARE = 0.1


class SentDocument:
    """One file, from its upload until it expires."""

    def __init__(self, upload: Upload, request: TranslationRequest, cancel: CancelToken) -> None:
        self.id, self.key = secrets.token_hex(16).upper(), secrets.token_hex(32).upper()
        self.request, self.cancel = replace(request, saved_as=upload.saved_as), cancel
        self.name = upload.name
        self.saved_name = f"{upload.name.stem}.{request.target}{upload.saved_as}"
        self.data = upload.data
        """The original, and in the end the translation."""
        self.failure: Failure | None = None
        self.started: float | None = None
        self.expires = float("inf")
        self.ended = threading.Event()
        self.done = self.characters = 0

    def note_progress(self, done: int, characters: int) -> None:
        self.done, self.characters = done, characters

    @property
    def seconds_left(self) -> int | None:
        """Not from the first sentences: they are short, and have waited for their whole batch."""
        if self.started is None or self.done <= _TELLING_SHARE * self.characters:
            return None
        return round((time.monotonic() - self.started) * (self.characters / self.done - 1))


class DocumentQueue:
    """Translates one file at a time, on a thread of its own, so that texts need not wait."""

    def __init__(
        self,
        session: UnattendedSession,
        explain: Callable[[Exception], Failure],
        count: Callable[[int], object],
    ) -> None:
        self._session, self._explain, self._count = session, explain, count
        self._documents: dict[str, SentDocument] = {}
        self._lock = threading.Lock()
        self._waiting: SimpleQueue[SentDocument | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="tulkki-documents", daemon=True)
        self._thread.start()

    def add(self, upload: Upload, request: TranslationRequest, cancel: CancelToken) -> SentDocument:
        pairs = self._session.pairs()
        if request.source:  # so that a missing model is told at once
            pairs.route_of_document(request.source, pairs.written_as(request.target or ""))
        document = SentDocument(upload, request, cancel)
        self._sweep()
        with self._lock:
            held = [*self._documents.values(), document]
            if sum(not each.ended.is_set() for each in held) > limits.MAX_WAITING_FILES:
                raise TooManyRequests("too many files are waiting; try again later")
            if sum(len(each.data) for each in held) > limits.MAX_HELD_BYTES:
                raise TooManyRequests("too many files have not been fetched; try again later")
            self._documents[document.id] = document
        self._waiting.put(document)
        return document

    def find(self, document_id: str, key: str) -> SentDocument:
        self._sweep()
        if (document := self._documents.get(document_id)) and is_same_secret(key, document.key):
            return document
        raise NotFound("there is no such document; it may have expired")

    def forget(self, document: SentDocument) -> None:
        document.cancel.cancel()
        with self._lock:
            self._documents.pop(document.id, None)

    def close(self) -> None:
        for document in list(self._documents.values()):
            self.forget(document)
        self._waiting.put(None)
        self._thread.join()

    def _sweep(self) -> None:
        with self._lock:
            now = time.monotonic()
            self._documents = {k: each for k, each in self._documents.items() if each.expires > now}

    def _work(self) -> None:
        while True:
            self._sweep()
            try:
                document = self._waiting.get(timeout=_SWEEP_SECONDS)
            except Empty:
                continue
            if document is None:
                return
            self._translate(document)
            del document  # or its text would outlive its time

    def _translate(self, document: SentDocument) -> None:
        document.started = time.monotonic()
        try:
            document.cancel.check()
            document.data = self._session.translate_file(
                document.name,
                document.data,
                document.request,
                document.cancel,
                document.note_progress,
            )
            self._count(document.characters)
        except Exception as error:
            document.data, document.failure = b"", self._explain(error)
        document.expires = time.monotonic() + limits.KEPT_SECONDS
        document.ended.set()
