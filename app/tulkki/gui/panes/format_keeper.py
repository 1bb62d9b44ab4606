"""Gives a translation the formatting of its source, in the pane and on the clipboard."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QTextCursor

from tulkki.editing.corrected_text import CorrectedText, is_alike
from tulkki.editing.long_lines import without_soft_breaks
from tulkki.formats.web import carried_formatting as carried
from tulkki.formats.web.formatted_text import FormattedText, HtmlLook
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.common.context import Context
from tulkki.gui.common.qt_text import selecting, units
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.translation.alignment import links_along
from tulkki_engine import CancelToken

_MOST_KNOWN = 5000
_SLICE_SECONDS = 0.025


class _Wording(NamedTuple):
    source: tuple[tuple[str, HtmlLook], ...]
    translation: str


class FormatKeeper(QObject):
    """Follows the pane. A sentence with mixed formatting is aligned on a thread of its own."""

    def __init__(self, pane: OutputPane, context: Context) -> None:
        super().__init__(pane)
        self._pane, self._session, self._worker = pane, context.session, context.new_worker()
        self._source: FormattedText | None = None
        self._text: CorrectedText | None = None
        self._known: dict[_Wording, FormattedText] = {}
        self._shown: dict[int, FormattedText] = {}
        self._asked: dict[_Wording, tuple[CancelToken, set[int]]] = {}
        """Each with the sentences that wait for it."""
        self._due: set[int] = set()
        self._waiting: Callable[[Copied], object] | None = None
        self._stale: tuple[int, int] | None = None
        """How far from the pane's start and from its end nothing has changed."""
        self._is_painting = self._has_painted = False
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._paint)
        pane.document().contentsChange.connect(self._note_change)

    @property
    def is_busy(self) -> bool:
        return bool(self._asked) or self._soon.isActive()

    def open(self, source: FormattedText | None, text: CorrectedText | None) -> None:
        for cancel, _ in self._asked.values():
            cancel.cancel()
        self._source, self._text = source, text
        self._shown, self._asked, self._waiting = {}, {}, None
        if not source or len(self._known) > _MOST_KNOWN:
            self._known = {}
        if source or self._has_painted:
            self._mark_stale(0, 0)

    def when_ready(self, use: Callable[[Copied], object]) -> None:
        """With the whole translation, unless another text is opened first."""
        self._waiting = use
        self._paint()

    def _note_change(self, position: int, _removed: int, added: int) -> None:
        if self._source and not self._is_painting:
            self._mark_stale(position, self._pane.document().characterCount() - position - added)

    def _mark_stale(self, head: int, tail: int) -> None:
        earlier = self._stale or (head, tail)
        self._stale = min(earlier[0], head), min(earlier[1], tail)
        self._soon.start()

    def _paint(self) -> None:
        """A slice at a time, so that a long text does not hold up typing."""
        self._soon.stop()
        if self._stale or self._due:
            pane, cursor = self._pane, QTextCursor(self._pane.document())
            was_writing, pane.is_writing, self._is_painting = pane.is_writing, True, True
            cursor.beginEditBlock()
            try:
                self._paint_due(cursor)
            finally:
                cursor.endEditBlock()
                pane.is_writing, self._is_painting = was_writing, False
        if self._due:
            self._soon.start()
        elif self._waiting and self._text and not self._asked:
            use, self._waiting = self._waiting, None
            formatted = self.translation()
            use(Copied(self._text.text(), formatted.as_html() if formatted else ""))

    def _paint_due(self, cursor: QTextCursor) -> None:
        parts = self._pane.parts
        starts = list(accumulate((units(part.whole) for part in parts), initial=0))
        if self._stale:
            (head, tail), self._stale = self._stale, None
            first = max(0, bisect_left(starts, head) - 1)
            self._due.update(range(first, bisect_right(starts, starts[-1] + 1 - tail)))
        due, deadline = sorted(self._due), time.thread_time() + _SLICE_SECONDS
        for index in due:
            self._due.remove(index)
            if index < len(parts) and parts[index].is_final:
                self._paint_part(cursor, index, starts[index])
                if time.thread_time() > deadline:
                    break
        self._has_painted = bool(self._source or self._due)

    def _paint_part(self, cursor: QTextCursor, index: int, start: int) -> None:
        part = self._pane.parts[index]
        plain = [(part.whole, HtmlLook())]
        for text, look in self._runs(index, part.gap, part.text) if self._is_showing() else plain:
            style = self._pane.looks.format_of(look, not (part.warning or part.is_remembered))
            end = start + units(text)
            selecting(cursor, start, end).mergeCharFormat(style)
            start = end

    def _is_showing(self) -> bool:
        text = self._text
        return bool(self._source and text and len(self._pane.parts) == len(text.document.gaps))

    def translation(self) -> FormattedText | None:
        """As it is formatted by now."""
        if not (self._is_showing() and self._text):
            return None
        document, runs = self._text.document, list[tuple[str, HtmlLook]]()
        for index, part in enumerate(self._pane.parts):
            if part.is_final:
                runs += self._runs(index, part.gap, part.text)
            else:  # as in the plain text, it stays untranslated
                original = "".join(document.originals[index : index + 1])
                runs += self._runs(index, document.gaps[index], original)
        return FormattedText.of((without_soft_breaks(text), look) for text, look in runs)

    def _runs(self, index: int, gap: str, translation: str) -> Iterator[tuple[str, HtmlLook]]:
        assert self._source and self._text
        document = self._text.document
        yield from carried.gap_before(self._source, document, index, gap).runs()
        if translation:
            sentence = carried.sentence_of(self._source, document, index)
            self._shown[index] = self._formatted(index, sentence, translation)
            yield from self._shown[index].runs()

    def _formatted(self, index: int, sentence: FormattedText, translation: str) -> FormattedText:
        if not carried.needs_alignment(sentence, translation):
            return carried.roughly(sentence, translation)
        wording = _Wording(tuple(sentence.runs()), translation)
        if wording in self._known:
            return self._known[wording]
        earlier = self._shown.get(index)
        if earlier and is_alike(earlier.text, translation):
            guess = carried.as_edited(earlier, translation, earlier.looks[0])
        else:
            guess = carried.roughly(sentence, translation)
        if wording not in self._asked:
            self._align(index, sentence, wording, guess)
        self._asked[wording][1].add(index)
        return guess

    def _align(
        self, index: int, sentence: FormattedText, wording: _Wording, guess: FormattedText
    ) -> None:
        assert self._text
        plan, finished, session = self._text.plan, self._text.finished.get(index), self._session
        texts = sentence.text, *(finished.via if finished else ()), wording.translation

        def work(cancel: CancelToken) -> Iterator[FormattedText]:
            links = partial(links_along, texts, session.load(plan, cancel))
            yield carried.aligned(sentence, wording.translation, links)

        def end(_error: Exception | None) -> None:
            self._known.setdefault(wording, guess)
            self._due |= self._asked.pop(wording)[1]
            self._soon.start()

        note = partial(self._known.__setitem__, wording)
        self._asked[wording] = self._worker.ask(work, note, end), set()
