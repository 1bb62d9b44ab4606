"""One window per user, home and display. A later start hands its request to the first."""

import ctypes
import hashlib
import json
import os
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from tulkki.errors import StoreError
from tulkki.messages import tr
from tulkki.storage.home import Home

ACTIVATION_TOKEN = "XDG_ACTIVATION_TOKEN"
BACKGROUND = "background"
_PATIENCE_SECONDS = 15
_STEP_MS = 100
_MAX_MESSAGE_BYTES = 65536


class StartRequest(NamedTuple):
    """What a start asks for. Paths are absolute: the first start has its own folder."""

    file: str = ""
    model: str = ""
    clipboard: bool = False
    activation_token: str = ""
    """On Wayland, the desktop's permission to take the focus."""
    without_window: str = ""
    """A shortcut's name, to do what it does; or BACKGROUND, only to be running."""


class SingleInstance(QObject):
    """The lock decides who is first: two servers can listen at one name, and a crash leaves one."""

    asked = Signal(object)

    def __init__(self, home: Home) -> None:
        super().__init__()
        displays = (os.environ.get(name, "") for name in ("DISPLAY", "WAYLAND_DISPLAY"))
        identity = ascii([str(home.settings_file), *displays])
        name = "tulkki-" + hashlib.sha256(identity.encode()).hexdigest()[:12]
        place = QStandardPaths.StandardLocation
        private = place.RuntimeLocation if sys.platform == "linux" else place.TempLocation
        folder = Path(QStandardPaths.writableLocation(private) or home.config)
        self._address = name if sys.platform == "win32" else str(folder / name)
        self._lock = QLockFile(str(folder / f"{name}.lock"))
        self._lock.setStaleLockTime(0)  # stale only when its process is gone
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)

    def claim(self, request: StartRequest) -> bool:
        """True if this process is to show the window; else the running one has the request."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._lock.tryLock(0):
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                return True  # nowhere to put a lock: two windows are better than none
            if self._hand_over(request, deadline):
                return False
            if time.monotonic() > deadline:
                raise StoreError(tr("Tulkki is running already, but does not answer"))
            time.sleep(_STEP_MS / 1000)  # it is starting or quitting
        QLocalServer.removeServer(self._address)
        if not self._server.listen(self._address):
            self.release()  # or later starts would wait for an answer in vain
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _hand_over(self, request: StartRequest, deadline: float) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._address)
        if not socket.waitForConnected(_STEP_MS):
            return False
        if sys.platform == "win32":  # or the first window could only flash in the taskbar
            ctypes.windll.user32.AllowSetForegroundWindow(-1)
        socket.write(json.dumps(request._asdict()).encode() + b"\n")
        socket.flush()
        return socket.waitForReadyRead(max(_STEP_MS, round(1000 * (deadline - time.monotonic()))))

    def _accept(self) -> None:
        while socket := self._server.nextPendingConnection():
            socket.setReadBufferSize(_MAX_MESSAGE_BYTES)
            socket.readyRead.connect(partial(self._read, socket))
            socket.disconnected.connect(socket.deleteLater)
            self._read(socket)

    def _read(self, socket: QLocalSocket) -> None:
        if not socket.canReadLine():
            return
        message = None
        with suppress(ValueError, RecursionError):
            message = json.loads(bytes(socket.readLine().data()))
        socket.write(b"\n")
        socket.disconnectFromServer()
        if isinstance(message, dict):  # perhaps from a newer Tulkki, with more to say
            usual = StartRequest()._asdict()
            known = {k: v for k, v in message.items() if k in usual and type(v) is type(usual[k])}
            self.asked.emit(StartRequest(**known))
