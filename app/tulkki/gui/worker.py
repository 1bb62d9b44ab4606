"""The thread that owns the models and translates. Only the newest job waits."""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QThread

from tulkki.languages.detection import detect
from tulkki.models.loaded import LoadedModels, Runtime
from tulkki.models.routes import Leg, ends_of
from tulkki.text.document import ReadOptions
from tulkki.text.plain import PlainText
from tulkki.text.protection import prose_of
from tulkki.translation.events import Partial, Recalled, Translation
from tulkki.translation.pipeline import Pipeline
from tulkki.translation.stage import Preferences
from tulkki_engine import Cancelled, CancelToken, Translator


@dataclass(frozen=True)
class Request:
    text: str
    lineage: int
    """The same for texts that are edits of each other."""
    source: str | None
    route: tuple[Leg, ...]
    """Empty while a model is missing."""
    expected_sources: tuple[str, ...] | None
    """Given when the source is to be detected."""
    preferences: Preferences
    runtime: Runtime
    unwrap: bool


@dataclass
class News:
    """What has happened since the window last looked. Only each sentence's newest state is kept."""

    detected: str | None = None
    document: PlainText | None = None
    translators: Sequence[Translator] = ()
    sentences: dict[int, Partial | Translation] = field(default_factory=dict)
    finished: bool = False
    error: Exception | None = None


class Job:
    """Each job has its own mailbox, so a replaced job's results can't reach the window."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.cancel = CancelToken()
        self.lock = threading.Lock()
        self.news = News()

    def take_news(self) -> News:
        with self.lock:
            news, self.news = self.news, News()
        return news


class TranslationWorker(QThread):
    def __init__(self) -> None:
        super().__init__()
        self.warnings: deque[str] = deque(maxlen=1)
        """Not in a job's mailbox: the job that met a damaged file may have been replaced."""
        self._pipeline = Pipeline(LoadedModels(Runtime()), self.warnings.append)
        self._wake = threading.Condition()
        self._latest: Job | None = None
        self._waiting = self._stopping = False
        # Typing cancels a job but not the loading of its model, which the next job needs too.
        self._loading = CancelToken()
        self.idle = threading.Event()
        """Set while there is nothing to do, which is when files get their turn."""

    def submit(self, request: Request) -> Job:
        with self._wake:
            if self._latest:
                self._latest.cancel.cancel()
                previous = self._latest.request
                if (previous.route, previous.runtime) != (request.route, request.runtime):
                    self._loading.cancel()
                    self._loading = CancelToken()
            self._latest, self._waiting = Job(request), True
            self.idle.clear()
            self._wake.notify()
            return self._latest

    def stop(self) -> None:
        with self._wake:
            self._stopping = True
            self._loading.cancel()
            if self._latest:
                self._latest.cancel.cancel()
            self._wake.notify()
        self.wait()

    def run(self) -> None:
        while True:
            with self._wake:
                if not self._waiting:
                    self.idle.set()
                self._wake.wait_for(lambda: self._waiting or self._stopping)
                job, loading, self._waiting = self._latest, self._loading, False
                if self._stopping or job is None:
                    return
            error = None
            try:
                self._translate(job, loading)
            except Cancelled:
                continue
            except Exception as caught:  # the window shows it, and the thread lives on
                error = caught
            with job.lock:
                job.news.finished, job.news.error = True, error

    def _translate(self, job: Job, loading: CancelToken) -> None:
        request = job.request
        if request.expected_sources is not None:
            detected = detect(prose_of(request.text), request.expected_sources)
            if detected and detected != request.source:
                with job.lock:
                    job.news.detected = detected
                return
        if not (route := request.route):
            return
        self._pipeline.models.runtime = request.runtime
        translators = self._pipeline.models.load(route, loading)
        pair = ends_of(route)
        reading = ReadOptions(*pair, request.unwrap, request.preferences.keep, job.cancel)
        document = PlainText(request.text, reading)
        # Known sentences arrive with the document, so that the pane is never blanked.
        known: News | None = News(document=document, translators=translators)
        for event in self._pipeline.translate(
            document.segments, route, request.preferences, job.cancel, drafts=True
        ):
            with job.lock:
                if isinstance(event, Recalled):
                    job.news, known = known or job.news, None
                else:
                    (known or job.news).sentences[event.index] = event
