"""The two panes with their footers: side by side, or one above the other in a narrow window."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout, QWidget

from tulkki import languages
from tulkki.gui import clipboard, phrases, widgets
from tulkki.gui.choice import Choice
from tulkki.gui.live_translation import LiveTranslation
from tulkki.gui.output_pane import OutputPane
from tulkki.gui.panes import SourcePane
from tulkki.gui.widgets import card, icon_button, row

ZOOMS = (60, 70, 80, 90, 100, 115, 130, 150, 175, 200, 250, 300)
_COPIED_MS = 2500


class TextCards(QWidget):
    def __init__(self, choice: Choice) -> None:
        super().__init__()
        self._choice = choice
        self.source, self.output = SourcePane(), OutputPane()
        self.live = LiveTranslation(self.source, self.output, choice)
        self.clear_button = icon_button("clear", "Clear the text", "Ctrl+L", self._clear, "Clear")
        self.copy_button = icon_button(
            "copy", "Copy the translation", "Ctrl+Shift+C", self.copy, "Copy"
        )
        self.warnings_button = widgets.button("", self.output.show_next_warning, "flat")
        widgets.set_keys(self.warnings_button, "Go to the next doubtful sentence", "F8")
        self.count, self.status = widgets.status_label(), widgets.status_label()
        self.progress = widgets.ProgressLine()
        source_foot = row(self.count, self.clear_button, grow=self.count)
        output_foot = row(self.status, self.warnings_button, self.copy_button, grow=self.status)
        self._layout = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._layout.addWidget(card("card", self.source, source_foot), 1)
        self._layout.addWidget(card("quietCard", self.output, self.progress, output_foot), 1)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(14)
        self._copied = QTimer(self, singleShot=True, interval=_COPIED_MS)
        self._copied.timeout.connect(self.show_progress)
        self.live.progressed.connect(self.show_progress)
        choice.changed.connect(self._show_choice)
        for pane in (self.source, self.output):
            pane.zoomed.connect(self.zoom)
        self.zoom(0)
        self._show_choice()

    def set_narrow(self, is_narrow: bool) -> None:
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.TopToBottom if is_narrow else direction.LeftToRight)

    def zoom(self, steps: int | None) -> None:
        """None is back to the usual size."""
        settings = self._choice.settings
        nearest = min(ZOOMS, key=lambda each: abs(each - (100 if steps is None else settings.zoom)))
        settings.zoom = ZOOMS[max(0, min(len(ZOOMS) - 1, ZOOMS.index(nearest) + (steps or 0)))]
        for pane in (self.source, self.output):
            pane.set_zoom(settings.zoom)

    def copy(self) -> None:
        if self.live.sheet and self.live.sheet.finished:
            clipboard.copy(self.live.sheet.text())
            self._copied.start()
            unfinished = ", but not all of it is translated yet" * (not self.live.is_complete)
            self.status.setText(f"Copied{unfinished}")

    def show_progress(self) -> None:
        live, characters = self.live, self.source.document().characterCount() - 1
        self.count.setText(phrases.count(characters, "character") if characters else "")
        self.clear_button.setEnabled(characters > 0)
        self.copy_button.setEnabled(bool(live.sheet and live.sheet.finished))
        self.progress.show_share(live.share)
        flagged = len(live.sheet.flagged) if live.sheet else 0
        self.warnings_button.setVisible(flagged > 0)
        self.warnings_button.setText(f"{flagged:,} to check")
        if not self._copied.isActive():
            self.status.setText(live.status or self._origin())

    def _clear(self) -> None:
        self.source.replace_text("")

    def _show_choice(self) -> None:
        self.source.set_language(self._choice.source)
        self.output.set_language(self._choice.target)
        self.show_progress()

    def _origin(self) -> str:
        route, sheet = self._choice.route, self.live.sheet
        names = [phrases.short_name(leg.models[0].id) for leg in route if leg.models[0].is_listed]
        notes = [f"{len(sheet.remembered):,} in memory"] if sheet and sheet.remembered else []
        notes += [f"{len(sheet.deleted):,} deleted or merged"] if sheet and sheet.deleted else []
        notes += [f"Through {languages.name(route[0].target)}"] if len(route) > 1 else []
        return " · ".join(filter(None, [*notes, " + ".join(names)]))
