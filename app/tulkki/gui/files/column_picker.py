"""Choosing which columns of a table are translated."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from tulkki.formats.table import ColumnChoice
from tulkki.gui.common.mirroring import isolated
from tulkki.gui.common.widgets import STRETCH, button, column, label, row, set_size
from tulkki.messages import tr

_LONGEST_EXAMPLE = 60


class ColumnPicker(QDialog):
    """A box to tick for each column, with one of its cells."""

    def __init__(
        self,
        parent: QWidget,
        choices: Sequence[ColumnChoice],
        choose: Callable[[tuple[str, ...]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Columns – Tulkki"))
        self._names = [each.name for each in choices]
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Columns to translate"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for each in choices:
            words = f"{isolated(each.name)}  ·  {isolated(each.example[:_LONGEST_EXAMPLE])}"
            item = QListWidgetItem(" ".join(words.split()), self.list)
            item.setCheckState(Qt.CheckState.Checked if each.is_chosen else Qt.CheckState.Unchecked)
        self.done_button = button(tr("Choose"), self.accept, "primary")
        self.done_button.setDefault(True)
        self.list.itemChanged.connect(self._check)
        self.accepted.connect(lambda: choose(self._chosen()))
        note = label(tr("The header and the other columns stay as they are."), "muted", wrap=True)
        buttons = row(STRETCH, button(tr("Cancel"), self.reject), self.done_button)
        self.setLayout(column(self.list, note, buttons))
        set_size(self, 480, 360)
        self._check()

    def _chosen(self) -> tuple[str, ...]:
        states = (self.list.item(number).checkState() for number in range(self.list.count()))
        pairs = zip(self._names, states, strict=True)
        return tuple(name for name, state in pairs if state == Qt.CheckState.Checked)

    def _check(self) -> None:
        self.done_button.setEnabled(bool(self._chosen()))
