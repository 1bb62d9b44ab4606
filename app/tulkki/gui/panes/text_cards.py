"""The two panes with their footers: side by side, or one above the other in a narrow window."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from tulkki import languages
from tulkki.gui.common import clipboard, phrases, widgets
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.common.context import Context
from tulkki.gui.common.mirroring import keep_edge
from tulkki.gui.common.theme import icon
from tulkki.gui.common.widgets import card, column, icon_button, row
from tulkki.gui.panes.live_translation import LiveTranslation
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.gui.panes.speaker import Speaker
from tulkki.messages import tr, tr_count

ZOOMS = (60, 70, 80, 90, 100, 115, 130, 150, 175, 200, 250, 300)
SPEAK_SOURCE_KEYS, SPEAK_OUTPUT_KEYS = "F3", "F4"
_COPIED_MS = 2500
_LEAST_SHARE = 15  # per cent


class TextCards(QWidget):
    """The source and its translation, with their counts and buttons."""

    capture_asked = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._selection = context, context.selection
        self.source, self.output = SourcePane(), OutputPane()
        self.live = LiveTranslation(self.source, self.output, context)
        self.clear_button = icon_button(
            "clear", tr("Clear the text"), "Ctrl+L", self._clear, tr("Clear")
        )
        self.capture_button = widgets.button(tr("Capture"), self.capture_asked.emit, "flat")
        self.capture_button.setIcon(icon("capture"))
        self.capture_button.setToolTip(tr("Read a part of the screen"))
        self.copy_button = icon_button(
            "copy", tr("Copy the translation"), "Ctrl+Shift+C", self.copy, tr("Copy")
        )
        self.warnings_button = widgets.button("", self.output.show_next_warning, "flat")
        widgets.set_keys(self.warnings_button, tr("Go to the next doubtful sentence"), "F8")
        self.count, self.status = widgets.status_label(), widgets.status_label()
        self.progress = widgets.ProgressLine()
        self.plain_button = widgets.button(tr("Make plain"), self.source.remove_formatting, "flat")
        self.plain_button.setToolTip(tr("The text's formatting is being kept. This removes it"))
        self.hint = widgets.label(tr("Click a word to see other wordings."), "hint", wrap=True)
        self.hint.hide()
        self.speaker = Speaker(context, self)
        self.speak_source = self.speaker.button_for(
            self.source,
            lambda: self._selection.source,
            tr("Read the text aloud"),
            SPEAK_SOURCE_KEYS,
        )
        self.speak_output = self.speaker.button_for(
            self.output,
            lambda: self._selection.target,
            tr("Read the translation aloud"),
            SPEAK_OUTPUT_KEYS,
        )
        self._lay_out()
        self.output.cursorPositionChanged.connect(self._note_output_cursor)
        self._copied = QTimer(self, singleShot=True, interval=_COPIED_MS)
        self._copied.timeout.connect(self.show_progress)
        self.live.progressed.connect(self.show_progress)
        context.changed.connect(self._show_languages)
        for pane in (self.source, self.output):
            pane.zoomed.connect(self.zoom)
        self.zoom(0)
        self._show_languages()

    def _lay_out(self) -> None:
        left = self.plain_button, self.speak_source, self.capture_button, self.clear_button
        right = self.warnings_button, self.speak_output, self.copy_button
        source_foot = row(self.count, *left, grow=self.count)
        output_foot = row(self.status, *right, grow=self.status)
        self.divider = QSplitter(childrenCollapsible=False, handleWidth=14)
        keep_edge(self.divider)
        self.divider.addWidget(card("card", self.source, source_foot))
        self.divider.addWidget(
            card("quietCard", self.output, self.hint, self.progress, output_foot)
        )
        self.divider.splitterMoved.connect(self._note_divider)
        self.setLayout(layout := column(self.divider))
        layout.setContentsMargins(0, 0, 0, 0)

    def set_narrow(self, is_narrow: bool) -> None:
        """Called at each change of the window's size, at which the panes keep their shares."""
        kind = Qt.Orientation
        self.divider.setOrientation(kind.Vertical if is_narrow else kind.Horizontal)
        share = max(_LEAST_SHARE, min(100 - _LEAST_SHARE, self._context.settings.divider))
        self.divider.setSizes([100 * share, 100 * (100 - share)])

    def zoom(self, steps: int | None) -> None:
        """None is back to the usual size."""
        settings = self._context.settings
        nearest = min(ZOOMS, key=lambda each: abs(each - (100 if steps is None else settings.zoom)))
        settings.zoom = ZOOMS[max(0, min(len(ZOOMS) - 1, ZOOMS.index(nearest) + (steps or 0)))]
        for pane in (self.source, self.output):
            pane.set_zoom(settings.zoom)

    def copy(self) -> None:
        if self.live.is_current and self.live.text and self.live.text.finished:
            self.live.formats.when_ready(self._copy)

    def _copy(self, translation: Copied) -> None:
        clipboard.copy(*translation)
        self._copied.start()
        unfinished = tr("Copied, but not all of it is translated yet")
        self.status.setText(tr("Copied") if self.live.is_complete else unfinished)

    def show_progress(self) -> None:
        live, characters = self.live, self.source.document().characterCount() - 1
        count = tr_count("{n} character", "{n} characters", characters)
        self.count.setText(count if characters else "")
        self.clear_button.setVisible(characters > 0)
        self.capture_button.setVisible(not characters)
        self.copy_button.setEnabled(bool(live.text and live.text.finished))
        self.plain_button.setVisible(self.source.formatted() is not None)
        self.speaker.refresh()
        self._show_hint()
        self.progress.show_share(live.share)
        flagged = len(live.text.flagged) if live.text else 0
        self.warnings_button.setVisible(flagged > 0)
        self.warnings_button.setText(tr_count("{n} to check", "{n} to check", flagged))
        if not self._copied.isActive():
            self.status.setText(live.status or self._origin())

    def _show_hint(self) -> None:
        """With the first translation ever, until the text is cleared, or changed after a click."""
        settings, text = self._context.settings, self.live.text
        if not settings.has_seen_hint and self.live.is_complete and text and text.finished:
            settings.has_seen_hint = True
            self.hint.show()
        elif self.source.document().isEmpty():
            self.hint.hide()

    def _note_output_cursor(self) -> None:
        """Hiding the hint now would resize the pane, and so close the menu that the click opens."""
        if self.hint.isVisible() and self.output.hasFocus() and not self.output.is_writing:
            self.source.textChanged.connect(self.hint.hide, Qt.ConnectionType.SingleShotConnection)

    def _note_divider(self) -> None:
        sizes = self.divider.sizes()
        self._context.settings.divider = round(100 * sizes[0] / sum(sizes))

    def _clear(self) -> None:
        self.source.replace_text("")

    def _show_languages(self) -> None:
        self.source.set_language(self._selection.source)
        self.output.set_language(self._selection.target)
        self.show_progress()

    def _origin(self) -> str:
        route, corrected = self._selection.route, self.live.text
        names = [phrases.short_name(leg.models[0].id) for leg in route if leg.models[0].is_listed]
        notes = []
        if corrected and corrected.remembered:
            notes.append(tr("{count:,} in memory", count=len(corrected.remembered)))
        if corrected and corrected.deleted:
            notes.append(tr("{count:,} deleted or merged", count=len(corrected.deleted)))
        if len(route) > 1:
            notes.append(tr("Through {language}", language=languages.name(route[0].target)))
        return " · ".join(filter(None, [*notes, " + ".join(names)]))
