"""Joins the shortcuts and the pop-up to the main window."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from tulkki.gui.common.clipboard import Copied
from tulkki.gui.common.context import Context
from tulkki.gui.desktop.desktop import Desktop
from tulkki.gui.desktop.shortcuts import CAPTURE
from tulkki.messages import tr
from tulkki.user.settings import DETECT

if TYPE_CHECKING:
    from tulkki.gui.popup.popup import Popup

_READY_MS = 400  # the window's own first paint comes first


class FromAnywhere(QObject):
    """Until a shortcut is on or the pop-up is asked for, nothing of either is loaded."""

    def __init__(self, context: Context, desktop: Desktop, capture: Callable[[], object]) -> None:
        super().__init__(desktop)
        self._context, self._desktop, self._capture = context, desktop, capture
        self._popup: Popup | None = None
        self._getting_ready = QTimer(self, singleShot=True, interval=_READY_MS)
        self._getting_ready.timeout.connect(lambda: self.popup.get_ready())
        context.changed.connect(self._get_ready_soon)
        desktop.shortcuts.pressed.connect(self.do)
        desktop.shortcuts.refused.connect(self._complain)

    @property
    def popup(self) -> "Popup":
        if not self._popup:
            from tulkki.gui.popup.popup import Popup

            self._popup = Popup(self._context, self)
            self._popup.opened.connect(self._open)
        return self._popup

    @property
    def is_showing(self) -> bool:
        return bool(self._popup and (self._popup.window.isVisible() or self._popup.steps.is_busy))

    def follow_settings(self) -> None:
        self._desktop.shortcuts.follow_settings()
        self._get_ready_soon()

    def _get_ready_soon(self) -> None:
        if self._desktop.shortcuts.are_working:
            self._getting_ready.start()

    def do(self, name: str) -> None:
        if name == CAPTURE:
            self._capture()
        else:
            self.popup.translate_selection()

    def close(self) -> None:
        self._getting_ready.stop()
        if self._popup:
            self._popup.close()
            self._popup = None

    def _complain(self, problem: str) -> None:
        """In sight, since a start with the desktop shows no window."""
        self._context.warned.emit(tr("A shortcut could not be registered"), problem)
        self._desktop.show_if_hidden()

    def _open(self, selected: Copied, pair: tuple[str, str] | None) -> None:
        selection = self._context.selection
        if pair:
            selection.choose(DETECT if selection.detects else pair[0], pair[1])
        if selected.text.strip():
            self._desktop.put_in_window(selected)
        self._desktop.bring_up()
