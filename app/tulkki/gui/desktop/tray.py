"""The optional icon in the system tray."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from tulkki.gui.common.theme import icon
from tulkki.messages import tr


class Tray(QSystemTrayIcon):
    """The icon in the system tray, with its menu."""

    def __init__(
        self,
        window: QWidget,
        bring_up: Callable[[], None],
        translate_clipboard: Callable[[], None],
        on_quit: Callable[[], None],
    ) -> None:
        super().__init__(icon("tulkki"), window)
        self.setToolTip("Tulkki")
        self._bring_up = bring_up
        menu = QMenu(window)
        menu.addAction(tr("Show Tulkki"), bring_up)
        menu.addAction(tr("Translate the clipboard"), translate_clipboard)
        menu.addAction(tr("Quit"), on_quit)
        self.setContextMenu(menu)
        self.activated.connect(self._note_click)

    @property
    def can_hold_window(self) -> bool:
        """Without a tray to come back from, closing the window must quit."""
        return self.isVisible() and self.isSystemTrayAvailable()

    def _note_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._bring_up()
