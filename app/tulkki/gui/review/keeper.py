"""Takes a review's changes to the disk and the memory, within a second."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from tulkki.editing.corrections import SentenceKey, save
from tulkki.editing.review import Review
from tulkki.editing.rows import RowState
from tulkki.gui.common.context import Context
from tulkki.messages import tr
from tulkki.session.review_store import ReviewRecord, ReviewStore
from tulkki.session.reviewed_file import SavedCopy
from tulkki.user.memory import Remembered

_DELAY_MS = 700


class ReviewKeeper(QObject):
    """What could not be written is tried again with the next change."""

    failed = Signal(object)

    def __init__(self, context: Context, record: ReviewRecord, parent: QObject) -> None:
        super().__init__(parent)
        self.record, self.store = record, ReviewStore(context.session.home.reviews)
        self.is_failing = False
        self.current = 0
        """The row that the user is at."""
        self._context = context
        self._review: Review | None = None
        self._is_new = False
        self._saved_rewordings = 0
        self._unremembered: dict[SentenceKey, Remembered | None] = {}
        """What the memory has not taken yet. Only the writer's thread changes it."""
        self._due = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._due.timeout.connect(self.keep)

    @property
    def is_saved(self) -> bool:
        """Whether the document's saved copy has all of the user's wording."""
        rewordings = self._review.rewordings if self._review else 0
        return self.record.is_saved and rewordings == self._saved_rewordings

    def note_saved(self, copy: SavedCopy, rewordings: int) -> None:
        self.record = replace(
            self.record, copy=str(copy.path), copy_digest=copy.digest, is_saved=True
        )
        self._saved_rewordings = rewordings
        self.keep()

    def follow(self, review: Review, is_new: bool) -> None:
        """A new one takes the place of all that is stored."""
        self._review, self._is_new = review, self._is_new or is_new
        self.keep_soon()

    def keep_soon(self) -> None:
        if not self._due.isActive():  # steady typing must not put it off
            self._due.start()

    def keep(self, insists: bool = False) -> None:
        """If it `insists`, what the memory has refused does not wait for another confirmed row."""
        self._due.stop()
        if not (review := self._review) or not review.rows:
            return
        self._remember(review, insists)
        states = review.states()
        self.record = record = replace(
            self.record,
            confirmed=states[RowState.CONFIRMED],
            total=states.total(),
            changed=time.time(),
            is_saved=self.is_saved,
            current=self.current,
        )
        indexes = range(len(review.rows)) if self._is_new else review.unkept
        rows = {index: review.rows[index] for index in indexes}
        unplaced = review.unplaced if self._is_new else None
        review.unkept, self._is_new = set(), False

        def write() -> None:
            self.store.write(record, rows, unplaced)
            self.store.mark(record.name, is_open=True)

        self._context.writer.do(write, self._note_success, self._note_failure)

    def close(self, comes_back: bool) -> None:
        self.keep(insists=True)
        self._review = None
        if not comes_back:
            self._context.writer.do(partial(self.store.mark, self.record.name, is_open=False))

    def _remember(self, review: Review, insists: bool) -> None:
        context, record, waiting = self._context, self.record, self._unremembered
        unsaved = {(record.source, record.target, k): v for k, v in review.for_memory.items()}
        review.for_memory.clear()

        def remember() -> None:
            waiting.update(unsaved)
            if (profiles := context.session.profiles).exists(record.profile):
                save(profiles.get(record.profile).memory, waiting, Path(record.path).name)
            waiting.clear()

        if (unsaved or (insists and waiting)) and context.settings.memory:
            context.writer.do(remember, on_error=self._tell)

    def _note_success(self, _: None) -> None:
        self.is_failing = False

    def _note_failure(self, error: Exception) -> None:
        self._is_new = self.is_failing = True
        self._tell(error)

    def _tell(self, error: Exception) -> None:
        if self._review:
            self.failed.emit(error)
        else:  # its window has gone
            self._context.complaint(tr("Your work can't be kept"))(error)
