"""Takes corrections to the memory, once the user has paused."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from tulkki.editing.corrections import Corrections, SentenceKey, save
from tulkki.gui.common.context import Context
from tulkki.messages import tr
from tulkki.user.memory import Memory

_PAUSE_MS = 1500


class MemoryKeeper(QObject):
    """Keeps the corrections and the memory in agreement. Each profile has its own of both."""

    def __init__(self, corrections: Corrections, context: Context) -> None:
        super().__init__(context)
        self._corrections, self._context = corrections, context
        self.profile = context.session.profile_key
        self._set_aside: dict[str, Corrections] = {}
        self._complain = context.complaint(tr("There is a problem with the memory"))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)

    def turn_to(self, profile: str) -> Corrections:
        """Returns its corrections, as they were left."""
        self.save()
        self._set_aside[self.profile], self.profile = self._corrections, profile
        self._corrections = self._set_aside.setdefault(profile, Corrections(self._context.settings))
        return self._corrections

    def save_soon(self) -> None:
        self._pause.start()

    def save(self) -> None:
        self._pause.stop()
        corrections, memory = self._corrections, self._memory()
        if not (unsaved := corrections.take_unsaved()):
            return

        def note_failure(error: Exception) -> None:
            if not corrections.is_failing:
                self._complain(error)
            corrections.note_outcome(unsaved, has_failed=True)

        self._context.writer.do(
            lambda: save(memory(), unsaved),
            lambda _: corrections.note_outcome(unsaved, has_failed=False),
            note_failure,
        )

    def reread(self, then: Callable[[], object]) -> None:
        """After entries may have been erased, edited or replaced."""
        memory, corrections = self._memory(), self._corrections
        saved = corrections.saved_wordings()

        def is_there(key: SentenceKey) -> bool:
            own = memory().recall(*key[:2], [key[2]]).get(key[2])
            return own is not None and (not saved[key] or " ".join(own.text.split()) in saved[key])

        def drop(erased: set[SentenceKey]) -> None:
            corrections.drop_erased(erased)
            then()

        self._context.writer.do(
            lambda: {each for each in saved if not is_there(each)},
            drop,
            self._complain,
        )

    def _memory(self) -> Callable[[], Memory]:
        """For the writer, which may get to it after a change of profile."""
        profiles, key = self._context.session.profiles, self.profile
        return lambda: profiles.get(key).memory
