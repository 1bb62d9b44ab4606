"""Sentences through one model: masked, searched, checked and restored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from tulkki import languages
from tulkki.models.routes import Leg
from tulkki.text.masking import Masked, ProtectedSentence
from tulkki.text.sentences import cut_shorter
from tulkki.translation.checks import Flag, problems
from tulkki.translation.events import Partial, Translation
from tulkki.translation.placement import restore
from tulkki.translation.terminology import with_terms
from tulkki.user.glossary import Glossary
from tulkki_engine import CancelToken, Draft, Hypothesis, Options, Request, Result, Translator


@dataclass(frozen=True)
class Preferences:
    options: Options
    keep: tuple[str, ...] = ()
    batch_size: int = 32
    glossary: Glossary = field(default_factory=Glossary)
    uses_memory: bool = False

    def on_the_way(self) -> "Preferences":
        """For the step into English, where options about the final text would do harm."""
        search = ("beam_size", "finish", "patience", "length_penalty", "raw", "allow_unk")
        options = Options(**{name: getattr(self.options, name) for name in search})
        return replace(self, options=options)


class Source(NamedTuple):
    """A sentence with the terms that this model must use, and those hidden from it."""

    text: str
    glossary: Glossary
    keep: tuple[str, ...]


class Stage:
    def __init__(self, translator: Translator, leg: Leg, preferences: Preferences) -> None:
        self.translator, self.leg, self._preferences = translator, leg, preferences

    def run(
        self, sources: Sequence[Source], cancel: CancelToken, drafts: bool
    ) -> Iterator[Partial | Translation]:
        """Exactly one `Translation` for each source."""
        chunks = [list(self._fitted(source.text, source.keep)) for source in sources]
        owners = [index for index, parts in enumerate(chunks) for _ in parts]
        sentences = [part for parts in chunks for part in parts]
        glossaries = [sources[index].glossary for index in owners]
        done: list[list[Translation]] = [[] for _ in sources]
        for event in self._translate(sentences, glossaries, cancel, drafts):
            index = owners[event.index]
            if len(chunks[index]) == 1:
                yield replace(event, index=index)
            elif isinstance(event, Translation):
                done[index].append(event)
                if len(done[index]) == len(chunks[index]):
                    yield self._joined(index, done[index])

    def sentence(self, text: str, keep: tuple[str, ...]) -> ProtectedSentence:
        return ProtectedSentence(text, self.leg.source, keep, self.translator.unknown_characters)

    def _fitted(self, text: str, keep: tuple[str, ...]) -> Iterator[ProtectedSentence]:
        """Cut until there is room in the model for a translation twice as long."""
        translator, sentence = self.translator, self.sentence(text, keep)
        tokens = translator.tokenize(sentence.masked(0).text, target=self.leg.token).ids
        too_long = sentence.is_readable and len(tokens) > translator.max_tokens // 2
        if too_long and len(parts := cut_shorter(text, keep)) > 1:
            for start, end in parts:
                yield from self._fitted(text[start:end], keep)
        else:
            yield sentence

    def _joined(self, index: int, parts: list[Translation]) -> Translation:
        parts.sort(key=lambda part: part.index)
        space = " " if languages.uses_spaces(self.leg.target) else ""
        flags = dict.fromkeys(flag for part in parts for flag in part.flags)
        return Translation(index, space.join(part.text for part in parts), tuple(flags))

    def _translate(
        self,
        sentences: list[ProtectedSentence],
        glossaries: list[Glossary],
        cancel: CancelToken,
        drafts: bool,
    ) -> Iterator[Partial | Translation]:
        options, waiting, attempt = self._options(), [], 0
        for index, sentence in enumerate(sentences):
            if sentence.is_readable:
                waiting.append(index)
            else:
                yield Translation(index, sentence.text, (Flag.UNREADABLE,) * sentence.has_words)
        while waiting:  # ends, because the last attempt has no stand-ins to lose
            inputs = [with_terms(sentences[n].masked(attempt), glossaries[n]) for n in waiting]
            lost = []
            for event in self.translator.stream(
                [Request(each.text, terms=terms * options.takes_terms) for each, terms in inputs],
                options,
                target=self.leg.token,
                batch_size=self._preferences.batch_size,
                cancel=cancel,
                drafts=drafts,
            ):
                index, masked = waiting[event.index], inputs[event.index][0]
                if isinstance(event, Draft):
                    if not masked.stand_ins:  # or half a stand-in would show
                        yield self._partial(index, masked, event)
                elif translation := self._judged(index, masked, event):
                    yield translation
                else:
                    lost.append(index)
            waiting, attempt = sorted(lost), attempt + 1

    def _options(self) -> Options:
        options = self._preferences.options
        # Under these rules the runners-up cost nothing, and the checks may prefer one.
        if options.finish != "ctranslate2" and not options.return_alternatives:
            beam_size = options.beam_size or self.translator.beam_size
            options = replace(options, num_hypotheses=max(beam_size, options.num_hypotheses))
        return options

    def _partial(self, index: int, masked: Masked, draft: Draft) -> Partial:
        text, stable = draft.text, draft.text[: draft.stable_chars]
        target = self.leg.target
        return Partial(index, masked.cased(text, target), len(masked.cased(stable, target)))

    def _judged(self, index: int, masked: Masked, result: Result) -> Translation | None:
        """The first hypothesis that passes the checks, else the best; None if all lost a span."""
        usable = [each for each in result.hypotheses if masked.keeps_stand_ins(each.text)]
        if not usable and masked.stand_ins:
            return None
        # Passing the checks is no reason to give up a term.
        fewest = min((len(each.unmet_terms) for each in usable), default=0)
        usable = [each for each in usable if len(each.unmet_terms) == fewest]
        best = next((each for each in usable if not _flags(masked, each, self.leg)), None)
        best = best or next(
            (e for e in usable if Flag.EMPTY not in _flags(masked, e, self.leg)), None
        )
        if best is None:
            return Translation(index, masked.original, (Flag.EMPTY,))
        flags = _flags(masked, best, self.leg)
        if any(span.is_word for _, span in masked.removed):
            flags.append(Flag.PROTECTED)
        shown = [best, *(each for each in usable if each is not best)]
        align = partial(self.translator.align, target=self.leg.token)
        hypotheses = tuple(
            replace(each, text=restore(masked, each.text, align, self.leg.target))
            for each in shown[: self._preferences.options.num_hypotheses]
        )
        return Translation(index, hypotheses[0].text, tuple(flags), hypotheses)


def _flags(masked: Masked, hypothesis: Hypothesis, leg: Leg) -> list[Flag]:
    flags = problems(masked.text, hypothesis.text, leg.source, leg.target)
    return flags if hypothesis.reason == "end" else [*flags, Flag.LENGTH]
