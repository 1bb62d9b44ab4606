"""Starting the window, or waking the one that is running."""

import os
import signal
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tulkki.errors import UsageError
from tulkki.gui.single_instance import ACTIVATION_TOKEN, SingleInstance, Wishes
from tulkki.languages.detection import load_detector
from tulkki.models.naming import model_named

_DETECTOR_DELAY_MS = 300
_SIGNAL_CHECK_MS = 250


def launch(file: Path | None, model_name: str | None, clipboard: bool) -> int:
    # What can be refused is refused before a window appears.
    if file and not file.is_file():
        raise UsageError(f"{file} is neither a file nor a command; see 'tulkki --help'")
    if model_name:
        model_named(model_name)
        if Path(model_name).is_dir():
            model_name = str(Path(model_name).absolute())
    token = os.environ.get(ACTIVATION_TOKEN, "")
    wishes = Wishes(str(file.absolute()) if file else "", model_name or "", clipboard, token)

    application = QApplication(sys.argv[:1])
    application.setApplicationName("Tulkki")
    application.setDesktopFileName("tulkki")
    instance = SingleInstance()
    return _show_window(application, instance, wishes) if instance.claim(wishes) else 0


def _show_window(application: QApplication, instance: SingleInstance, wishes: Wishes) -> int:
    # Only now, so that a start which just wakes the running window is quick.
    from tulkki.gui.servant import Servant
    from tulkki.gui.theme import Theme
    from tulkki.gui.window import MainWindow

    Theme(application)
    window = MainWindow()
    try:
        window.error_dialog.catch_all()
        application.setQuitOnLastWindowClosed(False)  # it may be in the tray
        window.closed.connect(lambda: application.exit(0))
        servant = Servant(window)
        instance.asked.connect(servant.fulfil)
        if sys.platform == "darwin":
            application.installEventFilter(servant)
        servant.fulfil(wishes)
        detector = threading.Thread(target=load_detector, daemon=True)
        QTimer.singleShot(_DETECTOR_DELAY_MS, detector.start)
        return _run_until_signalled(application)
    finally:
        instance.release()
        window.quit()
        sys.excepthook = sys.__excepthook__


def _run_until_signalled(application: QApplication) -> int:
    def interrupt(number: int, _frame: object) -> None:
        QTimer.singleShot(0, lambda: application.exit(128 + number))

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    # Python handles a signal only when it runs, which an idle Qt never lets it.
    heartbeat = QTimer(interval=_SIGNAL_CHECK_MS)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    return application.exec()
