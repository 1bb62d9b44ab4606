"""What is shown when Tulkki itself has a fault. The window and its text stay as they are."""

import sys
import threading
import traceback
from importlib.metadata import version
from types import TracebackType

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from tulkki.gui import clipboard
from tulkki.gui.widgets import STRETCH, button, column, label, row, set_size


class ErrorDialog(QDialog):
    _raised = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Something went wrong – Tulkki")
        set_size(self, 620, 360)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details")
        close = button("Close", self.accept, "primary")
        close.setDefault(True)
        copy = button("Copy the details", lambda: clipboard.copy(self.details.toPlainText()))
        advice = "Your text is still in the window. The details hold none of it, and go nowhere."
        layout = column(
            label("Tulkki ran into a fault of its own", "heading"),
            label(advice, wrap=True),
            self.details,
            row(copy, STRETCH, close),
        )
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)
        self._raised.connect(self.report, Qt.ConnectionType.QueuedConnection)

    def catch_all(self) -> None:
        def note(_kind: object, error: BaseException | None, _trace: TracebackType | None) -> None:
            self._raised.emit(error)

        sys.excepthook = note
        threading.excepthook = lambda arguments: note(None, arguments.exc_value, None)

    def report(self, error: BaseException) -> None:
        """An exception's message may quote the user's text, so it is left out."""
        if not self.isVisible():
            places = "".join(traceback.format_tb(error.__traceback__))
            self.details.setPlainText(
                f"{type(error).__name__} in Tulkki {version('tulkki')}\n{places}"
            )
            self.show()
