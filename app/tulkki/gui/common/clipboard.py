"""The clipboard: our own copies, and translating what other programs put there."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QClipboard, QGuiApplication

from tulkki.formats.web.formatted_text import FormattedText
from tulkki.languages.scripts import has_letters
from tulkki.user.settings import Settings

CAN_WATCH = sys.platform != "darwin"
"""On macOS Qt hears of no copy in the background, and can't see that one is marked secret."""

MAX_WATCHED_CHARS = 100_000
_PICTURE = "\ufffc"  # what some programs put in its place in a plain text
_SECRET_MARKS = (
    "x-kde-passwordManagerHint",
    "nspasteboard-concealed",
    "ExcludeClipboardContentFromMonitorProcessing",
    "Clipboard Viewer Ignore",
)
# A clipboard manager may offer our text again as its own, so ownership is not enough.
_own_copies: deque[int] = deque(maxlen=8)


class Copied(NamedTuple):
    """A text as the clipboard holds it."""

    text: str
    html: str = ""

    @property
    def has_picture(self) -> bool:
        return _PICTURE in self.text or "<img" in self.html.lower()

    @property
    def without_pictures(self) -> str:
        return self.text.replace(f" {_PICTURE} ", " ").replace(_PICTURE, "")

    def formatted(self) -> FormattedText | None:
        if not self.html:
            return None
        from tulkki.formats.web.pasted_html import read_html

        return read_html(self.html, bool(self.text))


def own_copy(text: str, html: str = "", data: QMimeData | None = None) -> QMimeData:
    _own_copies.append(hash(text))
    data = data or QMimeData()
    data.setText(text)
    if html:
        data.setHtml(html)
    return data


def copy(text: str, html: str = "") -> None:
    if html:
        QGuiApplication.clipboard().setMimeData(own_copy(text, html))
    else:
        _own_copies.append(hash(text))
        QGuiApplication.clipboard().setText(text)


@contextmanager
def unwatched() -> Iterator[None]:
    """For copies that the user did not make."""
    ClipboardWatcher.is_paused = True
    try:
        yield
    finally:
        ClipboardWatcher.is_paused = False


def read_unless_secret(mode: QClipboard.Mode = QClipboard.Mode.Clipboard) -> Copied | None:
    """A secret is not even read."""
    data = QGuiApplication.clipboard().mimeData(mode)
    formats = data.formats() if data else []
    if any(mark in kind for kind in formats for mark in _SECRET_MARKS):
        return None
    # GTK ends its lines with CRLF.
    return Copied(data.text().replace("\r\n", "\n"), data.html()) if data else Copied("")


class ClipboardWatcher(QObject):
    """Reports the text that other programs copy, if the user has turned that on."""

    copied = Signal(object)
    is_paused = False

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._latest: int | None = None
        QGuiApplication.clipboard().dataChanged.connect(self._look)

    def _look(self) -> None:
        clipboard = QGuiApplication.clipboard()
        is_on = self._settings.watch_clipboard and CAN_WATCH and not self.is_paused
        if not is_on or clipboard.ownsClipboard():
            return
        data = clipboard.mimeData()
        if not data or any(url.isLocalFile() for url in data.urls()):
            return
        text, _ = copied = read_unless_secret() or Copied("")
        # Wayland reports the same content again whenever the window gets the focus.
        is_new = hash(text) != self._latest and hash(text) not in _own_copies
        if is_new and has_letters(text) and len(text) <= MAX_WATCHED_CHARS:
            self._latest = hash(text)
            self.copied.emit(copied)
