"""The memory's nearest entry to the sentence at the cursor, to use or to mend."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from tulkki.editing.parts import Spot
from tulkki.gui.common.mirroring import isolated, set_margins
from tulkki.gui.common.widgets import STRETCH, button, column, label, row, set_keys, status_label
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.shown_translation import SentenceEditor, ShownTranslation
from tulkki.gui.tools.marked_text import MarkedText
from tulkki.messages import moment, tr
from tulkki.session.origins import origin_text
from tulkki.translation.plan import Plan
from tulkki.user.memory import NearMatch
from tulkki_engine import CancelToken

USE_KEYS = "Ctrl+I"
MEND_KEYS = "Ctrl+Shift+I"
_PAUSE_MS = 60


class _Subject(NamedTuple):
    number: int
    sentence: str
    plan: Plan


class MatchCard(QFrame):
    """Hidden unless there is a match. Its owner puts it in a layout."""

    def __init__(self, pane: OutputPane, live: ShownTranslation, editor: SentenceEditor) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName(tr("Near match from the memory"))
        self._pane, self._live, self._editor = pane, live, editor
        self._finder = live.context.finder
        self._subject: _Subject | None = None
        self.match: NearMatch | None = None
        self._finding, self._mending = CancelToken(), CancelToken()
        self.share, self.note = label(style="accent"), status_label()
        self.texts = MarkedText(tr("The remembered sentence and its translation"))
        self.use_button = button(tr("Use"), self.use)
        self.mend_button = button(tr("Mend"), self.mend)
        set_keys(self.use_button, tr("Use the remembered translation as it is"), USE_KEYS)
        set_keys(self.mend_button, tr("Keep its wording, and translate what differs"), MEND_KEYS)
        heading = row(self.share, self.note, grow=self.note)
        heading.setSpacing(10)
        words = column(heading, self.texts, STRETCH)
        words.setSpacing(2)
        buttons = column(self.mend_button, self.use_button, STRETCH)
        buttons.setSpacing(6)
        layout = row(words, buttons, grow=words)
        set_margins(layout, 16, 10, 14, 10)
        layout.setSpacing(18)
        self.setLayout(layout)
        self.hide()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._look_up)
        for signal in (pane.cursorPositionChanged, pane.textChanged):
            signal.connect(self._look_up_soon)
        live.started.connect(self._note_start)

    @property
    def is_busy(self) -> bool:
        return self._pause.isActive() or self._finder.is_busy

    def use(self) -> None:
        """It is only tried, so it stays out of the memory until it is confirmed or edited."""
        if match := self._current():
            self._write(match.text)

    def mend(self) -> None:
        if not (match := self._current()) or not self._subject:
            return
        index = self._subject.number
        make_reviser, before = self._live.reviser(index), self._pane.parts[index].text

        def take(text: str | None) -> None:
            if self._current() is not match:
                return
            self._show_origin(match)
            if text is None:
                self.note.setText(tr("This match can't be mended."))
            elif self._pane.parts[index].text == before:  # or the user has typed meanwhile
                self._write(text)

        self._mending.cancel()
        self.note.setText(tr("Mending…"))
        self._mending = self._live.context.helper.ask(
            lambda cancel: [make_reviser(cancel).mended(match.source, match.text, cancel)],
            take,
            lambda error: take(None) if error else None,
        )

    def _write(self, text: str) -> None:
        assert self._subject
        self._mending.cancel()
        self._editor.rewrite(Spot(self._subject.number, len(text)), text, True)

    def _at_cursor(self) -> _Subject | None:
        """A finished sentence that is not from the memory itself."""
        text, spot = self._live.text, self._pane.spot
        finished = text.finished.get(spot.sentence) if text and spot else None
        if not (text and spot and finished) or finished.is_remembered or not text.plan.uses_memory:
            return None
        return _Subject(spot.sentence, text.document.segments[spot.sentence].text, text.plan)

    def _current(self) -> NearMatch | None:
        return self.match if self._subject == self._at_cursor() else None

    def _look_up_soon(self) -> None:
        if not self._pause.isActive():
            self._pause.start()

    def _note_start(self) -> None:
        """The memory may have changed, or the profile."""
        self._subject = None
        self._finding.cancel()
        self._mending.cancel()
        self._look_up_soon()

    def _look_up(self) -> None:
        if (subject := self._at_cursor()) and subject == self._subject:
            return
        self._subject, self.match, context = subject, None, self._live.context
        self._finding.cancel()
        self._mending.cancel()
        if not subject:
            self._show(None)
            return

        def find(cancel: CancelToken) -> Iterator[NearMatch | None]:
            context.writer.idle.wait()
            found = context.session.near_matches([subject.sentence], subject.plan, cancel)
            yield found.get(subject.sentence)

        self._finding = self._finder.ask(
            find, self._show, lambda error: self._show(None) if error else None
        )

    def _show(self, match: NearMatch | None) -> None:
        self.match = match
        if match and self._subject:
            per_cent = int(match.similarity * 100 + 1e-6)
            self.share.setText(tr("{per_cent}% match", per_cent=per_cent))
            self._show_origin(match)
            self.texts.show_change(match.source, self._subject.sentence, match.text)
        self.setVisible(match is not None and self.parentWidget() is not None)

    def _show_origin(self, match: NearMatch) -> None:
        self.note.setText(f"{isolated(origin_text(match.origin))} · {moment(match.changed)}")
