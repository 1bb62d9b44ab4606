"""Notes finished translations in the history, if the user has turned that on."""

from PySide6.QtCore import QObject, QTimer, Signal

from tulkki.errors import StoreError, describe
from tulkki.gui.live_translation import LiveTranslation
from tulkki.gui.sheet import is_alike
from tulkki.models.routes import ends_of
from tulkki.user import memory
from tulkki.user.memory import TextPair
from tulkki.user.settings import Settings

MAX_CHARS = 100_000
_PAUSE_MS = 2000


class HistoryKeeper(QObject):
    """A text that is being edited keeps one entry."""

    failed = Signal(str)

    def __init__(self, live: LiveTranslation, settings: Settings) -> None:
        super().__init__(live)
        self._live, self._settings = live, settings
        self._latest: TextPair | None = None
        self._is_saved = True
        self._entry: int | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)
        live.progressed.connect(self.note)

    def note(self) -> None:
        sheet, latest = self._live.sheet, self._latest
        if not (self._settings.history and self._live.is_complete and sheet):
            return
        text, route = sheet.request.text, sheet.request.route
        if len(text) > MAX_CHARS:
            return
        unit = TextPair(*ends_of(route), text, sheet.text())
        goes_on = latest and latest[:2] == unit[:2] and _is_edit(latest.source, text)
        if not goes_on:
            self.save()
            self._entry = None
        if unit != latest:
            self._latest, self._is_saved = unit, not sheet.finished
            self._pause.start()

    def save(self) -> None:
        if self._latest and not self._is_saved and self._settings.history:
            try:
                self._entry = memory.note_in_history(self._latest, self._entry)
            except (StoreError, OSError) as error:
                self.failed.emit(describe(error))
        self._is_saved = True


def _is_edit(old: str, new: str) -> bool:
    return new.startswith(old) or is_alike(old, new)
