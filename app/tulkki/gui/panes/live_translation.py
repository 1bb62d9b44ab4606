"""Keeps the output pane in step with the source pane."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from PySide6.QtCore import QTimer, Signal

from tulkki.editing.corrected_text import CorrectedText
from tulkki.editing.editor import Editor
from tulkki.editing.parts import Part
from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.progress import Pace
from tulkki.gui.panes.format_keeper import FormatKeeper
from tulkki.gui.panes.memory_keeper import MemoryKeeper
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.shown_translation import ShownTranslation
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.gui.panes.typing_task import (
    LONG_TEXT_CHARS,
    Detected,
    Opened,
    Preview,
    Typed,
    TypingEvent,
    translate_typed,
)
from tulkki.messages import tr
from tulkki.translation.events import Partial, Translation
from tulkki_engine import CancelToken

_PAINT_MS = 30
_TYPING_PAUSE_MS = 120
_MOST_EDITS_PER_PAINT = 150
_LONG_JOB_CHARS = 2000


class LiveTranslation(ShownTranslation):
    """Starts a task at each change. `progressed` says that `status` or `share` may differ."""

    progressed = Signal()
    failed = Signal(object)

    def __init__(self, source: SourcePane, output: OutputPane, context: Context) -> None:
        super().__init__(source)
        self._source, self._output, self.context = source, output, context
        self.editor = Editor(context.settings)
        self.memory = MemoryKeeper(self.editor.corrections, context)
        self.formats = FormatKeeper(output, context)
        self.status = ""
        self.share: float | None = None
        self.other_language: str | None = None
        """What the text is surely in, if that is not the chosen language."""
        self._typed: Typed | None = None
        self._cancel, self._loading = CancelToken(), CancelToken()
        self._is_opened = self._is_running = self._awaits_first_word = False
        self._backlog: dict[int, Partial | Translation] = {}
        self._pace = Pace()
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._translate_if_changed)
        self._resting = QTimer(self, singleShot=True, interval=_PAINT_MS)
        self._resting.timeout.connect(self._paint)
        source.document().contentsChange.connect(self._note_edit)
        context.changed.connect(self._translate_if_changed)

    @property
    def text(self) -> CorrectedText | None:
        return self.editor.text

    @property
    def is_busy(self) -> bool:
        return self._is_running or bool(self._backlog) or self._pause.isActive()

    @property
    def is_current(self) -> bool:
        return self._is_opened and not self._pause.isActive()

    @property
    def is_complete(self) -> bool:
        return self.is_current and self.text is not None and self.text.is_complete

    def translate(self) -> None:
        self._pause.stop()
        self._start(self._as_typed())

    def stop(self) -> None:
        if self.is_busy:
            self._cancel.cancel()
            self._is_opened = self.is_current
            self._pause.stop()
            self._resting.stop()
            self._backlog, self._is_running = {}, False
            self._clear_if_stale()
            self._describe(tr("Stopped. Ctrl+Enter goes on."))

    def close(self) -> None:
        self._pause.stop()
        self._resting.stop()
        self._loading.cancel()
        self.memory.save()

    def _note_edit(self, _position: int, removed: int, added: int) -> None:
        self._pause.start(_TYPING_PAUSE_MS if max(removed, added) <= 2 else 0)

    def _as_typed(self) -> Typed:
        source, context = self._source, self.context
        request = context.request()
        if source.formatted():  # its lines end where its writer ended them
            request = replace(request, unwrap=False)
        return Typed(source.text(), source.counter.number, request, context.selection.detects)

    def _translate_if_changed(self) -> None:
        """Input methods report changes that leave the text as it was."""
        if (typed := self._as_typed()) != self._typed:
            self._start(typed)

    def _start(self, typed: Typed) -> None:
        last, request, context = self._typed or typed, typed.request, self.context
        self._cancel.cancel()
        self._typed, self._is_opened, self._is_running = typed, False, True
        self._backlog, self._pace = {}, Pace()
        if (last.request.route, last.request.runtime) != (request.route, request.runtime):
            self._loading.cancel()
            self._loading = CancelToken()
        # A long text takes a moment to open, in which another text's translation must not show.
        is_new = last.number != typed.number or len(typed.text) - len(last.text) > LONG_TEXT_CHARS
        if last.request.route != request.route or (is_new and len(typed.text) > LONG_TEXT_CHARS):
            self._clear_if_stale()
        if context.session.profile_key != self.memory.profile:
            self.editor.take_up(self.memory.turn_to(context.session.profile_key))
            self._clear_if_stale()
        self.memory.save()
        loading, previews = self._loading, self.text is None

        def work(cancel: CancelToken) -> Iterator[TypingEvent]:
            context.writer.idle.wait()
            return translate_typed(context.session, typed, previews, loading, cancel)

        self._cancel = context.typist.ask(work, self._note, self._note_end)
        self._resting.start()
        self.progressed.emit()

    def _note(self, event: TypingEvent) -> None:
        if isinstance(event, Detected):
            self.context.selection.note_detected(event.language)
        elif isinstance(event, Preview):
            self._output.set_parts([Part("", event.text)])
        elif isinstance(event, Opened):
            self._open(event)
        else:
            self._backlog[event.index] = event
            if self._awaits_first_word or not self._resting.isActive():
                self._paint()

    def _open(self, opened: Opened) -> None:
        assert self._typed
        earlier = self.text
        text = self.editor.open(opened.document, opened.plan, self._typed.number)
        self._is_opened = self._awaits_first_word = True
        self.other_language = opened.other_language
        formatted = self._source.formatted()
        is_current = formatted and formatted.text == opened.document.source
        self.formats.open(formatted if is_current else None, text)
        self.started.emit()
        self._output.set_parts(text.first_parts(opened.known, earlier, self._output.parts))

    def _note_end(self, error: Exception | None) -> None:
        self._is_running = False
        self._clear_if_stale()
        self._paint()
        if error:
            self.failed.emit(error)

    def _clear_if_stale(self) -> None:
        if not self._is_opened:
            self.editor.text = self.other_language = None
            self.formats.open(None, None)
            self._output.set_parts([])

    def _paint(self) -> None:
        """At most once a frame, and only each sentence's newest state."""
        if self._backlog and (text := self.text):
            due = list(islice(self._backlog, _MOST_EDITS_PER_PAINT))
            parts = {index: text.part_for(self._backlog.pop(index)) for index in due}
            end = len(self._output.parts) - 1
            self._output.update_parts(parts | {end: text.refresh(end)})
            self._awaits_first_word = False
        if self._is_running or self._backlog:
            self._resting.start()
            self._describe_progress()
        else:
            self._resting.stop()
            self._describe("")

    def _describe_progress(self) -> None:
        text = self.text
        if not self._output.parts:
            self._describe(tr("Loading the model…") if self.context.selection.route else "")
        elif not text or not self._is_opened or text.total_chars <= _LONG_JOB_CHARS:
            self._describe(tr("Translating…"))
        else:
            share = text.finished_chars / text.total_chars
            notes = [tr("Translating… {share:.0%}", share=share), tr("Esc stops")]
            if rate := self._pace.per_second(text.finished_chars):
                notes.insert(1, phrases.time_left((text.total_chars - text.finished_chars) / rate))
            self._describe(" · ".join(notes), share)

    def _describe(self, status: str, share: float | None = None) -> None:
        self.status, self.share = status, share
        self.progressed.emit()
