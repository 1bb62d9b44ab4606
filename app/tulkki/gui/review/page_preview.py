"""The page of the current row, as it will be saved."""

from functools import partial

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tulkki.editing.rows import Rows
from tulkki.errors import describe
from tulkki.gui.common import phrases
from tulkki.gui.review.work import ReviewWork
from tulkki.messages import tr

_PAUSE_MS = 400


class PagePreview(QWidget):
    """Hidden unless the document is a PDF or a picture."""

    def __init__(self, work: ReviewWork) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview of the page"))
        self.setMinimumWidth(200)
        self.hide()
        self.image, self.problem = QImage(), ""
        self._work, self._is_drawing = work, False
        self._drawn: object = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._draw)
        work.loaded.connect(self.draw_soon)
        work.changed.connect(lambda _: self.draw_soon())

    @property
    def is_busy(self) -> bool:
        return self._pause.isActive() or self._is_drawing

    def draw_soon(self) -> None:
        self.setVisible(bool(self._work.file and self._work.file.has_preview))
        if not self.isHidden() and not self._pause.isActive():
            self._pause.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.problem:
                painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap, self.problem)
            elif not self.image.isNull():
                size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                scaled = self.image.scaled(
                    size * self.devicePixelRatio(), mode=Qt.TransformationMode.SmoothTransformation
                )
                left = (self.width() - size.width()) // 2
                painter.drawImage(QRect(left, 0, size.width(), size.height()), scaled)

    def _draw(self) -> None:
        work = self._work
        if self._is_drawing or not (file := work.file):
            return
        rows: Rows = list(work.review.rows)
        where = file.segments[min(work.keeper.current, len(rows) - 1)].where
        own = [r and r.text for r, s in zip(rows, file.segments, strict=True) if s.where == where]
        if (file, where, own) != self._drawn:
            self._drawn, self._is_drawing = (file, where, own), True
            work.assistant.do(partial(file.preview, rows, where), self._show, self._show)

    def _show(self, outcome: bytes | Exception) -> None:
        self._is_drawing, self.problem = False, ""
        if isinstance(outcome, Exception):
            self.problem = phrases.sentence(describe(outcome))
        else:
            self.image = QImage.fromData(outcome)
        self.update()
        self.draw_soon()
