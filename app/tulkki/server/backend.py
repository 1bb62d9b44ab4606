"""What the two APIs have behind them in common."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from flask import request
from werkzeug.exceptions import TooManyRequests

from tulkki.formats.snippets import SnippetReader
from tulkki.models.installed import InstalledModel
from tulkki.server import limits
from tulkki.server.documents import DocumentQueue
from tulkki.server.failures import explained
from tulkki.session import Session
from tulkki.session.request import TranslationRequest
from tulkki.session.unattended import TranslatedSnippet, UnattendedSession
from tulkki.session.yielding import YieldingToken
from tulkki_engine import CancelToken


class _ClientToken(YieldingToken):
    """Cancelled as soon as nobody would get the answer."""

    def __init__(self, is_unwanted: Callable[[], bool], may_run: threading.Event | None) -> None:
        super().__init__(may_run)
        self._is_unwanted = is_unwanted

    @property
    def cancelled(self) -> bool:
        return super().cancelled or self._is_unwanted()


class Backend:
    """The session, the queue of files, and the count of what is under way and what was done."""

    def __init__(
        self, session: Session, only: InstalledModel | None, may_run: threading.Event | None
    ) -> None:
        self.settings, self._may_run = session.settings, may_run
        self.explain = partial(explained, fault_log=session.home.fault_log)
        self.session = UnattendedSession(session, only, may_run)
        self.documents = DocumentQueue(self.session, self.explain, self._count)
        self.characters = 0
        self._counting = threading.Lock()
        self._places = threading.Semaphore(limits.MAX_REQUESTS)
        self._is_closed = False

    def close(self) -> None:
        self._is_closed = True
        self.documents.close()
        self.session.close()

    def lasting_token(self) -> CancelToken:
        """For work that goes on after its request has been answered."""
        return _ClientToken(lambda: self._is_closed, self._may_run)

    @contextmanager
    def admitted(self) -> Iterator[CancelToken]:
        """A place among the requests that wait for a translation."""
        if not self._places.acquire(blocking=False):
            raise TooManyRequests(f"{limits.MAX_REQUESTS} requests are waiting; try again later")
        has_hung_up = request.environ["waitress.client_disconnected"]
        try:
            yield _ClientToken(lambda: self._is_closed or has_hung_up(), self._may_run)
        finally:
            self._places.release()

    def translate(
        self,
        texts: Sequence[str],
        wanted: TranslationRequest,
        read: SnippetReader,
        alternatives: int = 0,
    ) -> list[TranslatedSnippet]:
        with self.admitted() as cancel:
            results = self.session.translate(texts, wanted, cancel, read, alternatives)
        self._count(sum(map(len, texts)))
        return results

    def _count(self, characters: int) -> None:
        with self._counting:
            self.characters += characters
