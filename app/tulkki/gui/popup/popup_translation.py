"""Streams the translation of a selection into the pop-up."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from tulkki import languages
from tulkki.editing.corrected_text import CorrectedText
from tulkki.editing.corrections import Corrections
from tulkki.errors import EXPECTED, describe
from tulkki.formats.web.formatted_text import FormattedText
from tulkki.gui.common import phrases
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.common.context import Context
from tulkki.gui.panes.format_keeper import FormatKeeper
from tulkki.gui.panes.typing_task import Opened, TypingEvent
from tulkki.gui.popup.popup_task import Routed, load_models, translate_selection
from tulkki.gui.popup.popup_window import PopupWindow
from tulkki.messages import tr, tr_count
from tulkki.translation.events import Partial, Translation
from tulkki_engine import CancelToken

_PAINT_MS = 30
_MOST_REASONS = 3


class PopupTranslation(QObject):
    """One selection at a time, on a thread of its own."""

    def __init__(self, context: Context, window: PopupWindow) -> None:
        super().__init__(window)
        self._context, self._window, self._worker = context, window, context.new_worker()
        self._formats = FormatKeeper(window.pane, context)
        self.pair: tuple[str, str] | None = None
        self._text: CorrectedText | None = None
        self._source: FormattedText | None = None
        self._caution = ""
        self._next: Callable[[Copied], object] | None = None
        self._cancel = CancelToken()
        self._backlog: dict[int, Partial | Translation] = {}
        self._resting = QTimer(self, singleShot=True, interval=_PAINT_MS)
        self._resting.timeout.connect(self._paint)

    def get_ready(self) -> None:
        self._worker.ask(partial(load_models, self._context.session), lambda _: None)

    def start(self, text: str, formatted: FormattedText | None, caution: str) -> None:
        """`caution` is shown with the flags."""
        self.stop()
        self._source, self._caution = formatted, caution
        work = partial(translate_selection, self._context.session, text, formatted is not None)
        self._cancel = self._worker.ask(work, self._note, self._note_end)

    def stop(self) -> None:
        self._cancel.cancel()
        self._resting.stop()
        self._formats.open(None, None)
        self.pair, self._text, self._source, self._backlog = None, None, None, {}
        self._next = None

    def then(self, use: Callable[[Copied], object]) -> None:
        """Once the text that was just started is finished, unless it is stopped."""
        self._next = use

    def when_finished(self, use: Callable[[Copied], object]) -> None:
        if self._text and self._text.is_complete:
            self._formats.when_ready(use)

    def _note(self, event: Routed | TypingEvent) -> None:
        window = self._window
        if isinstance(event, Routed):
            self.pair = event.pair
            window.heading.setText(languages.pair_name(*event.pair))
            window.pane.set_language(event.pair[1])
            if not event.is_installed:
                window.pane.hide()
                window.say(tr("These languages need a model. Open the text in Tulkki to get one."))
        elif isinstance(event, Opened):
            corrections = Corrections(self._context.settings)
            self._text = CorrectedText(event.document, event.plan, corrections)
            self._formats.open(self._source, self._text)
            window.pane.set_parts(self._text.first_parts(event.known, None, []))
        elif isinstance(event, Partial | Translation):
            self._backlog[event.index] = event
            if not self._resting.isActive():
                self._paint()

    def _paint(self) -> None:
        if self._backlog and (text := self._text):
            parts = {index: text.part_for(event) for index, event in self._backlog.items()}
            end, self._backlog = len(text.document.segments), {}
            self._window.pane.update_parts(parts | {end: text.refresh(end)})
            self._resting.start()

    def _note_end(self, error: Exception | None) -> None:
        self._paint()
        window, text = self._window, self._text
        if error:
            cause = phrases.sentence(describe(error)) if isinstance(error, EXPECTED) else ""
            window.say(f"{tr('The text could not be translated.')}\n{cause}".strip())
        elif text and text.is_complete:
            window.set_finished(True)
            notes = list(dict.fromkeys(part.warning for part in window.pane.parts if part.warning))
            if len(notes) > _MOST_REASONS:
                count = len(text.flagged)
                notes = [tr_count("{n} sentence to check", "{n} sentences to check", count)]
            window.say("\n".join(filter(None, [*notes, self._caution])))
            if self._next:
                self._formats.when_ready(self._next)
