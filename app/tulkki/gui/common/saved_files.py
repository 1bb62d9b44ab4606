"""Asking where a translation is to be saved, and opening it in another program."""

import os
import time
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from tulkki.formats.table import BY_ENDING
from tulkki.messages import tr

_RETURN_SECONDS = 10
_handed_over: dict[Path, float] = {}


def ask_where_to_save(parent: QWidget, usual: Path, ending: str) -> Path | None:
    """A name that is typed without a document's ending gets this one."""
    if not os.access(usual.parent, os.W_OK):
        usual = Path.home() / usual.name
    while name := QFileDialog.getSaveFileName(parent, tr("Save as"), str(usual), f"*{ending}")[0]:
        if Path(name).suffix.lower() in (ending.lower(), *BY_ENDING):
            return Path(name)
        if not os.path.lexists(usual := Path(name + ending)):
            return usual
        # The dialog has not asked about replacing that one, so it is shown again with the name.
    return None


def open_elsewhere(path: Path) -> None:
    """In the program that the system has for it."""
    _handed_over[path.resolve()] = time.monotonic()
    QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute()))


def has_come_back(path: Path) -> bool:
    """Where no other program takes a kind of file, the system gives it to Tulkki itself."""
    when = _handed_over.pop(path.resolve(), None)
    return when is not None and time.monotonic() - when < _RETURN_SECONDS
