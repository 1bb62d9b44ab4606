"""Shows in one pane what the cursor is on in the other, and scrolls the two together."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, QPoint, QTimer

from tulkki.editing.parts import Spot
from tulkki.gui.common.qt_text import Positions
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.pane import Pane
from tulkki.gui.panes.shown_translation import ShownText, ShownTranslation
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.text.document import Range
from tulkki.text.projection import word_at
from tulkki.translation.alignment import links_along, matching_words
from tulkki_engine import CancelToken

_SETTLING_MS = 25


class Matcher(QObject):
    """Marks the matching sentence and words."""

    def __init__(self, source: SourcePane, output: OutputPane, live: ShownTranslation) -> None:
        super().__init__(source)
        self._source, self._output, self._live = source, output, live
        self.counterpart = ""
        """The marked words."""
        self._positions: Positions | None = None
        self._cancel = CancelToken()
        self._scrolled: Pane = source
        self._moved = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._moved.timeout.connect(self._match)
        self._scrolling = QTimer(self, singleShot=True)
        self._scrolling.timeout.connect(self._scroll_along)
        for pane in (source, output):
            pane.cursorPositionChanged.connect(partial(self._note_cursor, pane))
            pane.selectionChanged.connect(partial(self._note_cursor, pane))
            pane.verticalScrollBar().actionTriggered.connect(partial(self._note_scrolling, pane))
        source.document().contentsChange.connect(self._forget)
        live.started.connect(self._forget)

    @property
    def is_busy(self) -> bool:
        return self._moved.isActive() or self._scrolling.isActive()

    def _forget(self) -> None:
        self._positions = None
        self._moved.stop()
        self._clear()

    def _clear(self) -> None:
        self._cancel.cancel()
        self.counterpart = ""
        self._source.mark(None)
        self._output.mark(None)

    def _note_cursor(self, pane: Pane) -> None:
        if pane.hasFocus() and self._corrected() and not self._output.is_writing:
            self._moved.start()

    def _note_scrolling(self, pane: Pane, _action: int) -> None:
        self._scrolled = pane
        self._scrolling.start()  # the bar has not moved yet

    def _corrected(self) -> ShownText | None:
        corrected = self._live.text
        return (
            corrected
            if corrected and self._live.is_current and corrected.document.segments
            else None
        )

    def _match(self) -> None:
        self._clear()
        pane = self._output if self._output.hasFocus() else self._source
        if not (corrected := self._corrected()):
            return
        cursor, other = pane.textCursor(), self._other(pane)
        first = self._spot(corrected, pane, cursor.selectionStart())
        last = self._spot(corrected, pane, cursor.selectionEnd())
        index, text = last.sentence, self._text(corrected, pane, last.sentence)
        if first.sentence != index and first.offset < len(
            self._text(corrected, pane, first.sentence)
        ):
            return
        whole = self._range(corrected, other, index, (0, len(self._text(corrected, other, index))))
        other.mark(whole)
        across = self._across(corrected, pane, cursor.position())
        if not other.shows(across):
            other.scroll_to(across, pane.cursorRect().top())
        start = first.offset if first.sentence == index else 0
        words = (start, last.offset) if cursor.hasSelection() else word_at(text, last.offset)
        translation = corrected.finished.get(index)
        if words and translation and len(translation.via) + 1 == len(corrected.plan.route):
            source, shown = (
                self._text(corrected, each, index) for each in (self._source, self._output)
            )
            session, is_source = self._live.context.session, pane is self._source

            def counterparts(cancel: CancelToken) -> Iterator[list[Range]]:
                links = links_along(
                    (source, *translation.via, shown), session.load(corrected.plan, cancel)
                )
                yield matching_words(links, source, shown, words, is_source)

            mark = partial(self._mark_words, corrected, other, index, whole)
            self._cancel = self._live.context.helper.ask(counterparts, mark)

    def _mark_words(
        self, corrected: ShownText, pane: Pane, index: int, whole: Range, words: list[Range]
    ) -> None:
        if corrected == self._corrected():
            pane.mark(whole, [self._range(corrected, pane, index, word) for word in words])
            text = self._text(corrected, pane, index)
            self.counterpart = text[words[0][0] : words[-1][1]] if words else ""

    def _scroll_along(self) -> None:
        pane, other = self._scrolled, self._other(self._scrolled)
        bar, other_bar = pane.verticalScrollBar(), other.verticalScrollBar()
        if not (corrected := self._corrected()):
            return
        if bar.value() in (0, bar.maximum()):
            other_bar.setValue(other_bar.maximum() if bar.value() else 0)
            return
        # The line that is kept level moves down with the bar, so that both ends meet.
        height = round((pane.viewport().height() - 1) * bar.value() / bar.maximum())
        cursor = pane.cursorForPosition(QPoint(pane.viewport().width() // 2, height))
        other.scroll_to(
            self._across(corrected, pane, cursor.position()), pane.cursorRect(cursor).top()
        )

    def _other(self, pane: Pane) -> Pane:
        return self._output if pane is self._source else self._source

    def _text(self, corrected: ShownText, pane: Pane, index: int) -> str:
        sentences = corrected.document.segments if pane is self._source else self._output.parts
        return sentences[index].text

    def _across(self, corrected: ShownText, pane: Pane, position: int) -> int:
        """The position as far into the same sentence in the other pane."""
        (index, offset), other = self._spot(corrected, pane, position), self._other(pane)
        ours, theirs = (len(self._text(corrected, each, index)) for each in (pane, other))
        offset = min(theirs - 1, offset * theirs // max(1, ours))
        return self._range(corrected, other, index, (max(0, offset), theirs))[0]

    def _spot(self, corrected: ShownText, pane: Pane, position: int) -> Spot:
        if pane is self._output:
            return self._output.spot_at(position) or Spot(0, 0)
        document, character = corrected.document, self._source_positions().character(position)
        index = max(0, bisect_right(document.starts, character) - 1)
        offsets = range(len(document.segments[index].text))
        return Spot(
            index, bisect_right(offsets, character - 1, key=partial(document.origin, index))
        )

    def _range(self, corrected: ShownText, pane: Pane, index: int, within: Range) -> Range:
        if pane is self._output:
            start, end = (self._output.position_of(Spot(index, offset)) for offset in within)
            return start, end
        origin, position = (
            partial(corrected.document.origin, index),
            self._source_positions().position,
        )
        return position(origin(within[0])), position(origin(within[1] - 1) + 1)

    def _source_positions(self) -> Positions:
        self._positions = self._positions or Positions(self._source.document())
        return self._positions
