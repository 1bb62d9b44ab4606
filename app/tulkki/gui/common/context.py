"""What every part of the window is given."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from PySide6.QtCore import QObject, Signal

from tulkki.errors import EXPECTED, describe
from tulkki.gui.common.worker import Worker
from tulkki.messages import tr
from tulkki.session import Session
from tulkki.session.request import TranslationRequest


class Context(QObject):
    """The session, with signals for its changes and the threads that work for it."""

    changed = Signal()
    """The languages, the models or the settings have."""
    warned = Signal(str, str)
    """With a heading and the details."""
    faulted = Signal(object)
    _session_warned = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.settings, self.selection = session, session.settings, session.selection
        self._workers: list[Worker] = []
        self.writer = self.new_worker()
        """Stores things, in order. A task that reads them waits until it is idle."""
        self.typist = self.new_worker()
        """Translates the text in the window."""
        self.helper = self.new_worker()
        """Answers the editing tools, so that they don't wait for a long text."""
        self.finder = self.new_worker()
        """Looks for near matches, the first of which is slow in a large memory."""
        self._last_warning = ""
        if session.profiles.exists(self.settings.profile):
            session.profile_key = self.settings.profile
        self.selection.on_change = self.changed.emit
        session.warn = self._session_warned.emit
        self._session_warned.connect(self._warn_once)

    def new_worker(self) -> Worker:
        self._workers.append(worker := Worker(self))
        worker.faulted.connect(self.faulted)
        return worker

    def retire(self, *workers: Worker) -> None:
        for worker in workers:
            worker.stop()
            self._workers.remove(worker)
            worker.deleteLater()

    def request(self) -> TranslationRequest:
        """For the languages and settings as they are now."""
        selection = self.selection
        return self.session.with_settings(
            TranslationRequest(
                selection.source, selection.target, (), selection.route, self.settings.options
            )
        )

    def use_profile(self, key: str, then: Callable[[], object] = lambda: None) -> None:
        """Once the writer has stored what was meant for the profile that is in use."""

        def switch(_: None) -> None:
            self.session.profile_key = self.settings.profile = key
            self.changed.emit()
            then()

        self.writer.do(lambda: None, switch)

    def complaint(self, heading: str) -> Callable[[Exception], None]:
        """A task's `on_error`. A fault has gone to the error dialog already."""

        def complain(error: Exception) -> None:
            if isinstance(error, EXPECTED):
                self.warned.emit(heading, describe(error))

        return complain

    def save_settings(self) -> None:
        save = partial(self.session.settings_file.save, asdict(self.settings))
        self.writer.do(
            save, self.warn_of_settings, self.complaint(tr("The settings can't be saved"))
        )

    def warn_of_settings(self, problem: str) -> None:
        if problem:
            self.warned.emit(tr("There is a problem with the settings"), problem)

    def stop(self) -> None:
        """The writer last, since the others may be waiting for it."""
        for worker in [*self._workers[1:], self.writer]:
            worker.stop()

    def _warn_once(self, warning: str) -> None:
        if warning != self._last_warning:
            self._last_warning = warning
            self.warned.emit(tr("Something that is stored can't be used"), warning)
