"""Dragging over a part of the screen."""

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QScreen,
)
from PySide6.QtWidgets import QWidget

from tulkki.messages import tr

_FADE_MS = 250  # for the desktop to take the window away
_SMALLEST = 6
_SHADE = QColor(0, 0, 0, 110)


class Capture(QObject):
    """Hides the window, freezes each screen, and gives the part that the user drags over."""

    captured = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.overlays: list[ScreenOverlay] = []
        self._fading = QTimer(self, singleShot=True, interval=_FADE_MS)
        self._fading.timeout.connect(self._freeze)

    def start(self) -> None:
        if not self.overlays:
            self._window.hide()
            self._fading.start()

    def _freeze(self) -> None:
        self.overlays = [ScreenOverlay(screen) for screen in QGuiApplication.screens()]
        for overlay in self.overlays:
            overlay.ended.connect(self._end)
            overlay.show()
            overlay.activateWindow()

    def _end(self, image: object) -> None:
        for overlay in self.overlays:
            overlay.hide()
            overlay.deleteLater()
        self.overlays = []
        self._window.show()
        self._window.activateWindow()
        if image is not None:
            self.captured.emit(image)


class ScreenOverlay(QWidget):
    """A still of one screen, shaded but for the part that is being chosen."""

    ended = Signal(object)
    """With a QImage, or None after Esc or a mere click."""

    def __init__(self, screen: QScreen) -> None:
        flags = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint
        super().__init__(None, flags)
        self.setAccessibleName(tr("Drag over the text to read. Escape cancels"))
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._still = screen.grabWindow(0)
        self._start: QPoint | None = None
        self._chosen = QRect()
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.setWindowState(Qt.WindowState.WindowFullScreen)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(self.rect(), self._still)
            painter.fillRect(self.rect(), _SHADE)
            if self._chosen.isValid():
                painter.drawPixmap(self._chosen, self._still, self._chosen_pixels())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._start is not None:
            self._chosen = QRect.span(self._start, event.position().toPoint()) & self.rect()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        is_drag = min(self._chosen.width(), self._chosen.height()) >= _SMALLEST
        self.ended.emit(self._still.copy(self._chosen_pixels()).toImage() if is_drag else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.ended.emit(None)

    def _chosen_pixels(self) -> QRect:
        scale, chosen = self._still.width() / self.width(), QRectF(self._chosen)
        return QRectF(chosen.topLeft() * scale, chosen.size() * scale).toRect()
