"""Other ways to go on from a word, and other translations of its sentence."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame

from tulkki.editing.parts import Spot
from tulkki.gui.common.qt_text import selecting
from tulkki.gui.common.widgets import LIST_KEYS, MODIFIER_KEYS, column
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.shown_translation import SentenceEditor, ShownTranslation
from tulkki.gui.tools.completer import Completer
from tulkki.gui.tools.wording_list import MenuRow, WordingList
from tulkki.messages import tr
from tulkki.text.projection import word_at
from tulkki.text.wordwise import difference
from tulkki.translation.revising import is_one_word
from tulkki_engine import CancelToken, NextWord

_WIDTH_IN_LETTERS = 52
_MARGIN = 8
_KEY = Qt.Key


class AlternativesMenu(QFrame):
    """Not a popup window: a click on a word must still let the user type, drag or double-click."""

    def __init__(
        self,
        pane: OutputPane,
        live: ShownTranslation,
        editor: SentenceEditor,
        completer: Completer,
    ) -> None:
        super().__init__(pane.window())
        self.setObjectName("menu")
        self._pane, self._live = pane, live
        self._editor, self._completer = editor, completer
        self.list = WordingList()
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = column(self.list)
        layout.setContentsMargins(1, 6, 1, 6)
        self.setLayout(layout)
        self.hide()
        self._cancel = CancelToken()
        self._spot, self._sentence, self._is_lone_word = Spot(0, 0), "", False
        self.list.itemClicked.connect(self._choose)
        self.list.installEventFilter(self)
        live.started.connect(self.dismiss)
        editor.changed.connect(self.dismiss)
        pane.verticalScrollBar().actionTriggered.connect(self.dismiss)

    def open(self, by_keyboard: bool) -> None:
        """At the cursor's word."""
        self.dismiss()
        pane, corrected, spot = self._pane, self._live.text, self._pane.spot
        if not corrected or not spot or not (part := pane.parts[spot.sentence]).is_final:
            return
        if not (word := word_at(part.text, spot.offset, nearest=by_keyboard)):
            return
        self._completer.dismiss()
        start, current = part.text[: word[0]], part.text[slice(*word)]
        self._spot, self._sentence = Spot(spot.sentence, word[0]), part.text
        self._is_lone_word = is_one_word(corrected.document.segments[spot.sentence].text)
        make_reviser, is_lone_word = self._live.reviser(spot.sentence), self._is_lone_word

        def answers(cancel: CancelToken) -> Iterator[tuple[list[NextWord], list[str]]]:
            reviser, words = make_reviser(cancel), list[NextWord]()
            for words in () if is_lone_word else reviser.wordings(start, current, cancel):
                yield words, []
            yield words, reviser.translations(part.text, cancel)

        self._cancel = self._live.context.helper.ask(
            answers, partial(self._fill, by_keyboard), partial(self._note_end, by_keyboard)
        )

    def dismiss(self) -> None:
        self._cancel.cancel()
        if self.list.hasFocus():
            self._pane.setFocus()
        self.hide()
        self.list.setCurrentRow(-1)

    def enter(self) -> None:
        """Move the keyboard into the list."""
        if self.list.currentRow() < 0:
            self.list.setCurrentRow(next((n for n, r in enumerate(self.list.rows) if r.action), -1))
        self.list.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride and event.key() == _KEY.Key_Escape:
            event.accept()
        if event.type() != QEvent.Type.KeyPress or event.key() in (*LIST_KEYS, *MODIFIER_KEYS):
            return False
        if event.key() in (_KEY.Key_Return, _KEY.Key_Enter, _KEY.Key_Tab):
            self._choose()
        else:
            self.dismiss()
            if event.key() != _KEY.Key_Escape:
                QApplication.sendEvent(self._pane, event)
        return True

    def _fill(self, by_keyboard: bool, answer: tuple[list[NextWord], list[str]]) -> None:
        words = [
            MenuRow(
                "",
                w.word.lstrip(),
                w.preview if w.is_complete else f"{w.preview} …",
                partial(self._go_on, w),
            )
            for w in answer[0]
        ]
        heading = tr("Other meanings") if self._is_lone_word else tr("The whole sentence")
        sentences = [
            MenuRow(*difference(self._sentence, text), partial(self._replace, text))
            for text in answer[1]
        ]
        if rows := [*words, MenuRow(heading), *sentences] if sentences else words:
            self._present(rows, by_keyboard)

    def _note_end(self, by_keyboard: bool, _error: Exception | None) -> None:
        if self.isHidden() and by_keyboard:
            self._present([MenuRow(tr("The model has no other wording for this"))], by_keyboard)

    def _present(self, rows: list[MenuRow], by_keyboard: bool) -> None:
        pane, window, font = self._pane, self.window(), self._pane.font()
        font.setPointSizeF(font.pointSizeF() * 0.8)
        self.list.setFont(font)
        self.list.setLayoutDirection(pane.direction)
        letter = self.list.fontMetrics().averageCharWidth()
        width = min(letter * _WIDTH_IN_LETTERS, window.width() - 2 * _MARGIN)
        height = self.list.show_rows(rows, width - 2 * _MARGIN) + 14
        position = pane.position_of(self._spot)
        line = pane.cursorRect(selecting(pane.textCursor(), position, position))
        top = pane.viewport().mapTo(window, line.topLeft())
        below = window.height() - top.y() - line.height() - _MARGIN
        # Decided by the room alone, so that it does not jump as rows arrive.
        opens_down = below >= min(top.y(), 14 * line.height())
        height = min(height, below if opens_down else top.y() - _MARGIN)
        left = top.x() - (width - 13 if pane.direction == Qt.LayoutDirection.RightToLeft else 13)
        left = max(_MARGIN, min(left, window.width() - width - _MARGIN))
        self.move(QPoint(left, top.y() + (line.height() + 2 if opens_down else -height - 2)))
        self.setFixedSize(width, height)
        self.show()
        self.raise_()
        if by_keyboard:
            self.enter()

    def _choose(self) -> None:
        number = self.list.currentRow()
        self.dismiss()
        if number >= 0 and (action := self.list.rows[number].action):
            self._pane.setFocus()
            action()

    def _go_on(self, wording: NextWord) -> None:
        start = self._sentence[: self._spot.offset].rstrip()
        word = wording.word if start else wording.word.lstrip()
        is_open = not wording.is_complete and " " in wording.preview
        spot = Spot(self._spot.sentence, len(start))
        self._completer.go_on_with(
            spot, word, f"{wording.preview} " if is_open else wording.preview
        )

    def _replace(self, text: str) -> None:
        self._editor.rewrite(Spot(self._spot.sentence, len(text)), text, is_tried=True)
