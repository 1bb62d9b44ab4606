"""How the pop-up looks, and where it stands."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QCloseEvent, QCursor, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QFrame

from tulkki.editing.parts import Part
from tulkki.gui.common.mirroring import set_margins
from tulkki.gui.common.theme import icon
from tulkki.gui.common.widgets import STRETCH, button, column, icon_button, label, row, set_keys
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.messages import tr

COPY_KEYS, REPLACE_KEYS, OPEN_KEYS = "Ctrl+C", "Ctrl+R", "Ctrl+O"
_TEXT_WIDTH, _TALLEST_TEXT, _BESIDE_POINTER = 420, 340, 14
_ZOOM = 0.8  # of the panes' text
_GROWTH = 1.3  # room for a translation that is longer, so that the buttons need not move


class ReadingPane(OutputPane):
    """Can't be edited, or selected: on X11 that would end the other program's selection."""

    def __init__(self) -> None:
        super().__init__()
        self.setPlaceholderText(tr("Translating…"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def set_parts(self, parts: Sequence[Part]) -> None:
        super().set_parts(parts)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)


class PopupWindow(QFrame):
    """A frameless window by the pointer, which goes when it loses the focus."""

    copy_asked, replace_asked, open_asked = Signal(), Signal(), Signal()
    dismissed = Signal()
    """By a key or a button."""
    left = Signal()
    """For another window."""

    def __init__(self) -> None:
        kind = Qt.WindowType
        super().__init__(None, kind.Window | kind.FramelessWindowHint | kind.WindowStaysOnTopHint)
        self.setObjectName("selectionPopup")
        self.setWindowTitle(tr("Translation – Tulkki"))
        self.setWindowIcon(icon("tulkki"))
        self.heading, self.pane = label(style="muted"), ReadingPane()
        self.note = label(style="warning", wrap=True)
        self.note.setFixedWidth(_TEXT_WIDTH)
        self.open_button = button(tr("Open in Tulkki"), self.open_asked.emit, "flat")
        self.copy_button = button(tr("Copy"), self.copy_asked.emit)
        self.replace_button = button(tr("Replace"), self.replace_asked.emit, "primary")
        set_keys(self.open_button, tr("Open in Tulkki"), OPEN_KEYS)
        set_keys(self.copy_button, tr("Copy the translation"), COPY_KEYS)
        set_keys(self.replace_button, tr("Put it in the selection's place"), REPLACE_KEYS)
        layout = column(
            row(self.heading, STRETCH, icon_button("clear", tr("Close"), "Esc", self.close)),
            self.pane,
            self.note,
            row(self.open_button, STRETCH, self.copy_button, self.replace_button),
        )
        set_margins(layout, 14, 6, 10, 10)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)  # tiling desktops float it
        self.setLayout(layout)
        self._pointer = QPoint()

    def prepare(self, heading: str, text: str, zoom: int) -> None:
        """With room for the translation of `text`, or without a pane if there is none."""
        self._pointer = QCursor.pos()
        self.heading.setText(heading)
        self.pane.set_parts([])
        self.pane.set_zoom(round(zoom * _ZOOM))
        metrics, room = self.pane.fontMetrics(), QRect(0, 0, round(_TEXT_WIDTH / _GROWTH), 0)
        height = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text[:2000]).height()
        self.pane.setFixedSize(_TEXT_WIDTH, min(_TALLEST_TEXT, height + metrics.height() + 4))
        self.pane.setVisible(bool(text))
        self.set_finished(False)
        self.say("")

    def say(self, note: str) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def set_finished(self, is_finished: bool) -> None:
        self.copy_button.setEnabled(is_finished)
        self.replace_button.setEnabled(is_finished)

    @property
    def is_still_leaving(self) -> bool:
        """Qt hears late that a hidden window lost the focus, and would miss that it got it back."""
        handle = QGuiApplication.focusWindow()
        return self.isHidden() and handle is not None and handle == self.windowHandle()

    def appear(self) -> None:
        self.adjustSize()
        self._place()
        self.show()
        self.raise_()
        self.activateWindow()
        self.pane.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.dismissed.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowDeactivate and self.isVisible():
            self.left.emit()
        return super().event(event)

    def _place(self) -> None:
        """Below the pointer, or above it if there is no room."""
        screen = (QGuiApplication.screenAt(self._pointer) or self.screen()).availableGeometry()
        x, y = self._pointer.x() + _BESIDE_POINTER, self._pointer.y() + _BESIDE_POINTER
        if y + self.height() > screen.bottom():
            y = min(self._pointer.y() - _BESIDE_POINTER, screen.bottom()) - self.height()
        self.move(max(screen.left(), min(x, screen.right() - self.width())), max(screen.top(), y))
