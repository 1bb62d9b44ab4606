"""The version, and credit to those who made the models in use."""

from collections.abc import Sequence
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from tulkki.gui.common.theme import icon
from tulkki.gui.common.widgets import STRETCH, button, column, label, row
from tulkki.messages import tr
from tulkki.models import catalogue, installed
from tulkki.models.installed import InstalledModel
from tulkki.models.routes import Leg


class AboutDialog(QDialog):
    """The version, the licence and the credits of the models in use."""

    def __init__(self, route: Sequence[Leg], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("About Tulkki"))
        picture = label()
        picture.setPixmap(icon("tulkki").pixmap(64))
        picture.setAlignment(Qt.AlignmentFlag.AlignTop)
        credits = dict.fromkeys(_credit(model) for leg in route for model in leg.models)
        self.credits = label("\n\n".join(credits) or tr("None yet."), wrap=True)
        self.credits.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = button(tr("Close"), self.accept)
        close.setDefault(True)
        words = column(
            label(f"Tulkki {version('tulkki')}", "heading"),
            label(tr("A private translator: your text stays on this computer."), wrap=True),
            label(tr("Models in use"), "heading"),
            self.credits,
            label(
                tr("Tulkki is under the MIT licence. It uses Qt and PySide6 under the LGPL 3."),
                "muted",
            ),
            row(STRETCH, close),
        )
        layout = row(picture, words, grow=words)
        layout.setContentsMargins(22, 18, 22, 18)
        layout.setSpacing(14)
        self.setLayout(layout)


def _credit(model: InstalledModel) -> str:
    publisher = catalogue.publisher(model.id)
    if publisher == installed.LOCAL or not model.is_listed:
        name = f"{model.folder.name.removeprefix('local--')} ({model.title})"
        return "\n".join([name, tr("From your own folder")])
    entry = catalogue.entries().get(model.id)
    if not entry:
        return "\n".join([model.id, tr("Published by {publisher}", publisher=publisher)])
    licence = [tr("Licence: {licence}", licence=entry.licence)] if entry.licence else []
    return "\n".join([model.id, entry.credit, entry.publisher.link, *licence])
