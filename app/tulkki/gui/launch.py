"""Starting the window."""

import signal
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tulkki.errors import UsageError
from tulkki.gui.theme import Theme
from tulkki.gui.window import MainWindow
from tulkki.store import catalogue, installed
from tulkki.store.installed import Model
from tulkki.text.detection import load_detector

_DETECTOR_DELAY_MS = 300
_SIGNAL_CHECK_MS = 250


def launch(file: Path | None, model_name: str | None, clipboard: bool) -> int:
    # What can be refused is refused before a window appears.
    if file and not file.is_file():
        raise UsageError(f"{file} is neither a file nor a command; see 'tulkki --help'")
    model = _model_named(model_name) if model_name else None

    application = QApplication(sys.argv[:1])
    application.setApplicationName("Tulkki")
    application.setDesktopFileName("tulkki")
    Theme(application)
    window = MainWindow()
    if isinstance(model, Model):
        window.choice.use(model)
    elif model:
        _use_once_downloaded(window, model)
    window.show()
    if clipboard:
        window.source.replace_text(application.clipboard().text())
    if file:
        window.open_file(file)
    QTimer.singleShot(_DETECTOR_DELAY_MS, threading.Thread(target=load_detector, daemon=True).start)

    def interrupt(number: int, _frame: object) -> None:
        QTimer.singleShot(0, lambda: application.exit(128 + number))

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    # Python handles a signal only when it runs, which an idle Qt never lets it.
    heartbeat = QTimer(interval=_SIGNAL_CHECK_MS)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    status = application.exec()
    window.close()
    return status


def _model_named(name: str) -> Model | str:
    """The model, or the id to download."""
    if not Path(name).is_dir():
        return installed.find(catalogue.full_id(name)) or catalogue.full_id(name)
    model = installed.describe(installed.UNLISTED, Path(name), None, None)
    if not model.sources or not model.targets:
        raise UsageError(f"{name} does not state its languages; add it with 'tulkki models add'")
    return model


def _use_once_downloaded(window: MainWindow, wanted: str) -> None:
    def use(model_id: str) -> None:
        if model_id == wanted and (model := installed.find(model_id)):
            window.choice.use(model)

    window.banner.requested = wanted
    window.installer.succeeded.connect(use)
    window.installer.download(wanted)
