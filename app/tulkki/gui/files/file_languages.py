"""The two languages of a document, which can be changed until it is started."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tulkki.gui.common.language_button import LanguageButton
from tulkki.gui.common.widgets import STRETCH, label, row
from tulkki.messages import arrow, tr
from tulkki.session.selection import LanguageSelection

_NAME_PIXELS = 130


class FileLanguages(QWidget):
    """Two language buttons that never show one language twice."""

    chosen = Signal(str, str)

    def __init__(self, selection: LanguageSelection) -> None:
        super().__init__()
        self._pair = "", ""
        self.source = LanguageButton(tr("The document's language"), selection.favourites, None)
        self.target = LanguageButton(tr("Translate the document into"), selection.favourites, None)
        self.source.chosen.connect(lambda code: self._choose(code, self._pair[1]))
        self.target.chosen.connect(lambda code: self._choose(self._pair[0], code))
        layout = row(self.source, label(arrow()), self.target, STRETCH)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.hide()

    def show_pair(self, source: str, target: str) -> None:
        self._pair = source, target
        self.source.show_language(source, "", _NAME_PIXELS)
        self.target.show_language(target, "", _NAME_PIXELS)
        self.show()

    def _choose(self, source: str, target: str) -> None:
        """Choosing the other side's language swaps the two."""
        self.chosen.emit(*(self._pair[::-1] if source == target else (source, target)))
