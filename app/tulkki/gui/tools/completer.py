"""The rest of the sentence, suggested while the user types or after a word is chosen."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from PySide6.QtCore import QObject

from tulkki.editing.long_lines import LONGEST_LINE
from tulkki.editing.parts import Spot
from tulkki.gui.panes.output_pane import OutputPane, Suggestion
from tulkki.gui.panes.shown_translation import SentenceEditor, ShownTranslation
from tulkki.text.wordwise import first_word, shared_ending
from tulkki_engine import CancelToken

_PATIENCE_SECONDS = 0.15  # before that, drafts would only make the sentence flicker


@dataclass
class _Offer:
    """`completion` would replace `sentence` from `spot` on."""

    spot: Spot
    sentence: str
    original: str
    """The sentence before this run of typing."""
    completion: str | None = None
    is_final: bool = False
    is_wanted: bool = False
    """It is to be accepted once it is final."""
    is_tried: bool = False
    """It comes of a choice in the menu, not of the user's own typing."""
    began: float = field(default_factory=time.monotonic)

    @property
    def start(self) -> str:
        return self.sentence[: self.spot.offset]

    @property
    def ending(self) -> str:
        return self.sentence[self.spot.offset :]


class Completer(QObject):
    """Asks for completions, shows them in grey, and takes them on Tab."""

    def __init__(self, pane: OutputPane, live: ShownTranslation, editor: SentenceEditor) -> None:
        super().__init__(pane)
        self._pane, self._live, self._editor = pane, live, editor
        self._offer: _Offer | None = None
        self._cancel = CancelToken()
        editor.typed.connect(self._note_typing)
        live.started.connect(self.dismiss)

    @property
    def is_offering(self) -> bool:
        """Something is showing, or is on its way."""
        offer = self._current()
        return offer is not None and (not offer.is_final or self._pane.suggestion is not None)

    def dismiss(self) -> None:
        self._cancel.cancel()
        self._offer = None
        self._pane.suggest(None)

    def accept(self) -> None:
        if offer := self._current():
            offer.is_wanted = True
            if offer.is_final and offer.completion is not None:
                self.dismiss()
                text = offer.start + offer.completion
                kept = shared_ending(offer.completion, offer.ending)
                cursor = Spot(offer.spot.sentence, len(text) - kept)
                self._editor.rewrite(cursor, text, offer.is_tried)

    def accept_word(self) -> bool:
        suggestion = self._pane.suggestion
        if not suggestion or not suggestion.text or not (self._offer and self._offer.is_final):
            return False
        if (word := first_word(suggestion.text)).strip() == suggestion.text.strip():
            self.accept()  # with the last word, the struck ones go
        else:
            self._pane.insertPlainText(word)
        return True

    def go_on_with(self, spot: Spot, word: str, preview: str) -> None:
        """Rewrite the sentence from `spot`. Nothing changes until the new ending is whole."""
        sentence = self._pane.parts[spot.sentence].text
        self._pane.move_to(spot)
        self._ask(_Offer(spot, sentence, sentence, is_wanted=True, is_tried=True), word, preview)

    def _current(self) -> _Offer | None:
        offer, pane = self._offer, self._pane
        is_there = offer and offer.spot == pane.spot and not pane.textCursor().hasSelection()
        if offer and not (is_there and pane.parts[offer.spot.sentence].text == offer.sentence):
            self.dismiss()
        return self._offer

    def _note_typing(self, spot: Spot, before: str) -> None:
        last, sentence = self._offer, self._pane.parts[spot.sentence].text
        if not last or (last.spot.sentence, last.sentence) != (spot.sentence, before):
            last = None
        offer = _Offer(spot, sentence, last.original if last else before)
        self.dismiss()
        if last and last.is_final and last.ending == offer.ending:
            foreseen = last.start + (last.completion or "")
            if len(offer.start) > len(last.start) and foreseen.startswith(offer.start):
                offer.completion, offer.is_final = foreseen[spot.offset :], True
                self._offer = offer
                self._show()
                return
        if offer.start.strip() and len(sentence) < LONGEST_LINE and "\n" not in offer.start[-1]:
            self._ask(offer, "", "")

    def _ask(self, offer: _Offer, word: str, preview: str) -> None:
        self.dismiss()
        if not self._live.text:
            return
        make_reviser = self._live.reviser(offer.spot.sentence)

        def completions(cancel: CancelToken) -> Iterator[str]:
            reviser = make_reviser(cancel)
            # Of a preview that leaves something out, only the break after the word is kept.
            is_lacking = preview and reviser.previews_lack_something
            chosen = word + (preview[:1] if is_lacking else preview)
            ending = offer.ending if offer.original.endswith(offer.ending) else ""
            for rest in reviser.completions(offer.start + chosen, offer.original, ending, cancel):
                yield chosen + rest

        self._offer = offer
        self._cancel = self._live.context.helper.ask(completions, self._note_draft, self._note_end)

    def _note_draft(self, completion: str) -> None:
        if offer := self._current():
            offer.completion = completion
            if not offer.ending.strip() or time.monotonic() - offer.began > _PATIENCE_SECONDS:
                self._show()

    def _note_end(self, error: Exception | None) -> None:
        offer = self._current()
        if not offer or error or offer.completion is None:
            self.dismiss()
            return
        offer.is_final = True
        if offer.is_wanted:
            self.accept()
        else:
            self._show()

    def _show(self) -> None:
        """The ending that would stay is left as it is; only what differs is marked."""
        offer = self._offer
        assert offer and offer.completion is not None
        kept = shared_ending(offer.completion, offer.ending)
        new, old = (text[: len(text) - kept] for text in (offer.completion, offer.ending))
        self._pane.suggest(Suggestion(offer.spot, new, old) if new or old else None)
