"""Opens every window and dialog in turn, over a home folder of its own and a test model."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from tulkki.gui.common.interface_language import QtLanguage
from tulkki.gui.common.theme import Theme
from tulkki.gui.window.main_window import MainWindow
from tulkki.models.installing import add_folder
from tulkki.session import Session
from tulkki_engine import CancelToken

MODEL = Path(__file__).parent.parent / "tests" / "models" / "en-de"
TEXT = "The car is red. It costs 12345 euros."
_SHEET_WIDTH, _SHEET_HEIGHT, _GAP = 2000, 1400, 12


class PseudoLanguage(QtLanguage):
    """Mirrored, with Arabic letters in place of every word that went through the catalogue."""

    def __init__(self) -> None:
        super().__init__("ar")

    def lookup(self, text: str, count: int | None) -> str:
        return re.sub(r"(\{[^}]*\})|[A-Za-z]", lambda found: found[1] or "س", text)


def tour(folder: Path) -> Iterator[tuple[str, QWidget]]:
    """Each stays on the screen until the next is asked for."""
    session = Session(home=folder / "home")
    add_folder(session.home, MODEL, None, None, lambda *_: None, CancelToken())
    session.models.rescan()
    document = folder / "2026.txt"
    document.write_text(TEXT)
    window = MainWindow(session)
    try:
        window.show()
        yield from _main_window(window, document)
        yield from _dialogs(window)
        yield from _review(window, document)
        if faults := window.error_dialog.details.toPlainText():
            raise RuntimeError(faults)
    finally:
        window.quit()
        window.deleteLater()


def _main_window(window: MainWindow, document: Path) -> Iterator[tuple[str, QWidget]]:
    window.resize(900, 480)
    window.selection.choose("en", "fr")
    row = window.files.add(document)
    _wait(lambda: window.banner.isVisible() and row.is_detected)
    yield "first start", window
    window.selection.choose("en", "de")
    window.source.replace_text(TEXT)
    _wait(lambda: window.live.is_complete and window.output.text())
    row.close_button.click()
    row = window.files.add(document)
    _wait(lambda: row.action_button.isVisible() and row.is_detected)
    row.action_button.click()
    _wait(lambda: row.report)
    yield "translated", window
    window.resize(420, 480)
    yield "narrow", window
    window.resize(900, 480)
    yield from _shown("menu", window.bar.menu)
    window.bar.target.click()
    yield from _shown("languages", window.bar.target.popup)
    popup = window.anywhere.popup.window
    popup.prepare(window.selection.pair_name, TEXT, 100)
    yield from _shown("pop-up", popup)


def _dialogs(window: MainWindow) -> Iterator[tuple[str, QWidget]]:
    preferences = window.open_preferences()
    preferences.advanced_button.click()
    for page in range(preferences.pages.count()):
        preferences.pages.setCurrentIndex(page)
        yield f"preferences {page + 1}", preferences
    preferences.close()
    models = window.open_models()
    yield "suggested models", models
    models.view_button.click()
    yield from _shown("all models", models)
    yield from _shown("glossary", window.open_glossary())
    yield from _shown("memory", window.open_memory())
    yield from _shown("profiles", window.bar.profile.open_profiles())
    yield from _shown("shortcuts", window.open_shortcuts())
    yield from _shown("about", window.open_about())
    yield from _shown("fault", window.error_dialog)


def _review(window: MainWindow, document: Path) -> Iterator[tuple[str, QWidget]]:
    row = window.files.add(document)
    _wait(row.review_button.isVisible)
    row.review_button.click()
    _wait(lambda: window.reviews.windows)
    (review,) = window.reviews.windows.values()
    review.resize(1000, 560)
    _wait(lambda: not review.work.is_busy)
    yield "review", review
    yield from _shown("reviews", window.reviews.show_list())


def _shown(name: str, widget: QWidget) -> Iterator[tuple[str, QWidget]]:
    widget.show()
    yield name, widget
    widget.close()


def _wait(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        QApplication.processEvents()
        time.sleep(0.005)


def save_contact_sheets(code: str, folder: Path) -> None:
    """`code` is a shipped language, or "pseudo"."""
    application = QApplication([])
    (PseudoLanguage() if code == "pseudo" else QtLanguage(code)).install()
    Theme(application)
    pictures = []
    with tempfile.TemporaryDirectory() as scratch:
        for _, widget in tour(Path(scratch)):
            until = time.monotonic() + 0.15  # for the layout to settle
            _wait(lambda until=until: time.monotonic() > until)
            pictures.append(widget.grab())
    folder.mkdir(parents=True, exist_ok=True)
    pictures.sort(key=QPixmap.height, reverse=True)
    number = 0
    while pictures:
        path = folder / f"{code}-{(number := number + 1)}.png"
        _sheet(pictures).save(str(path))
        print(path)


def _sheet(pictures: list[QPixmap]) -> QImage:
    """Takes from the list as many as fit, row by row."""
    sheet = QImage(_SHEET_WIDTH, _SHEET_HEIGHT, QImage.Format.Format_RGB32)
    sheet.fill(Qt.GlobalColor.darkGray)
    painter, top = QPainter(sheet), 0
    while pictures and (not top or top + pictures[0].height() <= _SHEET_HEIGHT):
        left, height = 0, pictures[0].height()
        for picture in list(pictures):
            if not left or left + picture.width() <= _SHEET_WIDTH:
                painter.drawPixmap(left, top, picture)
                left += picture.width() + _GAP
                pictures.remove(picture)
        top += height + _GAP
    painter.end()
    return sheet
