"""Help with one sentence's translation: completions, other words, other translations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import regex

from tulkki.models.loaded import LoadedLeg
from tulkki.text.masking import STAND_INS, Masked
from tulkki.text.projection import word_ranges
from tulkki.translation.checks import Flag, problems
from tulkki.translation.endings import keeping_ending
from tulkki.translation.events import Translation
from tulkki.translation.leg import translate_leg
from tulkki.translation.placement import with_protected_text
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source, prepare, protected
from tulkki.translation.route import for_last_leg
from tulkki_engine import CancelToken, Draft, Hypothesis, NextWord, Options, Request

_WORDS = 7
_SENTENCES = 3
_WIDE_BEAM = 8
_LONGEST_MEANING = 3  # words
_MARKS = regex.compile(r"^\W+|\W+$")


class Reviser:
    """Answers for one sentence on one thread. It raises InputError if that is too long."""

    def __init__(
        self, text: str, legs: Sequence[LoadedLeg], plan: Plan, cancel: CancelToken
    ) -> None:
        self._text, self._plan, self._legs = text, plan, legs
        self._translator, self._leg = legs[-1].translator, legs[-1]
        source = Source(text, plan.glossary, plan.keep)
        self._source, _ = for_last_leg([source], legs, plan, cancel)[0]
        self._sentence = protected(self._source.text, self._source.keep, self._leg)

    @property
    def previews_lack_something(self) -> bool:
        """They know nothing of terms, nor of emoji and the like."""
        masked, terms = prepare(self._sentence, self._source.glossary, 0)
        return bool(terms or masked.removed)

    def completions(
        self, start: str, earlier: str, ending: str, cancel: CancelToken
    ) -> Iterator[str]:
        """Ever longer drafts of what follows `start`; the last is final.

        `ending` is the end of the `earlier` translation, to be kept where it fits.
        """
        if not self._sentence.is_readable:
            return
        unfinished = self._rest_of_protected(start)
        start += unfinished
        options = self._plan.options
        options = replace(options, num_hypotheses=options.beam_size or self._translator.beam_size)
        for attempt in range(len(STAND_INS) + 1):
            whole, terms = prepare(self._sentence, self._source.glossary, attempt)
            written, masked = whole.after(start)
            skip = len(written) if written.strip() else 0
            for event in self._translator.stream(
                [Request(masked.text, beginning=written, terms=terms)],
                options,
                target=self._leg.token,
                cancel=cancel,
            ):
                if isinstance(event, Draft):
                    draft = masked.before_broken_marker(event.text[skip:])
                    yield unfinished + masked.unmasked(draft, self._leg.target)
                    continue
                if usable := [h for h in event.hypotheses if masked.keeps_stand_ins(h.text[skip:])]:
                    sound = (each for each in usable if not _is_broken(masked, each))
                    fresh = with_protected_text(
                        masked, next(sound, usable[0]).text, self._leg, skip
                    )
                    score = partial(self._scores, whole, cancel)
                    kept = keeping_ending(start, fresh, earlier, ending, score)
                    yield unfinished + (kept if self._loses_nothing(start, kept, fresh) else fresh)
                    return

    def wordings(self, start: str, current: str, cancel: CancelToken) -> Iterator[list[NextWord]]:
        """Ever fuller lists of other words to follow `start` than `current`."""
        if not self._sentence.is_readable:
            return
        whole = self._sentence.masked(0)
        written, masked = whole.after(start.rstrip())

        shown = partial(whole.unmasked, target=self._leg.target)
        for found in self._translator.next_words(
            masked.text, written, count=_WORDS + 1, target=self._leg.token, cancel=cancel
        ):
            wordings = [replace(a, word=shown(a.word), preview=shown(a.preview)) for a in found]
            distinct: dict[str, NextWord] = {}
            for each in wordings:
                if each.word.strip() != current and not self._is_copy(each.word + each.preview):
                    distinct.setdefault(each.word.strip().casefold(), each)
            yield list(distinct.values())[:_WORDS]

    def translations(self, current: str, cancel: CancelToken) -> list[str]:
        """Of the whole sentence, best first. For a lone word, its meanings."""
        if is_one_word(self._text):
            return self._meanings(current, cancel)
        options = replace(self._plan.options, beam_size=_WIDE_BEAM, num_hypotheses=_WIDE_BEAM)
        plan = replace(self._plan, options=options)
        texts = (
            hypothesis.text
            for event in translate_leg([self._source], self._leg, plan, cancel, False)
            if isinstance(event, Translation)
            for hypothesis in event.hypotheses
            if hypothesis.reason == "end"
            and not problems(self._source.text, hypothesis.text, self._leg.source, self._leg.target)
        )
        return _distinct(texts, current)[:_SENTENCES]

    def mended(self, old: str, remembered: str, cancel: CancelToken) -> str | None:
        """The translation of a sentence like this one, changed only where that differs."""
        from tulkki.translation.mending import mend

        source = Source(old, self._plan.glossary, self._plan.keep)
        source, _ = for_last_leg([source], self._legs, self._plan, cancel)[0]
        return mend(self._source, source.text, remembered, self._leg, self._plan, cancel)

    def _meanings(self, current: str, cancel: CancelToken) -> list[str]:
        """Beam search would give one meaning with varied punctuation, so go by first words."""
        *_, wordings = [], *self.wordings("", "", cancel)
        texts = []
        for each in wordings:
            whole = each.word + each.preview
            is_phrase = each.is_complete and len(word_ranges(whole)) <= _LONGEST_MEANING
            texts.append(_MARKS.sub("", whole if is_phrase else each.word))
        # "die Bank" says no more than "Bank".
        single = {_essence(text) for text in [current, *texts] if " " not in text}
        texts = [t for t in texts if " " not in t or not single & set(map(_essence, t.split()))]
        return _distinct(filter(None, texts), current)

    def _is_copy(self, text: str) -> bool:
        """Of the source. Names may rightly stay as they are, so only ordinary words count."""
        return text.strip() in self._source.text and sum(map(str.islower, text.split())) >= 2

    def _rest_of_protected(self, start: str) -> str:
        """An address or the like that is half typed is finished as it stands in the source."""
        masked, typed = self._sentence.masked(0), start.rpartition(" ")[2]
        texts = (span.text for span in masked.stand_ins.values() if span.text not in start)
        return next((t[len(typed) :] for t in texts if len(typed) > 3 and t.startswith(typed)), "")

    def _loses_nothing(self, start: str, kept: str, fresh: str) -> bool:
        def still_to_come(ending: str) -> int:
            masked = self._sentence.masked(0).after(start + ending)[1]
            return len(masked.stand_ins) + len(masked.removed)

        return kept == fresh or still_to_come(kept) <= still_to_come(fresh)

    def _scores(
        self, masked: Masked, cancel: CancelToken, texts: Sequence[str]
    ) -> list[Hypothesis]:
        return self._translator.score(
            [masked.text] * len(texts),
            [masked.after(text)[0] for text in texts],
            Options(include_eos=True),
            target=self._leg.token,
            cancel=cancel,
        )


def is_one_word(text: str) -> bool:
    return len(word_ranges(text)) == 1


def _is_broken(masked: Masked, hypothesis: Hypothesis) -> bool:
    return hypothesis.reason != "end" or Flag.LOOP in problems(masked.text, hypothesis.text, "", "")


def _essence(text: str) -> str:
    return _MARKS.sub("", text).casefold()


def _distinct(texts: Iterable[str], current: str) -> list[str]:
    first: dict[str, str] = {_essence(current): current}
    for text in texts:
        first.setdefault(_essence(text), text)
    return list(first.values())[1:]
