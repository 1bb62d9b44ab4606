"""The clipboard: our own copies, and translating what other programs put there."""

import sys
from collections import deque

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication

from tulkki.languages.scripts import has_letters
from tulkki.user.settings import Settings

CAN_WATCH = sys.platform != "darwin"
"""On macOS Qt hears of no copy in the background, and can't see that one is marked secret."""

MAX_WATCHED_CHARS = 100_000
_SECRET_MARKS = (
    "x-kde-passwordManagerHint",
    "nspasteboard-concealed",
    "ExcludeClipboardContentFromMonitorProcessing",
    "Clipboard Viewer Ignore",
)
# A clipboard manager may offer our text again as its own, so ownership is not enough.
_own_copies: deque[int] = deque(maxlen=8)


def own_copy(text: str) -> QMimeData:
    _own_copies.append(hash(text))
    data = QMimeData()
    data.setText(text)
    return data


def copy(text: str) -> None:
    _own_copies.append(hash(text))
    QGuiApplication.clipboard().setText(text)


def text_unless_secret() -> str | None:
    """A secret is not even read."""
    data = QGuiApplication.clipboard().mimeData()
    formats = data.formats() if data else []
    if any(mark in kind for kind in formats for mark in _SECRET_MARKS):
        return None
    return QGuiApplication.clipboard().text()


class ClipboardWatcher(QObject):
    """Reports the text that other programs copy, if the user has turned that on."""

    copied = Signal(str)

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._latest: int | None = None
        QGuiApplication.clipboard().dataChanged.connect(self._look)

    def _look(self) -> None:
        clipboard = QGuiApplication.clipboard()
        if not (self._settings.watch_clipboard and CAN_WATCH) or clipboard.ownsClipboard():
            return
        data = clipboard.mimeData()
        if not data or any(url.isLocalFile() for url in data.urls()):
            return
        text = text_unless_secret() or ""
        # Wayland reports the same content again whenever the window gets the focus.
        is_new = hash(text) != self._latest and hash(text) not in _own_copies
        if is_new and has_letters(text) and len(text) <= MAX_WATCHED_CHARS:
            self._latest = hash(text)
            self.copied.emit(text)
