"""The two panes with their footers: side by side, or one above the other in a narrow window."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from tulkki import languages
from tulkki.gui.common import clipboard, phrases, widgets
from tulkki.gui.common.context import Context
from tulkki.gui.common.theme import icon
from tulkki.gui.common.widgets import card, icon_button, row
from tulkki.gui.panes.live_translation import LiveTranslation
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.text.phrases import counted

ZOOMS = (60, 70, 80, 90, 100, 115, 130, 150, 175, 200, 250, 300)
_COPIED_MS = 2500


class TextCards(QWidget):
    """The source and its translation, with their counts and buttons."""

    capture_asked = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._selection = context, context.selection
        self.source, self.output = SourcePane(), OutputPane()
        self.live = LiveTranslation(self.source, self.output, context)
        self.clear_button = icon_button("clear", "Clear the text", "Ctrl+L", self._clear, "Clear")
        self.capture_button = widgets.button("Capture", self.capture_asked.emit, "flat")
        self.capture_button.setIcon(icon("capture"))
        self.capture_button.setToolTip("Read a part of the screen")
        self.copy_button = icon_button(
            "copy", "Copy the translation", "Ctrl+Shift+C", self.copy, "Copy"
        )
        self.warnings_button = widgets.button("", self.output.show_next_warning, "flat")
        widgets.set_keys(self.warnings_button, "Go to the next doubtful sentence", "F8")
        self.count, self.status = widgets.status_label(), widgets.status_label()
        self.progress = widgets.ProgressLine()
        source_foot = row(self.count, self.capture_button, self.clear_button, grow=self.count)
        output_foot = row(self.status, self.warnings_button, self.copy_button, grow=self.status)
        self._layout = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._layout.addWidget(card("card", self.source, source_foot), 1)
        self._layout.addWidget(card("quietCard", self.output, self.progress, output_foot), 1)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(14)
        self._copied = QTimer(self, singleShot=True, interval=_COPIED_MS)
        self._copied.timeout.connect(self.show_progress)
        self.live.progressed.connect(self.show_progress)
        context.changed.connect(self._show_languages)
        for pane in (self.source, self.output):
            pane.zoomed.connect(self.zoom)
        self.zoom(0)
        self._show_languages()

    def set_narrow(self, is_narrow: bool) -> None:
        widgets.set_direction(self._layout, is_narrow)

    def zoom(self, steps: int | None) -> None:
        """None is back to the usual size."""
        settings = self._context.settings
        nearest = min(ZOOMS, key=lambda each: abs(each - (100 if steps is None else settings.zoom)))
        settings.zoom = ZOOMS[max(0, min(len(ZOOMS) - 1, ZOOMS.index(nearest) + (steps or 0)))]
        for pane in (self.source, self.output):
            pane.set_zoom(settings.zoom)

    def copy(self) -> None:
        if self.live.is_current and self.live.text and self.live.text.finished:
            clipboard.copy(self.live.text.text())
            self._copied.start()
            unfinished = "" if self.live.is_complete else ", but not all of it is translated yet"
            self.status.setText(f"Copied{unfinished}")

    def show_progress(self) -> None:
        live, characters = self.live, self.source.document().characterCount() - 1
        self.count.setText(counted(characters, "character") if characters else "")
        self.clear_button.setVisible(characters > 0)
        self.capture_button.setVisible(not characters)
        self.copy_button.setEnabled(bool(live.text and live.text.finished))
        self.progress.show_share(live.share)
        flagged = len(live.text.flagged) if live.text else 0
        self.warnings_button.setVisible(flagged > 0)
        self.warnings_button.setText(f"{flagged:,} to check")
        if not self._copied.isActive():
            self.status.setText(live.status or self._origin())

    def _clear(self) -> None:
        self.source.replace_text("")

    def _show_languages(self) -> None:
        self.source.set_language(self._selection.source)
        self.output.set_language(self._selection.target)
        self.show_progress()

    def _origin(self) -> str:
        route, corrected = self._selection.route, self.live.text
        names = [phrases.short_name(leg.models[0].id) for leg in route if leg.models[0].is_listed]
        notes = (
            [f"{len(corrected.remembered):,} in memory"]
            if corrected and corrected.remembered
            else []
        )
        notes += (
            [f"{len(corrected.deleted):,} deleted or merged"]
            if corrected and corrected.deleted
            else []
        )
        notes += [f"Through {languages.name(route[0].target)}"] if len(route) > 1 else []
        return " · ".join(filter(None, [*notes, " + ".join(names)]))
