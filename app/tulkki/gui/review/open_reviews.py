"""The review windows that are open. The rest of the folder is imported when one is first wanted."""

import gc
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from tulkki.formats.table import BY_ENDING
from tulkki.gui.common.banner import Banner
from tulkki.gui.common.context import Context
from tulkki.gui.common.widgets import open_dialog
from tulkki.gui.files.file_queue import FileQueue
from tulkki.gui.files.file_row import FileRow
from tulkki.messages import tr

if TYPE_CHECKING:
    from tulkki.gui.review.review_window import ReviewWindow
    from tulkki.gui.review.reviews_dialog import ReviewsDialog
    from tulkki.session.review_store import ReviewRecord

_THRESHOLDS, _INTERVAL = gc.get_threshold(), sys.getswitchinterval()


def _keep_responsive(is_on: bool) -> None:
    """While a long document is held and read, Python's own habits would stall the window.

    A full collection stops all threads to walk it, and each call into Qt waits a whole interval.
    """
    gc.set_threshold(*_THRESHOLDS[:2], 10**9 if is_on else _THRESHOLDS[2])
    sys.setswitchinterval(0.0002 if is_on else _INTERVAL)


class OpenReviews(QObject):
    """A review has one window at most."""

    opened = Signal()

    def __init__(self, context: Context, files: FileQueue, parent: QWidget) -> None:
        super().__init__(parent)
        self._context, self._files, self._parent = context, files, parent
        self.windows: dict[str, ReviewWindow] = {}
        files.review_wanted.connect(self.review_row)

    def open(self, record: "ReviewRecord", entry: FileRow | None = None) -> "ReviewWindow":
        from tulkki.gui.review.review_window import ReviewWindow

        if not (window := self.windows.get(record.name)):
            window = self.windows[record.name] = ReviewWindow(self._context, record)
            window.closed.connect(partial(self._forget, record.name))
            _keep_responsive(True)
            if entry:
                window.work.password = entry.request.password
                window.work.open(entry.report, entry.beginning)
            else:
                window.work.open()
            self.opened.emit()
        window.showNormal() if window.isMinimized() else window.show()
        window.raise_()
        window.activateWindow()
        return window

    def review_row(self, entry: FileRow) -> None:
        from tulkki.session.review_opening import record_for

        record = record_for(entry.path, entry.request, entry.own_output)
        self.open(record, entry).saver.saved.connect(entry.show_copy)

    def show_list(self) -> "ReviewsDialog":
        from tulkki.gui.review.reviews_dialog import ReviewsDialog

        for window in self.windows.values():
            window.work.keeper.keep()
        dialog = ReviewsDialog(self._context, self._ask_for_file, self._parent)
        dialog.chosen.connect(self.open)
        dialog.deleting.connect(self._close)
        return open_dialog(dialog)

    def offer_unfinished(self, banner: Banner) -> None:
        """Those that were open when Tulkki last ended."""
        folder = self._context.session.home.reviews
        if not any(folder.glob("*.open")):
            return
        from tulkki.session.review_store import ReviewStore

        store, heading = ReviewStore(folder), tr("A review is unfinished")

        def withdraw() -> None:
            if banner.heading.text() == heading:
                banner.hide()

        def answer(records: "list[ReviewRecord]", goes_on: bool) -> None:
            banner.hide()
            for record in records:
                if goes_on:
                    self.open(record)
                elif record.name not in self.windows:
                    self._context.writer.do(partial(store.mark, record.name, is_open=False))

        def offer(records: "list[ReviewRecord]") -> None:
            if records:
                self.opened.connect(withdraw, Qt.ConnectionType.SingleShotConnection)
                banner.say(
                    heading,
                    ", ".join(Path(each.path).name for each in records),
                    (tr("Go on with it"), partial(answer, records, True)),
                    other=(tr("Not now"), partial(answer, records, False)),
                )

        self._context.helper.do(store.left_open, offer)

    def stop(self) -> None:
        for window in list(self.windows.values()):
            window.leave(comes_back=True)

    def _forget(self, name: str) -> None:
        self.windows.pop(name).deleteLater()
        _keep_responsive(bool(self.windows))

    def _close(self, record: "ReviewRecord") -> None:
        if window := self.windows.get(record.name):
            window.leave(comes_back=False)

    def _ask_for_file(self) -> None:
        """Also for a picture, whose text would otherwise go into the source pane."""
        kinds = " ".join("*" + each for each in BY_ENDING)
        if name := QFileDialog.getOpenFileName(self._parent, tr("Review a file"), "", kinds)[0]:
            self._files.add(Path(name))
