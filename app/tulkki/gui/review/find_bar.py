"""The filter of a review's rows, with find and replace."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from tulkki.editing.finding import RowFilter
from tulkki.gui.common.widgets import button, row, search_box
from tulkki.gui.review.names import row_kinds
from tulkki.messages import tr

_PAUSE_MS = 120
_UNDOING = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo


class FindBar(QWidget):
    """Its owner places `kind` and `words`. It appears itself once there is something to find."""

    changed = Signal(object)

    def __init__(
        self, replace_one: Callable[[], object], replace_all: Callable[[], object]
    ) -> None:
        super().__init__()
        self._kinds = row_kinds()
        self.kind = QComboBox()
        self.kind.setAccessibleName(tr("Rows to show"))
        self.kind.addItems(list(self._kinds.values()))
        self.kind.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.kind.setMaxVisibleItems(len(self._kinds))
        self.kind.setMinimumContentsLength(16)
        self.kind.view().setMinimumWidth(self.kind.view().sizeHintForColumn(0) + 30)
        self.words, self.new = search_box(tr("Find")), search_box(tr("Replace with"))
        self.case, self.whole = QCheckBox(tr("Match case")), QCheckBox(tr("Whole words"))
        self.one_button = button(tr("Replace in this row"), replace_one)
        self.all_button = button(tr("Replace all"), replace_all)
        layout = row(
            self.new, self.one_button, self.all_button, self.case, self.whole, grow=self.new
        )
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.hide()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.settle)
        self.words.textChanged.connect(self._note_typing)
        self.new.returnPressed.connect(replace_one)
        for signal in (self.kind.currentIndexChanged, self.case.toggled, self.whole.toggled):
            signal.connect(lambda _: self.settle())
        self.has_replaced = False
        """Since anything was typed here."""
        for box in (self.words, self.new):
            box.textEdited.connect(self._note_edit)
            box.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """After a replacement, undoing is left to the window, and takes that back."""
        is_asked = event.type() == QEvent.Type.ShortcutOverride and self.has_replaced
        return is_asked and isinstance(event, QKeyEvent) and any(map(event.matches, _UNDOING))

    def offer_kinds(self) -> None:
        self.kind.setFocus()
        self.kind.showPopup()

    def settle(self) -> None:
        self._pause.stop()
        kind = list(self._kinds)[self.kind.currentIndex()]
        self.changed.emit(
            RowFilter(kind, self.words.text(), self.case.isChecked(), self.whole.isChecked())
        )

    def show_all(self) -> None:
        self.words.clear()
        self.kind.setCurrentIndex(0)
        self.settle()

    def _note_edit(self) -> None:
        self.has_replaced = False

    def _note_typing(self, words: str) -> None:
        self.setVisible(bool(words))
        self._pause.start()
