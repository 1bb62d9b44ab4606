"""Keeps the window's text for the next start, if the user has turned that on."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from tulkki.editing import kept_text
from tulkki.editing.corrections import Correction, Key
from tulkki.editing.kept_text import KeptText
from tulkki.errors import EXPECTED, describe
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.panes.live_translation import LiveTranslation
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.messages import tr
from tulkki.storage.records import NewerFormat

_PAUSE_MS = 1000


class TextKeeper(QObject):
    """Saves within a second of a change, and deletes the file once it is not wanted."""

    def __init__(self, source: SourcePane, live: LiveTranslation) -> None:
        super().__init__(live)
        self._source, self._live, self._context = source, live, live.context
        self._path = live.context.session.home.kept_text_file
        self._saved: KeptText | None = None
        self._restored: KeptText | None = None
        """Until its sentences are there to be corrected."""
        self._is_writable = True
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)
        live.started.connect(self._restore_corrections)
        live.progressed.connect(self.note)

    @property
    def would_lose_corrections(self) -> bool:
        """If the window closed now. Dismissing a flag corrects nothing."""
        if not (text := self._live.text) or (
            self._context.settings.keep_text and self._is_writable
        ):
            return False
        given = {text.key(index): each.text for index, each in text.finished.items()}
        return any(c.gap or c.text != given.get(key) for key, c in self._unconfirmed().items())

    def restore(self) -> None:
        if not self._context.settings.keep_text:
            return
        try:
            self._saved = self._restored = kept = kept_text.read(self._path)
        except EXPECTED as error:
            self._is_writable = not isinstance(error, NewerFormat | OSError)
            self._context.warned.emit(tr("The last text can't be brought back"), describe(error))
            return
        if kept:
            formatted = Copied(kept.text, kept.html).formatted()
            is_same = formatted and formatted.text.split() == kept.text.split()
            self._source.replace_text(formatted if formatted and is_same else kept.text)

    def note(self) -> None:
        if (self._context.settings.keep_text or self._saved) and not self._pause.isActive():
            self._pause.start()

    def save(self) -> None:
        self._pause.stop()
        kept = None
        if self._context.settings.keep_text and (text := self._source.text()):
            formatted, waiting = self._source.formatted(), self._restored
            corrections = waiting.corrections if waiting else self._unconfirmed()
            profile = waiting.profile if waiting else self._live.memory.profile
            kept = KeptText(text, formatted.as_html() if formatted else "", corrections, profile)
        if kept != self._saved and self._is_writable:
            self._saved = kept
            self._context.writer.do(partial(kept_text.write, self._path, kept), on_error=self._fail)

    def _fail(self, error: Exception) -> None:
        self._is_writable = False
        self._context.complaint(tr("The text can't be kept"))(error)

    def _unconfirmed(self) -> dict[Key, Correction]:
        """What the memory holds comes back from there."""
        text, corrections = self._live.text, self._live.editor.corrections
        found = (
            (key, corrections.get(key)) for key in (text.indexes if text and corrections else ())
        )
        return {
            key: each._replace(stored=None)
            for key, each in found
            if each and (each.gap or not corrections.is_remembered(key))
        }

    def _restore_corrections(self) -> None:
        if self._restored and (text := self._live.text):
            kept, self._restored, here = self._restored, None, text.indexes.keys()
            earlier = kept.corrections if kept.profile == text.plan.profile else {}
            self._live.editor.corrections.apply(
                {key: each for key, each in earlier.items() if {key, *each.group} <= here}
            )
