"""Keeps the output pane in step with the source pane."""

from itertools import islice

from PySide6.QtCore import QObject, QTimer, Signal

from tulkki.gui import phrases
from tulkki.gui.choice import Choice
from tulkki.gui.corrections import Corrections
from tulkki.gui.output_pane import OutputPane
from tulkki.gui.panes import SourcePane
from tulkki.gui.progress import Pace
from tulkki.gui.sheet import Sheet
from tulkki.gui.worker import Job, News, Request, TranslationWorker
from tulkki.models.loaded import Runtime
from tulkki.models.routes import ends_of, likely_sources
from tulkki.translation.events import Partial, Translation
from tulkki.translation.stage import Preferences

_PAINT_MS = 30
_EAGER_MS, _EAGER_LOOKS = 4, 20  # at first, so that the first word does not wait for a frame
_TYPING_PAUSE_MS = 120
_MOST_EDITS_PER_PAINT = 150
_LONG_JOB_CHARS = 2000


class LiveTranslation(QObject):
    """`status` and `share` describe the job; `progressed` is emitted when they may have changed."""

    progressed = Signal()
    started = Signal()
    """The models have loaded, and the text is being translated."""
    failed = Signal(object)
    memory_failed = Signal(str)

    def __init__(self, source: SourcePane, output: OutputPane, choice: Choice) -> None:
        super().__init__(source)
        self._source, self._output, self._choice = source, output, choice
        self.sheet: Sheet | None = None
        self.corrections = Corrections(choice.settings, self)
        self.corrections.failed.connect(self.memory_failed)
        self._warning = ""
        self.status = ""
        self.share: float | None = None
        self._job: Job | None = None
        self._job_has_sheet = self._job_finished = False
        self._backlog: dict[int, Partial | Translation] = {}
        self._pace = Pace()
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._translate_if_changed)
        self._paint = QTimer(self)
        self._looks = 0
        self._paint.timeout.connect(self._show_news)
        self._worker = TranslationWorker()
        self.idle = self._worker.idle
        self._worker.start()
        source.document().contentsChange.connect(self._note_edit)
        choice.changed.connect(self._translate_if_changed)

    @property
    def is_busy(self) -> bool:
        return self._paint.isActive() or self._pause.isActive()

    @property
    def is_current(self) -> bool:
        """Whether the sheet is for the text as it is now."""
        return self._job_has_sheet and not self._pause.isActive()

    @property
    def is_complete(self) -> bool:
        return self.is_current and self.sheet is not None and self.sheet.is_complete

    def translate(self) -> None:
        self._pause.stop()
        self._start(self.request())

    def stop(self) -> None:
        if self._job and self.is_busy:
            self._job.cancel.cancel()
            self._job_has_sheet &= not self._pause.isActive()
            self._pause.stop()
            self._end("Stopped. Ctrl+Enter goes on.")

    def close(self) -> None:
        self._pause.stop()
        self._paint.stop()
        self.corrections.save()
        self._worker.stop()

    def _note_edit(self, _position: int, removed: int, added: int) -> None:
        self._pause.start(_TYPING_PAUSE_MS if max(removed, added) <= 2 else 0)

    def request(self) -> Request:
        choice, settings = self._choice, self._choice.settings
        return Request(
            text=self._source.text(),
            lineage=self._source.lineage.number,
            source=choice.source,
            route=choice.route,
            expected_sources=likely_sources(choice.target, choice.models)
            if choice.detects
            else None,
            preferences=Preferences(
                settings.options,
                tuple(settings.keep),
                glossary=choice.glossaries.of(choice.source or "", choice.target),
                uses_memory=settings.memory,
            ),
            runtime=Runtime(threads=settings.threads or None),
            unwrap=settings.unwrap,
        )

    def _translate_if_changed(self) -> None:
        """Input methods report changes that leave the text as it was."""
        request = self.request()
        if self._job is None or request != self._job.request:
            self._start(request)

    def _start(self, request: Request) -> None:
        if not request.route or (self._job and request.route != self._job.request.route):
            self.sheet = None
            self._output.set_parts([])
        self.corrections.save()  # the job reads the memory
        self._job = self._worker.submit(request)
        self._job_has_sheet = self._job_finished = False
        self._backlog, self._pace = {}, Pace()
        self._looks = 0
        self._paint.start(_EAGER_MS)
        self.progressed.emit()

    def _show_news(self) -> None:
        self._looks += 1
        if self._looks == _EAGER_LOOKS:
            self._paint.setInterval(_PAINT_MS)
        news = self._job.take_news() if self._job else News()
        self._job_finished |= news.finished
        if news.detected:
            self._choice.note_detected(news.detected)
            return
        if news.document:
            self._show_first(news)
        elif self.sheet and self._job_has_sheet:
            self._backlog |= news.sentences
            due = list(islice(self._backlog, _MOST_EDITS_PER_PAINT))
            parts = {index: self.sheet.part_for(self._backlog.pop(index)) for index in due}
            end = len(self._output.parts) - 1
            self._output.update_parts(parts | {end: self.sheet.refresh(end)})
        if news.error:
            if not self._job_has_sheet:  # what is showing belongs to other text
                self.sheet = None
                self._output.set_parts([])
            self._end("")
            self.failed.emit(news.error)
        elif self._job_finished and not self._backlog:
            self._end("")
        else:
            self._describe_progress()

    def _show_first(self, news: News) -> None:
        assert self._job and news.document
        sheet = Sheet(news.document, self._job.request, news.translators, self.corrections)
        request = self._job.request
        pair = ends_of(request.route)
        self.corrections.move_to((pair, request.lineage), request.text, lambda: sheet.indexes)
        earlier, self.sheet, self._job_has_sheet = self.sheet, sheet, True
        self.started.emit()
        events = list(news.sentences.values())
        self._output.set_parts(sheet.first_parts(events, earlier, self._output.parts))
        if self._worker.warnings and (warning := self._worker.warnings.pop()) != self._warning:
            self._warning = warning
            self.memory_failed.emit(warning)

    def _describe_progress(self) -> None:
        sheet = self.sheet if self._job_has_sheet else None
        self.status, self.share = "Translating…", None
        if not self.sheet:
            self.status = "Loading the model…" if self._choice.route else ""
        elif sheet and sheet.total_chars > _LONG_JOB_CHARS:
            self.share = sheet.finished_chars / sheet.total_chars
            self.status += f" {self.share:.0%}"
            if rate := self._pace.per_second(sheet.finished_chars):
                left = (sheet.total_chars - sheet.finished_chars) / rate
                self.status += f" · {phrases.time_left(left)}"
            self.status += " · Esc stops"
        self.progressed.emit()

    def _end(self, status: str) -> None:
        self._paint.stop()
        self.status, self.share = status, None
        self.progressed.emit()
