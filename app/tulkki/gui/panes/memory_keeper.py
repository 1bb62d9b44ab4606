"""Takes corrections to the memory, once the user has paused."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from tulkki.editing.corrections import Corrections, SentenceKey, save
from tulkki.gui.common.context import Context

_PAUSE_MS = 1500


class MemoryKeeper(QObject):
    """Keeps the corrections and the memory in agreement."""

    def __init__(self, corrections: Corrections, context: Context) -> None:
        super().__init__(context)
        self._corrections, self._context = corrections, context
        self._complain = context.complaint("There is a problem with the memory")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)

    def save_soon(self) -> None:
        self._pause.start()

    def save(self) -> None:
        self._pause.stop()
        corrections = self._corrections
        if not (unsaved := corrections.take_unsaved()):
            return

        def note_failure(error: Exception) -> None:
            if not corrections.is_failing:
                self._complain(error)
            corrections.note_outcome(unsaved, has_failed=True)

        self._context.writer.do(
            partial(save, self._context.session.memory, unsaved),
            lambda _: corrections.note_outcome(unsaved, has_failed=False),
            note_failure,
        )

    def reread(self, then: Callable[[], object]) -> None:
        """After entries may have been erased."""
        memory, saved = self._context.session.memory, self._corrections.saved

        def drop(erased: set[SentenceKey]) -> None:
            self._corrections.drop_erased(erased)
            then()

        self._context.writer.do(
            lambda: {each for each in saved if not memory.recall(*each[:2], [each[2]])},
            drop,
            self._complain,
        )
