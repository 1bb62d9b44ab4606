"""Opens a review, and keeps its rows translated and checked while the user works on it."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from tulkki import languages
from tulkki.editing.review import Changes, Review
from tulkki.editing.rows import Row
from tulkki.errors import UsageError
from tulkki.gui.common.context import Context
from tulkki.gui.review.keeper import ReviewKeeper
from tulkki.messages import tr
from tulkki.session import FileReport
from tulkki.session.review_jobs import (
    RowCounts,
    count_near_matches,
    count_rows,
    flags_of,
    translate_rows,
)
from tulkki.session.review_opening import opened_review, planned, request_for
from tulkki.session.review_store import ReviewRecord
from tulkki.session.reviewed_file import ReviewedFile, stamp_of
from tulkki.session.yielding import YieldingToken
from tulkki.text.document import Segment
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.translation.plan import Plan
from tulkki_engine import Cancelled, CancelToken

_PAINT_MS, _MOST_PER_PAINT = 50, 1000
_CHECK_MS, _MOST_PER_CHECK = 250, 40


class ReviewWork(QObject):
    """The rows come first, from the disk. The plan and the document follow."""

    loaded = Signal()
    """The rows, the plan or the document are new."""
    changed = Signal(object)
    """With the indexes of the rows."""
    carried_over = Signal()
    failed = Signal(object)

    def __init__(self, context: Context, record: ReviewRecord, parent: QObject) -> None:
        super().__init__(parent)
        self.context, self.path, self.password = context, Path(record.path), ""
        self.keeper = ReviewKeeper(context, record, self)
        self.review = Review([])
        self.plan: Plan | None = None
        self.file: ReviewedFile | None = None
        self.counts: RowCounts | None = None
        self.edits = 0
        """How many commands have changed something."""
        self.is_reading = False
        self.assistant = context.new_worker()
        """For what is short: checks, formatting, the preview and saving."""
        self._translator, self._reader = context.new_worker(), context.new_worker()
        self._closing, self._translating = CancelToken(), CancelToken()
        self._report: FileReport | None = None
        self._is_open = self._is_checking = False
        self._stamp: tuple[int, int] | None = None
        self._arrived: deque[tuple[Row, Translation]] = deque()
        self._painting = QTimer(self, interval=_PAINT_MS)
        self._painting.timeout.connect(self._take_arrived)
        self._checking = QTimer(self, singleShot=True, interval=_CHECK_MS)
        self._checking.timeout.connect(self._check)
        self._resuming = QTimer(self, singleShot=True, interval=_PAINT_MS)
        self._resuming.timeout.connect(self.translate)

    @property
    def is_busy(self) -> bool:
        workers = self._reader, self._translator, self.assistant
        is_due = self._checking.isActive() or self._resuming.isActive() or bool(self._arrived)
        return is_due or any(worker.is_busy for worker in workers)

    def open(self, report: FileReport | None = None, beginning: Sequence[Segment] = ()) -> None:
        """`report` is of a translation that has just been saved. Also for trying again."""
        self._report = report or self._report
        if self._is_open:
            self._read()
            return

        def load() -> tuple[ReviewRecord, Review, bool]:
            self.context.writer.idle.wait()
            return opened_review(self.keeper.store, self.keeper.record, self._report, beginning)

        self.is_reading = True
        self._reader.do(load, self._note_opened, self._note_unread)

    def reread_if_changed(self) -> None:
        if self.file and not self.is_reading and stamp_of(self.path) not in (None, self._stamp):
            self._read()

    def apply(self, changes: Changes) -> None:
        """After a command of the user's."""
        if changes:
            self.edits += 1
            self._note_changes(changes)
            self._checking.start()
            if any(row and row.is_waiting for row in changes.values()):
                self.translate()

    def translate(self) -> None:
        """The rows that wait. Then the near matches are counted."""
        self._translating.cancel()
        if not (plan := self.plan) or not self.review.segments:
            return
        self.keeper.keep()
        context, review, current = self.context, self.review, self.keeper.current
        rows = {n: row for n, row in enumerate(review.rows) if row and row.is_waiting}
        is_counted = self.counts and self.counts.near is not None
        uncounted = None if is_counted or self.keeper.record.is_partial else list(review.rows)
        cancel = self._translating = YieldingToken(context.typist.idle)
        arrived, note_counts = self._arrived, self._translator.relay(self._note_counts)

        def translate() -> None:
            context.writer.idle.wait()
            if uncounted:
                note_counts(counts := count_rows(uncounted))
            for each in translate_rows(
                context.session, rows, review.segments, plan, current, cancel
            ):
                arrived.append((rows[each.index], each))
            if uncounted:
                near = count_near_matches(context.session, uncounted, plan, cancel)
                note_counts(counts._replace(near=near))

        self._painting.start()
        self._translator.do(translate, on_error=self._note_failure)

    def close(self, comes_back: bool) -> None:
        self._translating.cancel()
        self._closing.cancel()
        self._painting.stop()
        self._checking.stop()
        self._resuming.stop()
        self.keeper.close(comes_back)
        self.context.retire(self._reader, self._translator, self.assistant)

    def _note_opened(self, opened: tuple[ReviewRecord, Review, bool]) -> None:
        self.keeper.record, self.review, is_new = opened
        self._is_open, self._report = True, None
        self.keeper.current = self.keeper.record.current
        self.keeper.follow(self.review, is_new)
        self._read()
        self.loaded.emit()

    def _read(self) -> None:
        self._translating.cancel()
        session, record = self.context.session, self.keeper.record
        offer = session.models.offer(record.source, record.target)
        if not offer or offer.missing:
            pair = languages.pair_name(record.source, record.target)
            self._note_unread(UsageError(tr("no model for {pair} is installed", pair=pair)))
            return
        request = request_for(record, self.context.request(), offer.legs, self.password)
        self.is_reading, self._stamp = True, stamp_of(self.path)
        note_plan = self._reader.relay(self._note_plan)

        def read() -> ReviewedFile:
            usable, plan = planned(session, request)
            note_plan(plan)
            return ReviewedFile(session, self.path, usable, self._closing)

        self._reader.do(read, self._note_read, self._note_unread)

    def _note_plan(self, plan: Plan) -> None:
        self.plan = plan
        self._checking.start()
        self.loaded.emit()
        if self.keeper.record.is_partial:
            self.translate()

    def _note_read(self, file: ReviewedFile) -> None:
        earlier, self.file, self.is_reading = self.review, file, False
        if was_partial := self.keeper.record.is_partial:
            self.keeper.record, self.counts = replace(self.keeper.record, is_partial=False), None
            earlier.grow(file.segments)
        self.review = review = earlier.for_document(file.segments)
        self._arrived = deque()  # what still arrives is for the earlier rows
        for index, translation in file.translated_earlier.items():
            if (row := review.rows[index]) == Row((file.segments[index].text,)):
                review.note_translation(index, row, translation)
        if review is not earlier:
            self.counts = None
        self.keeper.follow(review, review is not earlier)
        self.loaded.emit()
        if review is not earlier and (review.unplaced if was_partial else earlier.rows):
            self.carried_over.emit()
        self._resuming.start()  # not now: with the above, it would stall a long document's window

    def _note_unread(self, error: Exception) -> None:
        self.is_reading, self._stamp = False, None
        self._note_failure(error)

    def _note_failure(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self.failed.emit(error)

    def _note_counts(self, counts: RowCounts) -> None:
        self.counts = counts
        self.changed.emit(())

    def _take_arrived(self) -> None:
        if not self._translator.is_busy and not self._arrived:
            self._painting.stop()
        due = [self._arrived.popleft() for _ in range(min(len(self._arrived), _MOST_PER_PAINT))]
        note = self.review.note_translation
        if indexes := [each.index for row, each in due if note(each.index, row, each)]:
            self._note_changes(indexes)

    def _note_changes(self, indexes: Collection[int]) -> None:
        self.keeper.keep_soon()
        self.changed.emit(indexes)

    def _check(self) -> None:
        """A few rows at a time, so that a replacement in thousands does not hold up the rest."""
        unchecked = (
            (n, row) for n, row in enumerate(self.review.rows) if row and not row.is_checked
        )
        if self._is_checking or not (rows := dict(islice(unchecked, _MOST_PER_CHECK))):
            return
        pair, self._is_checking = (self.keeper.record.source, self.keeper.record.target), True
        self.assistant.do(
            lambda: {index: flags_of(row, pair) for index, row in rows.items()},
            partial(self._note_flags, rows),
        )

    def _note_flags(self, rows: dict[int, Row], flags: dict[int, tuple[Flag, ...]]) -> None:
        self._is_checking = False
        self._note_changes([n for n in rows if self.review.note_flags(n, rows[n], flags[n])])
        if not self._checking.isActive():
            self._check()
