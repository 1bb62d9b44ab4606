"""The window's dealings with the desktop: coming to the front, the tray and the clipboard."""

import os
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from tulkki.gui.common import clipboard
from tulkki.gui.common.context import Context
from tulkki.gui.desktop.platforms import is_wayland
from tulkki.gui.desktop.shortcuts import GlobalShortcuts
from tulkki.gui.desktop.single_instance import ACTIVATION_TOKEN
from tulkki.gui.desktop.tray import Tray
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.messages import tr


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
        self.shortcuts = GlobalShortcuts(self._settings, self)
        self._awaits_clipboard = False
        self._watcher = clipboard.ClipboardWatcher(self._settings, self)
        self._watcher.copied.connect(self.put_in_window)
        context.changed.connect(self._show_tray)
        window.installEventFilter(self)
        QGuiApplication.clipboard().dataChanged.connect(self._take_clipboard)
        self._show_tray()

    @property
    def keeps_running(self) -> bool:
        """When the window is closed. Never at logout, which that would hold up."""
        application = QGuiApplication.instance()
        is_logout = isinstance(application, QGuiApplication) and application.isSavingSession()
        has_tray = bool(self.tray and self.tray.can_hold_window)
        return (has_tray or self.shortcuts.are_working) and not is_logout

    def bring_up(self) -> None:
        window = self._window
        if is_wayland() and not window.isActiveWindow() and not os.environ.get(ACTIVATION_TOKEN):
            window.hide()  # without a token, only a window that has just appeared gets the focus
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.show()
        window.raise_()
        window.activateWindow()

    def show_if_hidden(self) -> None:
        if self._window.isHidden():
            self.bring_up()

    def put_in_window(self, copied: clipboard.Copied) -> None:
        formatted = copied.formatted()
        if (formatted.text if formatted else copied.text) != self._source.text():
            self._source.replace_text(formatted or copied.text)

    def translate_clipboard(self) -> None:
        self._awaits_clipboard = True
        self.bring_up()
        self._take_clipboard()

    def leave(self) -> None:
        self._watcher.blockSignals(True)
        self.shortcuts.release()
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
        copied = clipboard.read_unless_secret()
        if copied is None:
            self.refused.emit(tr("the program that it came from marked it as secret"))
        elif not copied.text.strip():
            self.refused.emit(tr("it holds no text"))
        else:
            self.put_in_window(copied)

    def _show_tray(self) -> None:
        if self._settings.tray and not self.tray:
            self.tray = Tray(self._window, self.bring_up, self.translate_clipboard, self._on_quit)
        if self.tray:
            self.tray.setVisible(self._settings.tray)
