"""A button that opens a searchable list of languages."""

import unicodedata
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QListWidget, QListWidgetItem, QPushButton

from tulkki import languages
from tulkki.gui.common.theme import icon
from tulkki.gui.common.widgets import LIST_KEYS, column, search_box
from tulkki.languages import Language
from tulkki.messages import tr

_CODE = Qt.ItemDataRole.UserRole


def folded(text: str) -> str:
    """For searching without regard to case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in letters if not unicodedata.combining(char))


def search_languages(query: str, favourites: Sequence[str]) -> list[Language]:
    """Names that start with the query come first; then favourite and common languages."""
    wanted, common = folded(query.strip()), languages.common()
    exact = languages.find(query) if len(wanted) > 1 else None
    ranks = {}
    for code, language in languages.all_languages().items():
        known_as = languages.name(code), language.name, language.own_name, *language.other_names
        names = [folded(name) for name in known_as]
        if code == exact or any(wanted in name for name in names):
            starts = code == exact or any(name.startswith(wanted) for name in names)
            favour = favourites.index(code) if code in favourites else len(favourites)
            ranks[code] = (
                not starts,
                code not in common and code not in favourites,
                code != exact,
                favour,
                names[0],
            )
    return [languages.all_languages()[code] for code in sorted(ranks, key=ranks.__getitem__)]


def _both_names(language: Language) -> str:
    name, own_name = languages.name(language.code), language.own_name
    return f"{name}  ·  {own_name}" if own_name and folded(own_name) != folded(name) else name


class LanguageButton(QPushButton):
    """`extra` is a (code, name) listed before the languages, such as "Detect language"."""

    chosen = Signal(str)

    def __init__(
        self,
        name: str,
        favourites: Callable[[], Sequence[str]],
        extra: tuple[str, str] | None,
        offers: Callable[[str], bool] = bool,
    ) -> None:
        super().__init__(icon("down"), "", autoDefault=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        forwards, backwards = Qt.LayoutDirection.LeftToRight, Qt.LayoutDirection.RightToLeft
        if QApplication.isRightToLeft():
            forwards, backwards = backwards, forwards
        self.setLayoutDirection(backwards)  # the arrow follows the name
        self._favourites, self._extra, self._offers = favourites, extra, offers
        self.search = search_box(tr("Search languages"))
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Languages"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusProxy(self.search)
        self.popup = QFrame(self, Qt.WindowType.Popup)
        self.popup.setObjectName("popup")
        self.popup.setLayoutDirection(forwards)
        self.popup.setLayout(column(self.search, self.list))
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._choose)
        self.list.itemClicked.connect(self._choose)
        self.clicked.connect(self._open)

    def show_language(self, code: str, note: str = "", pixels: int = 1000) -> None:
        name = self._extra[1] if self._extra and code == self._extra[0] else languages.name(code)
        self.setAccessibleDescription(name + note)
        self.ensurePolished()
        text = self.fontMetrics().elidedText(name + note, Qt.TextElideMode.ElideRight, pixels)
        mark = "\u200f" if QApplication.isRightToLeft() else "\u200e"
        self.setText(mark + text + mark)  # the marks keep a closing bracket at the end

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.KeyPress
            and isinstance(event, QKeyEvent)
            and event.key() in LIST_KEYS
        ):
            QApplication.sendEvent(self.list, event)
            return True
        return False

    def _open(self) -> None:
        self.search.clear()
        self._fill()
        self.popup.resize(340, 440)
        corner, screen = (
            self.mapToGlobal(self.rect().bottomLeft()),
            self.screen().availableGeometry(),
        )
        if QApplication.isRightToLeft():
            corner.setX(corner.x() + self.width() - self.popup.width())
        self.popup.move(
            max(screen.left(), min(corner.x(), screen.right() - self.popup.width())),
            min(corner.y(), screen.bottom() - self.popup.height()),
        )
        self.popup.show()
        self.search.setFocus()

    def _fill(self) -> None:
        query = self.search.text()
        rows = [
            (each.code, _both_names(each))
            for each in search_languages(query, self._favourites())
            if self._offers(each.code)
        ]
        if self._extra and folded(self._extra[1]).startswith(folded(query.strip())):
            rows.insert(0 if len(query) != 2 else len(rows), self._extra)  # "de" means German
        self.list.clear()
        for code, text in rows:
            QListWidgetItem(text, self.list).setData(_CODE, code)
        self.list.setCurrentRow(0)

    def _choose(self) -> None:
        if item := self.list.currentItem():
            self.popup.hide()
            self.chosen.emit(item.data(_CODE))
