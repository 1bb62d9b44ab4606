"""The service for other programs, run by the window as the settings say."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from tulkki.errors import EXPECTED, describe
from tulkki.gui.common.context import Context
from tulkki.messages import tr

if TYPE_CHECKING:
    from tulkki.server.service import Service

_START_DELAY_MS = 300  # the window comes first


class LocalService(QObject):
    """Either `running`, or off, or kept from running by a `problem`."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self.settings = context, context.settings
        self.running: Service | None = None
        self.problem = ""
        self._starter = QTimer(self, singleShot=True, interval=_START_DELAY_MS)
        self._starter.timeout.connect(self._resume)
        if self.settings.service:
            self._starter.start()

    def switch(self, is_on: bool, port: int) -> None:
        """It changes the settings, but does not save them."""
        self.settings.service, self.settings.service_port = is_on, port
        if is_on and self.running and self.running.port == port:
            return
        self.stop()
        if is_on:
            from tulkki.server.service import Service  # slow to import

            try:
                context = self._context
                self.running = Service(context.session, port, may_run=context.typist.idle)
            except EXPECTED as error:
                self.problem = describe(error)
        self.changed.emit()

    def stop(self) -> None:
        self._starter.stop()
        if self.running:
            self.running.close()
        self.running, self.problem = None, ""

    def _resume(self) -> None:
        self.switch(self.settings.service, self.settings.service_port)
        if self.problem:
            self._context.warned.emit(tr("Other programs can't use Tulkki"), self.problem)
