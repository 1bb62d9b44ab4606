"""Using the clipboard for a moment, and leaving it as it was."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from tulkki.gui.common import clipboard
from tulkki.gui.common.clipboard import Copied

_PLACEHOLDER = "application/x-tulkki-placeholder"
_QT_IMAGE = "application/x-qt-image"
# X11 lists these among the formats, but asking for one makes the owner do something.
_COMMANDS = ("TARGETS", "MULTIPLE", "TIMESTAMP", "SAVE_TARGETS", "DELETE", "INSERT_SELECTION")


class _Offer(QMimeData):
    def __init__(self, reads: list[float]) -> None:
        super().__init__()
        self._reads = reads

    def retrieveData(self, kind: str, wanted: Any) -> Any:
        self._reads.append(time.monotonic())
        return super().retrieveData(kind, wanted)


class BorrowedClipboard:
    """Holds every format of what the user had copied, with a password manager's mark if any."""

    def __init__(self) -> None:
        self._clipboard = QGuiApplication.clipboard()
        self._earlier = QMimeData()
        self._offered: str | None = None
        self.reads: list[float] = []
        """When another program asked for what was offered."""
        if data := self._clipboard.mimeData():
            for kind in data.formats():
                if kind == _QT_IMAGE:
                    self._earlier.setImageData(data.imageData())
                elif kind not in _COMMANDS:
                    self._earlier.setData(kind, data.data(kind))

    @property
    def was_copied_to(self) -> bool:
        data = self._clipboard.mimeData()
        return bool(data and data.formats() and not data.hasFormat(_PLACEHOLDER))

    def await_copy(self) -> None:
        """An empty clipboard would be filled again by a clipboard manager."""
        placeholder = QMimeData()
        placeholder.setData(_PLACEHOLDER, b"1")
        self._clipboard.setMimeData(placeholder)

    def offer(self, copied: Copied) -> None:
        self._offered = copied.text
        self._clipboard.setMimeData(clipboard.own_copy(*copied, data=_Offer(self.reads)))

    def give_back(self) -> None:
        """Unless the user has copied something since."""
        if self._offered is not None and self._clipboard.text().split() != self._offered.split():
            return
        if self._earlier.formats():
            clipboard.own_copy(self._earlier.text())
            self._clipboard.setMimeData(self._earlier)
        else:
            self._clipboard.clear()


@contextmanager
def borrowed_clipboard() -> Iterator[BorrowedClipboard]:
    with clipboard.unwatched():
        borrowed = BorrowedClipboard()
        try:
            yield borrowed
        finally:
            borrowed.give_back()
