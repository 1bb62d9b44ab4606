"""The window's dealings with the desktop: coming to the front, the tray and the clipboard."""

import os
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from tulkki.gui.common import clipboard
from tulkki.gui.common.context import Context
from tulkki.gui.desktop.single_instance import ACTIVATION_TOKEN
from tulkki.gui.desktop.tray import Tray
from tulkki.gui.panes.source_pane import SourcePane


def is_wayland() -> bool:
    return QGuiApplication.platformName().startswith("wayland")


class Desktop(QObject):
    """Brings the window up, keeps it in the tray, and hands it the clipboard."""

    refused = Signal(str)

    def __init__(
        self, window: QWidget, source: SourcePane, context: Context, on_quit: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._on_quit = on_quit
        self._window, self._source, self._settings = window, source, context.settings
        self.tray: Tray | None = None
        self._awaits_clipboard = False
        self._watcher = clipboard.ClipboardWatcher(self._settings, self)
        self._watcher.copied.connect(source.replace_text)
        context.changed.connect(self._show_tray)
        window.installEventFilter(self)
        QGuiApplication.clipboard().dataChanged.connect(self._take_clipboard)
        self._show_tray()

    @property
    def keeps_running(self) -> bool:
        """When the window is closed. Never at logout, which that would hold up."""
        application = QGuiApplication.instance()
        is_logout = isinstance(application, QGuiApplication) and application.isSavingSession()
        return bool(self.tray and self.tray.can_hold_window) and not is_logout

    def bring_up(self) -> None:
        window = self._window
        if is_wayland() and not window.isActiveWindow() and not os.environ.get(ACTIVATION_TOKEN):
            window.hide()  # without a token, only a window that has just appeared gets the focus
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.show()
        window.raise_()
        window.activateWindow()

    def translate_clipboard(self) -> None:
        self._awaits_clipboard = True
        self.bring_up()
        self._take_clipboard()

    def leave(self) -> None:
        self._watcher.blockSignals(True)
        if self.tray:
            self.tray.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._take_clipboard()
        return False

    def _take_clipboard(self) -> None:
        """Wayland shows the clipboard only to the window that has the focus."""
        if not self._awaits_clipboard or (is_wayland() and not self._window.isActiveWindow()):
            return
        self._awaits_clipboard = False
        text = clipboard.text_unless_secret()
        if text is None:
            self.refused.emit("the program that it came from marked it as secret")
        elif not text.strip():
            self.refused.emit("it holds no text")
        elif text != self._source.text():
            self._source.replace_text(text)

    def _show_tray(self) -> None:
        if self._settings.tray and not self.tray:
            self.tray = Tray(self._window, self.bring_up, self.translate_clipboard, self._on_quit)
        if self.tray:
            self.tray.setVisible(self._settings.tray)
