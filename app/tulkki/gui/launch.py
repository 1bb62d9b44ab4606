"""Starting the window, or waking the one that is running."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tulkki.errors import UsageError
from tulkki.gui.desktop.single_instance import ACTIVATION_TOKEN, SingleInstance, StartRequest
from tulkki.languages.detection import load_detector
from tulkki.session import Session
from tulkki.session.selection import require_languages

_DETECTOR_DELAY_MS = 300
_SIGNAL_CHECK_MS = 250


def launch(
    file: Path | None, model_name: str | None, clipboard: bool, without_window: str = ""
) -> int:
    # What can be refused is refused before a window appears.
    if file and not file.exists():
        raise UsageError(f"{file} is neither a file nor a command; see 'tulkki --help'")
    session = Session()
    if model_name:
        if not isinstance(model := session.models.named(model_name), str):
            require_languages(model)
        if Path(model_name).is_dir():
            model_name = str(Path(model_name).absolute())
    token = os.environ.get(ACTIVATION_TOKEN, "")
    request = StartRequest(
        str(file.absolute()) if file else "", model_name or "", clipboard, token, without_window
    )

    application = QApplication(sys.argv[:1])
    application.setApplicationName("Tulkki")
    application.setDesktopFileName("tulkki")
    instance = SingleInstance(session.home)
    return _show_window(application, session, instance, request) if instance.claim(request) else 0


def _show_window(
    application: QApplication, session: Session, instance: SingleInstance, request: StartRequest
) -> int:
    # Only now, so that a start which just wakes the running window is quick.
    from tulkki.gui.common.interface_language import speak, system_languages
    from tulkki.gui.common.theme import Theme
    from tulkki.gui.window.main_window import MainWindow
    from tulkki.gui.window.start_handler import StartHandler

    speak(session.settings.interface_language)
    if not session.settings_file.is_stored:
        session.selection.begin_with(system_languages())
    Theme(application, session.settings.appearance)
    window = MainWindow(session)
    try:
        window.error_dialog.catch_all()
        application.setQuitOnLastWindowClosed(False)  # it may be in the tray
        window.closed.connect(lambda: application.exit(0))
        handler = StartHandler(window)
        instance.asked.connect(handler.fulfil)
        if sys.platform == "darwin":
            application.installEventFilter(handler)
        handler.fulfil(request)
        QTimer.singleShot(_DETECTOR_DELAY_MS, lambda: window.context.helper.do(load_detector))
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
