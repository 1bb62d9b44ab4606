"""The list of keys."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from tulkki.gui.common.key_combinations import native_text
from tulkki.gui.common.widgets import STRETCH, button, column, row, set_size
from tulkki.messages import tr

KeyGroups = Mapping[str, Sequence[tuple[str, str]]]
"""Under each heading: what the keys do, and the keys as Qt reads them."""


class ShortcutsDialog(QDialog):
    """What each key does, in groups."""

    def __init__(self, groups: KeyGroups, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keyboard shortcuts – Tulkki"))
        self.list = QTreeWidget(columnCount=2)
        self.list.setRootIsDecorated(False)
        self.list.setItemsExpandable(False)
        self.list.setAccessibleName(tr("Keyboard shortcuts"))
        self.list.setHeaderHidden(True)
        self.list.setIndentation(12)
        header, bold = self.list.header(), self.list.font()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        bold.setBold(True)
        for heading, commands in groups.items():
            group = QTreeWidgetItem(self.list, [heading])
            group.setFont(0, bold)
            for text, keys in commands:
                item = QTreeWidgetItem(group, [text, native_text(keys) or keys])
                item.setTextAlignment(
                    1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                )
        self.list.expandAll()
        close = button(tr("Close"), self.accept)
        close.setDefault(True)
        layout = column(self.list, row(STRETCH, close), grow=self.list)
        layout.setContentsMargins(18, 18, 18, 14)
        self.setLayout(layout)
        set_size(self, 520, 640)
