"""Doing what a start of the program asks for: a model, a file, the clipboard."""

import os
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFileOpenEvent, QGuiApplication

from tulkki.errors import EXPECTED, describe
from tulkki.gui.single_instance import ACTIVATION_TOKEN, Wishes
from tulkki.gui.window import MainWindow
from tulkki.models import installed
from tulkki.models.installed import InstalledModel
from tulkki.models.naming import model_named


def _has_dock() -> bool:
    return QGuiApplication.platformName() == "cocoa"


class Servant(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        window.installer.succeeded.connect(self._use_if_requested)
        application = QGuiApplication.instance()
        if isinstance(application, QGuiApplication) and _has_dock():
            application.applicationStateChanged.connect(self._reopen)

    def fulfil(self, wishes: Wishes) -> None:
        window = self._window
        if wishes.activation_token:
            os.environ[ACTIVATION_TOKEN] = wishes.activation_token  # where Qt looks for it
        if wishes.model:
            self._use(wishes.model)
        if wishes.clipboard:
            window.desktop.translate_clipboard()
        else:
            window.desktop.bring_up()
        if wishes.file:
            window.open_file(Path(wishes.file))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """macOS sends the application its documents, instead of naming them as arguments."""
        if isinstance(event, QFileOpenEvent):
            self.fulfil(Wishes(file=event.file()))
            return True
        if event.type() == QEvent.Type.Quit:  # from the Dock, which a tray must not hold up
            self._window.quit()
        return False

    def _reopen(self, state: Qt.ApplicationState) -> None:
        """Qt reports a click on the Dock icon as becoming active, even if the program was."""
        if state == Qt.ApplicationState.ApplicationActive and not self._window.isVisible():
            self._window.desktop.bring_up()

    def _use(self, name: str) -> None:
        window = self._window
        try:
            model = model_named(name)
        except EXPECTED as error:
            window.warn("That model can't be used", describe(error))
            return
        if isinstance(model, InstalledModel):
            window.choice.rescan()
            window.choice.use(model)
        else:
            window.banner.requested = model
            window.installer.download(model)

    def _use_if_requested(self, model_id: str) -> None:
        if model_id == self._window.banner.requested and (model := installed.find(model_id)):
            self._window.choice.use(model)
