"""Saves a reviewed document, once all of its rows are translated."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from tulkki.gui.review.work import ReviewWork
from tulkki.session.reviewed_file import SavedCopy


class ReviewSaver(QObject):
    """The document that is saved is always the newest version of the source."""

    saved = Signal(object)
    failed = Signal(object)

    def __init__(self, work: ReviewWork) -> None:
        super().__init__(work)
        self._work = work
        self.is_wanted = self.is_saving = False
        self._chosen: Path | None = None
        work.loaded.connect(self._save_if_ready)
        work.changed.connect(lambda _: self._save_if_ready())
        work.failed.connect(self._give_up)

    def save(self, chosen: Path | None = None) -> None:
        """A name that was chosen holds for as long as its saving waits."""
        work = self._work
        self._chosen = chosen or (self._chosen if self.is_wanted else None)
        self.is_wanted = True
        if not work.file and not work.is_reading:
            work.open()  # it failed before, and says why again
        work.reread_if_changed()
        if not work.is_busy:
            work.translate()  # likewise
        self._save_if_ready()

    def _give_up(self) -> None:
        self.is_wanted = False

    def _save_if_ready(self) -> None:
        work = self._work
        if not self.is_wanted or self.is_saving or work.is_reading or not work.file:
            return
        if not any(row and row.is_waiting for row in work.review.rows):
            self.is_wanted, self.is_saving = False, True
            save = partial(work.file.save, list(work.review.rows), work.keeper.record, self._chosen)
            work.assistant.do(
                save, partial(self._note_saved, work.review.rewordings), self._note_failure
            )

    def _note_saved(self, rewordings: int, copy: SavedCopy) -> None:
        self.is_saving = False
        self._work.keeper.note_saved(copy, rewordings)
        self.saved.emit(copy)
        self._save_if_ready()

    def _note_failure(self, error: Exception) -> None:
        self.is_saving = False
        self.failed.emit(error)
