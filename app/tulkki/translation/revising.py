"""Help with one sentence's translation: completions, other words, other translations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import regex

from tulkki.models.routes import Leg
from tulkki.text.masking import STAND_INS, Masked
from tulkki.text.projection import word_ranges
from tulkki.translation.checks import Flag, problems
from tulkki.translation.endings import keeping_ending
from tulkki.translation.events import Translation
from tulkki.translation.placement import restore
from tulkki.translation.relay import Relay
from tulkki.translation.stage import Preferences, Stage
from tulkki.translation.terminology import with_terms
from tulkki_engine import CancelToken, Draft, Hypothesis, NextWord, Options, Request, Translator

_WORDS = 7
_SENTENCES = 3
_WIDE_BEAM = 8
_LONGEST_MEANING = 3  # words
_MARKS = regex.compile(r"^\W+|\W+$")


class Reviser:
    """For one sentence and one thread. It raises InputError if the model can't take it whole."""

    def __init__(
        self,
        text: str,
        route: Sequence[Leg],
        translators: Sequence[Translator],
        preferences: Preferences,
        cancel: CancelToken,
    ) -> None:
        self._text, self._preferences = text, preferences
        self._translator, self._leg = translators[-1], route[-1]
        relay = Relay(route, translators, preferences)
        self._source = relay.for_last_model(text, cancel)
        self._sentence = relay.last.sentence(self._source.text, self._source.keep)

    @property
    def previews_lack_something(self) -> bool:
        """They know nothing of terms, nor of emoji and the like."""
        masked, terms = with_terms(self._sentence.masked(0), self._source.glossary)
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
        options = self._preferences.options
        options = replace(options, num_hypotheses=options.beam_size or self._translator.beam_size)
        for attempt in range(len(STAND_INS) + 1):
            whole, terms = with_terms(self._sentence.masked(attempt), self._source.glossary)
            written, masked = whole.after(start)
            skip = len(written) if written.strip() else 0
            for event in self._translator.stream(
                [Request(masked.text, beginning=written, terms=terms)],
                options,
                target=self._leg.token,
                cancel=cancel,
            ):
                if isinstance(event, Draft):
                    if not masked.stand_ins:
                        yield unfinished + masked.cased(event.text[skip:], self._leg.target)
                    continue
                if usable := [h for h in event.hypotheses if masked.keeps_stand_ins(h.text[skip:])]:
                    sound = (each for each in usable if not _is_broken(masked, each))
                    fresh = self._restored(masked, next(sound, usable[0]).text, skip)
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

        def shown(text: str) -> str:
            places = sorted(whole.marker_places(text), reverse=True)
            parts, end = [], len(text)
            for first, last, original in places:
                parts += [masked.cased(text[last:end], self._leg.target), original]
                end = first
            return masked.cased(text[:end], self._leg.target) + "".join(parts[::-1])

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
        options = replace(
            self._preferences.options, beam_size=_WIDE_BEAM, num_hypotheses=_WIDE_BEAM
        )
        stage = Stage(self._translator, self._leg, replace(self._preferences, options=options))
        texts = (
            hypothesis.text
            for event in stage.run([self._source], cancel, False)
            if isinstance(event, Translation)
            for hypothesis in event.hypotheses
            if hypothesis.reason == "end"
            and not problems(self._source.text, hypothesis.text, self._leg.source, self._leg.target)
        )
        return _distinct(texts, current)[:_SENTENCES]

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

    def _restored(self, masked: Masked, text: str, skip: int) -> str:
        align = partial(self._translator.align, target=self._leg.token)
        return restore(masked, text, align, self._leg.target, skip)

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
