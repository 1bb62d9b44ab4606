"""Step 1: a sentence as a model is to see it: short enough, masked, and with its terms."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tulkki.models.loaded import LoadedLeg
from tulkki.text.masking import Masked, ProtectedSentence
from tulkki.text.sentences import cut_shorter
from tulkki.user.glossary import Glossary
from tulkki_engine import Request, Term


class Source(NamedTuple):
    """A sentence with the terms that this model must use, and those hidden from it."""

    text: str
    glossary: Glossary
    keep: tuple[str, ...]


class Prepared(NamedTuple):
    """What a model is given for one sentence."""

    masked: Masked
    terms: tuple[Term, ...]


def protected(text: str, keep: tuple[str, ...], leg: LoadedLeg) -> ProtectedSentence:
    return ProtectedSentence(text, leg.source, keep, leg.translator.unknown_characters)


def fitted(text: str, keep: tuple[str, ...], leg: LoadedLeg) -> Iterator[ProtectedSentence]:
    """Cut until there is room in the model for a translation twice as long."""
    sentence = protected(text, keep, leg)
    tokens = leg.translator.tokenize(sentence.masked(0).text, target=leg.token).ids
    is_too_long = sentence.is_readable and len(tokens) > leg.translator.max_tokens // 2
    if is_too_long and len(parts := cut_shorter(text, keep)) > 1:
        for start, end in parts:
            yield from fitted(text[start:end], keep, leg)
    else:
        yield sentence


def prepare(sentence: ProtectedSentence, glossary: Glossary, attempt: int) -> Prepared:
    """A term that the model can't read is behind a stand-in, and is translated from that."""
    masked = sentence.masked(attempt)
    if not glossary:
        return Prepared(masked, ())
    stand_ins, terms = dict(masked.stand_ins), []
    markers = masked.marker_places(masked.text)
    for marker, (start, end, text) in zip(masked.stand_ins, markers, strict=False):
        for term, is_kept in glossary.find(text):
            if not is_kept and (term.start, term.end) == (0, len(text)):
                terms.append(replace(term, start=start, end=end))
                del stand_ins[marker]
    for term, _ in glossary.find(masked.text, any_case=masked.is_shouted):
        if not any(start < term.end and term.start < end for start, end, _ in markers):
            terms.append(term)
    return Prepared(replace(masked, stand_ins=stand_ins), tuple(terms[: Request.MAX_TERMS]))
