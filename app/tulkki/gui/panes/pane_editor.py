"""Joins the output pane to the editing model."""

from collections.abc import Callable, Mapping

from tulkki.editing.editor import Change
from tulkki.editing.parts import Part, Spot
from tulkki.gui.panes.live_translation import LiveTranslation
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.shown_translation import SentenceEditor


class PaneEditor(SentenceEditor):
    """Gives the user's edits and commands to the `Editor`, and shows what it answers."""

    def __init__(self, pane: OutputPane, live: LiveTranslation) -> None:
        super().__init__(pane)
        self._pane, self._live, self._editor = pane, live, live.editor
        self._reopening: tuple[str, str] | None = None
        pane.edited.connect(self._note_edit)
        live.progressed.connect(self._reopen_once_complete)

    def rewrite(self, cursor: Spot, wording: str, is_tried: bool) -> None:
        self._show(self._editor.rewrite(cursor, wording, False if is_tried else None))

    def confirm(self) -> None:
        self._at_cursor(self._editor.confirm)

    def forget(self) -> None:
        self._at_cursor(self._editor.forget)

    def dismiss_flags(self) -> None:
        self._at_cursor(self._editor.dismiss_flags)

    def undo(self) -> None:
        self._show(self._editor.undo())

    def redo(self) -> None:
        self._show(self._editor.redo())

    def reopen(self, source: str, translation: str) -> None:
        """Once `source` has been translated, the pane is to read as `translation`."""
        self._reopening = source, translation
        self._live.translate()

    def _reopen_once_complete(self) -> None:
        if self._reopening and self._live.is_complete and (text := self._live.text):
            (source, translation), self._reopening = self._reopening, None
            if text.document.source == source:
                self._show(self._editor.reopen(translation))

    def _at_cursor(self, command: Callable[[int], Change | None]) -> None:
        if spot := self._pane.spot:
            self._show(command(spot.sentence))

    def _note_edit(self, earlier: Mapping[int, Part]) -> None:
        if spot := self._pane.spot:
            self._show(change := self._editor.note_edit(earlier, self._pane.parts, spot))
            if change and change.typed_over is not None:
                self.typed.emit(spot, change.typed_over)

    def _show(self, change: Change | None) -> None:
        if change is None:
            return
        self._pane.suggest(None)
        self._pane.update_parts(change.parts)
        if change.cursor:
            self._pane.move_to(change.cursor)
        self._live.memory.save_soon()
        if change.needs_model:
            self._live.translate()
        self.changed.emit()
