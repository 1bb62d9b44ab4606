"""Small widgets made the same way everywhere. Labels never read their text as markup."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from tulkki.gui.common.key_combinations import native_text
from tulkki.gui.common.mirroring import set_margins, starting_side
from tulkki.gui.common.theme import icon
from tulkki.messages import tr

T = TypeVar("T")
D = TypeVar("D", bound=QDialog)
STRETCH = None
LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
MODIFIER_KEYS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)
_BAR_STEPS = 1000


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(style)
    if widget.isRightToLeft():  # or a name in Latin letters would go to the far side
        widget.setAlignment(starting_side(widget.layoutDirection()))
    return widget


def status_label() -> QLabel:
    """Takes the room that is left, and never widens the window."""
    widget = label(style="muted")
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def button(text: str, action: Callable[[], object], style: str = "") -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setObjectName(style)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the caret in the text
    widget.clicked.connect(lambda: action())
    return widget


def icon_button(
    name: str, purpose: str, keys: str, action: Callable[[], object], text: str = ""
) -> QPushButton:
    widget = button(text, action, "flat")
    widget.setIcon(icon(name))
    widget.setIconSize(QSize(20, 20))
    widget.setAccessibleName(purpose)
    set_keys(widget, purpose, keys)
    return widget


def set_keys(widget: QPushButton, purpose: str, keys: str) -> None:
    shortcut = QShortcut(QKeySequence(keys), widget)  # the button's own would act 100 ms late
    shortcut.activated.connect(widget.click)
    widget.setToolTip(f"{purpose} ({native_text(keys)})")


def menu_command(text: str, parent: QWidget, *keys: str) -> QAction:
    """Qt would write the keys in the direction of a mirrored menu."""
    if keys and keys[0] and parent.isRightToLeft():
        text += f"\t{native_text(keys[0])}"
    command = QAction(text, parent)
    command.setShortcuts([QKeySequence(each) for each in keys])
    return command


def search_box(prompt: str) -> QLineEdit:
    box = QLineEdit(placeholderText=prompt, clearButtonEnabled=True)
    box.setObjectName("search")
    box.setAccessibleName(prompt)
    return box


def confirm(
    parent: QWidget, question: str, verb: str, action: Callable[[], object], refusal: str = ""
) -> None:
    box = QMessageBox(parent, text=question, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Tulkki")
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: action())
    box.setDefaultButton(box.addButton(refusal or tr("Keep"), QMessageBox.ButtonRole.RejectRole))
    open_dialog(box)


def set_size(window: QWidget, width: int, height: int) -> None:
    """At most the screen, which high-DPI scaling may make small."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() * 0.94))


def set_direction(layout: QBoxLayout, is_narrow: bool) -> None:
    direction = QBoxLayout.Direction
    layout.setDirection(direction.TopToBottom if is_narrow else direction.LeftToRight)


def open_dialog(dialog: D) -> D:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
    return dialog


def open_menu(menu: QMenu, under: QWidget) -> None:
    """It opens towards the middle of the window."""
    corner = under.rect().bottomRight()
    corner.setX(0 if under.isRightToLeft() else corner.x() - menu.sizeHint().width())
    menu.popup(under.mapToGlobal(corner))


def while_open(dialog: QDialog, callback: Callable[[T], object]) -> Callable[[T], object]:
    """For a task's outcome, which may come after the dialog is gone."""
    return lambda outcome: isValid(dialog) and callback(outcome)


def card(style: str, *items: QWidget | QLayout) -> QFrame:
    frame = QFrame()
    frame.setObjectName(style)
    layout = column(*items, grow=items[0])
    set_margins(layout, 16, 12, 8, 6)
    frame.setLayout(layout)
    return frame


class ProgressLine(QProgressBar):
    """A thin bar that is hidden while there is nothing to show."""

    def __init__(self) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(tr("Progress"))
        self.hide()

    def show_share(self, share: float | None) -> None:
        """None hides it; 0 and 1 mean that it is busy with something it can't measure."""
        self.setVisible(share is not None)
        if share is not None:
            self.setMaximum(_BAR_STEPS if 0 < share < 1 else 0)
            self.setValue(round(share * _BAR_STEPS))


def _filled(layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], grow: object) -> None:
    for item in items:
        if item is STRETCH:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, item is grow)
        else:
            layout.addWidget(item, item is grow)


def row(*items: QWidget | QLayout | None, grow: object = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _filled(layout, items, grow)
    return layout


def column(*items: QWidget | QLayout | None, grow: object = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, items, grow)
    return layout
