"""Doing what a start of the program asks for: a model, a file, the clipboard."""

import os
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFileOpenEvent, QGuiApplication

from tulkki.errors import EXPECTED, describe
from tulkki.gui.common.saved_files import has_come_back
from tulkki.gui.desktop.single_instance import ACTIVATION_TOKEN, BACKGROUND, StartRequest
from tulkki.gui.window.main_window import MainWindow
from tulkki.messages import tr
from tulkki.models import installed
from tulkki.models.installed import InstalledModel

_LOGIN_SECONDS = 3  # macOS makes a program active as it starts, unasked


def _has_dock() -> bool:
    return QGuiApplication.platformName() == "cocoa"


class StartHandler(QObject):
    """Serves this start, and each later one that finds the window running."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._reopens_from = 0.0
        window.installer.succeeded.connect(self._use_if_requested)
        application = QGuiApplication.instance()
        if isinstance(application, QGuiApplication) and _has_dock():
            application.applicationStateChanged.connect(self._reopen)

    def fulfil(self, request: StartRequest) -> None:
        window = self._window
        if request.activation_token:
            os.environ[ACTIVATION_TOKEN] = request.activation_token  # where Qt looks for it
        if request.model:
            self._use(request.model)
        if request.clipboard:
            window.desktop.translate_clipboard()
        elif request.without_window == BACKGROUND:
            self._reopens_from = time.monotonic() + _LOGIN_SECONDS
        elif request.without_window:
            window.anywhere.do(request.without_window)
        else:
            window.desktop.bring_up()
        if not request.file:
            return
        if has_come_back(path := Path(request.file)):
            self._show_folder_of(path)
        elif row := window.open_file(path):
            row.is_approved = True  # which lapses if it is in another language than the chosen one

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """macOS sends the application its documents, instead of naming them as arguments."""
        if isinstance(event, QFileOpenEvent):
            self.fulfil(StartRequest(file=event.file()))
            return True
        if event.type() == QEvent.Type.Quit:  # from the Dock, which a tray must not hold up
            asks = self._window.keeper.would_lose_corrections
            self._window.ask_to_quit()
            event.setAccepted(not asks)
            return asks
        return False

    def _show_folder_of(self, path: Path) -> None:
        notice, heading = self._window.notice, tr("No other program opens {name}", name=path.name)
        notice.say(heading, str(path.parent), (tr("Dismiss"), notice.hide), quiet=True)
        QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))

    def _reopen(self, state: Qt.ApplicationState) -> None:
        """Qt reports a click on the Dock icon as becoming active, even if the program was."""
        is_asked = time.monotonic() > self._reopens_from and not self._window.anywhere.is_showing
        if state == Qt.ApplicationState.ApplicationActive and self._window.isHidden() and is_asked:
            self._window.desktop.bring_up()

    def _use(self, name: str) -> None:
        window = self._window
        try:
            if isinstance(model := window.context.session.models.named(name), InstalledModel):
                window.selection.rescan()
                window.selection.use(model)
            else:
                window.banner.requested = model
                window.installer.download(model)
        except EXPECTED as error:
            window.warn(tr("That model can't be used"), describe(error))

    def _use_if_requested(self, model_id: str) -> None:
        window = self._window
        model = installed.find(window.context.session.home, model_id)
        if model and model_id == window.banner.requested:
            window.selection.use(model)
