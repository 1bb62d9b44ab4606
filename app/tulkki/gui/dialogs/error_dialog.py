"""What is shown when Tulkki itself has a fault. The window and its text stay as they are."""

import sys
import threading
from functools import partial
from types import TracebackType

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from tulkki.gui.common import clipboard
from tulkki.gui.common.context import Context
from tulkki.gui.common.widgets import STRETCH, button, column, label, row, set_size
from tulkki.messages import tr
from tulkki.storage.fault_log import fault_details, log_fault


class ErrorDialog(QDialog):
    """Shows and logs an unexpected error from any thread."""

    _raised = Signal(object)

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(window)
        self._context = context
        context.faulted.connect(self.report)
        self.setWindowTitle(tr("Something went wrong – Tulkki"))
        set_size(self, 620, 360)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName(tr("Details"))
        close = button(tr("Close"), self.accept, "primary")
        close.setDefault(True)
        copy = button(tr("Copy the details"), lambda: clipboard.copy(self.details.toPlainText()))
        advice = tr(
            "Your text is still in the window. The details hold none of it, and go nowhere."
        )
        layout = column(
            label(tr("Tulkki ran into a fault of its own"), "heading"),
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
        self._context.writer.do(partial(log_fault, self._context.session.home.fault_log, error))
        if not self.isVisible():
            self.details.setPlainText(fault_details(error))
            self.show()
