"""Colours, type and icons, in light and dark."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

# These read well on both backgrounds, so text and icons need no redrawing.
ICON = "#7d8594"
DRAFT = "#8b93a1"
WARNING = "#e08a00"
REMEMBERED = "#1fa463"
RULE, ROW_TINT, FOUND_TINT = "#307d8594", "#2e3f72f0", "#70f5c400"
LINK = "#3f7bf5"
SENTENCE_TINT, WORD_TINT = "#1c3f72f0", "#553f72f0"  # the accent, thinned


@dataclass(frozen=True)
class _Colours:
    window: str
    card: str
    quiet_card: str
    border: str
    text: str
    muted: str
    hover: str
    accent: str
    note: str
    problem: str


_LIGHT = _Colours(
    "#f3f4f7",
    "#ffffff",
    "#fafbfd",
    "#d9dde5",
    "#1b1f27",
    "#626b7a",
    "#e5e8ee",
    "#2457d6",
    "#e4ecfd",
    "#fdf0dc",
)
_DARK = _Colours(
    "#17191e",
    "#22252c",
    "#1d2026",
    "#373c46",
    "#eceef2",
    "#a0a8b6",
    "#30353f",
    "#3f72f0",
    "#1e2b4a",
    "#3e2f16",
)
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_SHEET = """
QFrame#card, QFrame#quietCard {{ border: 1px solid {border}; border-radius: 12px; }}
QFrame#card {{ background: {card}; }}
QFrame#card[current="true"] {{ border: 2px solid {accent}; }}
QFrame#quietCard {{ background: {quiet_card}; }}
QPlainTextEdit#pane {{ background: transparent; border: none; }}
QFrame#banner {{ background: {note}; border-radius: 10px; }}
QFrame#banner[problem="true"] {{ background: {problem}; }}
QFrame#popup {{ background: {card}; border: 1px solid {border}; }}
QFrame#selectionPopup {{ background: {card}; border: 1px solid {muted}; }}
QLabel#warning {{ background: {problem}; border-radius: 7px; padding: 7px 9px; }}
QLabel#hint {{ background: {note}; border-radius: 7px; padding: 7px 9px; }}
QSplitter::handle {{ image: none; background: transparent; }}
QTabWidget::pane {{ border: none; }}
QFrame#popup QListWidget {{ border: none; outline: none; }}
QFrame#menu {{ background: {card}; border: 1px solid {muted}; border-radius: 8px; }}
QFrame#menu QListWidget {{ background: transparent; border: none; outline: none; }}
QMenu {{ background: {card}; border: 1px solid {border}; padding: 4px; }}
QMenu::item {{ padding: 6px 16px; }}
QMenu::item:selected {{ background: {accent}; color: white; }}
QMenu::item:disabled {{ color: {muted}; }}
QMenu::separator {{ background: {border}; height: 1px; margin: 4px; }}
QTabBar::tab {{ padding: 7px 14px; color: {muted}; border-bottom: 2px solid {border}; }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent}; }}
QLabel#muted {{ color: {muted}; }}
QLabel#accent {{ color: {accent}; font-weight: 600; }}
QLabel#title {{ font-size: 13pt; font-weight: 600; }}
QLabel#heading {{ font-weight: 600; }}
QPushButton {{
    background: {card}; border: 1px solid {border}; border-radius: 7px; padding: 7px 14px;
}}
QPushButton:hover, QPushButton#flat:hover, QPushButton#language:hover {{ background: {hover}; }}
QPushButton:disabled {{ color: {muted}; }}
QPushButton#flat, QPushButton#language {{
    background: transparent; border-color: transparent; padding: 6px 9px;
}}
QPushButton#language {{ font-size: 13pt; font-weight: 600; }}
QPushButton#primary {{
    background: {accent}; border-color: {accent}; color: white; font-weight: 600;
}}
QPushButton:focus, QPushButton#flat:focus, QPushButton#language:focus {{ border-color: {accent}; }}
QPushButton#primary:disabled {{ background: {card}; border-color: {border}; color: {muted}; }}
QPushButton#primary:focus, QPushButton#primary:hover {{ border-color: {text}; }}
QRadioButton::indicator, QCheckBox::indicator {{
    width: 12px; height: 12px; background: {card}; border: 2px solid {muted}; border-radius: 8px;
}}
QCheckBox::indicator {{ border-radius: 3px; }}
QRadioButton::indicator:checked, QCheckBox::indicator:checked {{
    background: {accent}; border-color: {accent};
}}
QCheckBox::indicator:checked {{ image: url("{icons}/tick.svg"); }}
QComboBox {{
    background: {card}; border: 1px solid {border}; border-radius: 7px; padding: 7px 9px;
    combobox-popup: 0;
}}
QComboBox QAbstractItemView {{
    background: {card}; border: 1px solid {muted}; outline: none;
    selection-background-color: {accent}; selection-color: white;
}}
QComboBox:focus {{ border-color: {accent}; }}
QComboBox:disabled {{ color: {muted}; }}
QComboBox::drop-down {{ border: none; width: 24px; }}
QComboBox::down-arrow {{ image: url("{icons}/down.svg"); width: 16px; height: 16px; }}
/* Qt's own arrows are black, also on a dark window. */
QFileDialog QToolButton#backButton {{ qproperty-arrowType: {back}Arrow; }}
QFileDialog QToolButton#forwardButton {{ qproperty-arrowType: {forward}Arrow; }}
QFileDialog QToolButton#toParentButton {{ qproperty-arrowType: UpArrow; }}
QLineEdit#search {{
    background: {card}; border: 1px solid {border}; border-radius: 7px; padding: 7px 9px;
}}
QLineEdit#search:focus {{ border-color: {accent}; }}
QTreeWidget, QTableView {{ border: 1px solid {border}; outline: none; }}
QTableView#rows {{ selection-background-color: transparent; }}
QTreeWidget::item, QListWidget::item {{ padding: 5px; }}
QTreeWidget::item:selected, QListWidget::item:selected {{ background: {accent}; color: white; }}
QHeaderView::section {{
    background: {card}; color: {muted}; padding: 6px;
    border: none; border-bottom: 1px solid {border};
}}
QProgressBar {{ background: {border}; border: none; border-radius: 2px; max-height: 5px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 2px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{
    background: {border}; border-radius: 4px; margin: 1px; min-height: 28px; min-width: 8px;
}}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; width: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QToolTip {{ background: {card}; color: {text}; border: 1px solid {border}; padding: 5px; }}
"""


class Theme(QObject):
    """Follows the system's colour scheme for as long as it lives, unless the user chose one."""

    def __init__(self, application: QApplication, appearance: str = "system") -> None:
        super().__init__(application)
        self._application = application
        self._chosen: Qt.ColorScheme | None = None
        # Some desktops give only a palette, not a scheme.
        self._started_dark = application.palette().window().color().lightness() < 128
        application.setStyle("Fusion")
        application.styleHints().colorSchemeChanged.connect(self.apply)
        self.choose(appearance)

    def choose(self, appearance: str) -> None:
        chosen = _SCHEMES.get(appearance, Qt.ColorScheme.Unknown)
        if chosen != self._chosen:
            self._chosen, hints = chosen, self._application.styleHints()
            hints.setColorScheme(chosen)  # for the title bar, where the desktop allows it
            self.apply(hints.colorScheme())

    def apply(self, scheme: Qt.ColorScheme) -> None:
        if self._chosen and self._chosen != Qt.ColorScheme.Unknown:
            scheme = self._chosen
        unknown = scheme == Qt.ColorScheme.Unknown
        dark = self._started_dark if unknown else scheme == Qt.ColorScheme.Dark
        colours = _DARK if dark else _LIGHT
        palette, role = QPalette(QColor(colours.card), QColor(colours.window)), QPalette.ColorRole
        for roles, colour in (
            ((role.WindowText, role.Text, role.ButtonText), colours.text),
            ((role.Base,), colours.card),
            ((role.PlaceholderText,), DRAFT),
            ((role.Highlight, role.Accent), colours.accent),
            ((role.HighlightedText,), "white"),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        self._application.setPalette(palette)
        icons = Path(str(files("tulkki_resources")), "icons").as_posix()
        back, forward = ("Right", "Left") if QApplication.isRightToLeft() else ("Left", "Right")
        sheet = _SHEET.format(icons=icons, back=back, forward=forward, **asdict(colours))
        self._application.setStyleSheet(sheet)


def choose_appearance(appearance: str) -> None:
    application = QApplication.instance()
    for theme in application.findChildren(Theme) if application else ():
        theme.choose(appearance)


def icon(name: str) -> QIcon:
    drawing = files("tulkki_resources").joinpath("icons", f"{name}.svg").read_bytes()
    renderer = QSvgRenderer(drawing.replace(b"currentColor", ICON.encode()))
    result = QIcon()
    for size in (20, 40, 64, 256) if name == "tulkki" else (20, 40, 60):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
