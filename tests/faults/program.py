"""The real program, watched for sockets. Its window is given a text, and closed when all is done.

Its first argument names a JSON file for the report; the others are the program's.
"""

import json
import os
import socket
import sys
from pathlib import Path

from tests.faults.forker import obey_permissions

TEXT = "Where is the station?"
_LOOKUPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
report = {"network": []}


def _watch(event, arguments):
    is_made = event == "socket.__new__" and arguments[1] not in (socket.AF_UNIX, -1)
    is_used = event in ("socket.connect", "socket.sendto") and arguments[0].family != socket.AF_UNIX
    if is_made or is_used or event in _LOOKUPS:
        report["network"].append(event)


def _use(window):
    """Yields while there is something to wait for."""
    window.source.replace_text(TEXT)
    yield
    while window.live.is_busy or any(row.cancel for row in window.files.rows):
        yield
    window.selection.refresh()  # which saves the settings
    while window.context.writer.is_busy:
        yield
    report["translation"] = window.output.text()
    report["notice"] = window.notice.detail.text()
    if model_id := os.environ.get("THEN_DOWNLOAD"):
        window.installer.download(model_id)
        while window.installer.tasks:
            yield
        report["notice after download"] = window.notice.detail.text()
    if port := os.environ.get("THEN_CONNECT_FROM_QT"):
        from PySide6.QtNetwork import QTcpSocket

        connection = QTcpSocket()
        connection.connectToHost("127.0.0.1", int(port))
        report["connected"] = connection.waitForConnected()
    window.close()


def _use_the_window_once_shown():
    from PySide6.QtCore import QTimer

    from tulkki.gui.window.main_window import MainWindow

    def show(window):
        super(MainWindow, window).show()
        steps, timer = _use(window), QTimer(window, interval=10)
        timer.timeout.connect(lambda: next(steps, None))
        timer.start()

    MainWindow.show = show


if __name__ == "__main__":
    destination = Path(sys.argv.pop(1))
    obey_permissions()
    sys.addaudithook(_watch)
    if sys.argv[1:2] not in (["translate"], ["models"]):
        _use_the_window_once_shown()
    from tulkki.__main__ import start

    status = start()
    destination.write_text(json.dumps(report))
    sys.exit(status)
