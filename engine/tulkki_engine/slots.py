"""Preparing a sentence's terms for the search, from how the model translates it unaided."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from tulkki_engine.arrays import Floats, Ids
from tulkki_engine.lexicon import readable
from tulkki_engine.search.plan import Tail, TermForm, TermSlot
from tulkki_engine.terms import Phrase, Term, capitalised, phrases_of
from tulkki_engine.tokenizers.tokenizer import Encoded, Tokenizer

_LEAST_PEAK = 0.05
_NEAR_PEAK = 0.8
_MARGIN = 0.3
_TERMS_KEPT = 256


class Speller:
    """Turns terms into a model's tokens, once for all the sentences of a job."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.forms = lru_cache(_TERMS_KEPT)(partial(_forms, tokenizer))


def slots_for(
    terms: Sequence[Term],
    speller: Speller,
    source: Encoded,
    unaided: Ids,
    given: int,
    attention: Floats,
) -> Iterator[TermSlot]:
    """`attention` is [unaided, source]. A term within the `given` first tokens is left as it is."""
    lexicon = speller.tokenizer.lexicon
    binding = lexicon.binding
    for term in terms:
        overlaps = [start < term.end and term.start < end for start, end in source.spans]
        focus = attention[:, overlaps].sum(axis=1)
        forms, tokens = speller.forms(phrases_of(term))
        if not forms or not any(overlaps) or (len(focus) and focus.argmax() < given):
            continue
        # The attention that counts is the one with which a word is begun.
        starts = [n for n, token in enumerate(unaided) if n >= given and not binding[token]]
        peak = max([_LEAST_PEAK, *focus[starts].tolist()])
        rivals = [unaided[n] for n in starts if focus[n] >= _NEAR_PEAK * peak]
        words = [token for token in rivals if len(lexicon.texts[token].strip()) > 1]
        place = max(starts, key=focus.__getitem__, default=given)
        lead = float((focus[given:place] / peak).clip(max=1).sum())
        after = next((n for n in starts if n > place and focus[n] < peak / 2), len(unaided))
        columns = tuple(np.flatnonzero(overlaps).tolist())
        yield TermSlot(columns, peak, lead, forms, tokens, tuple(words), unaided[after:])


def attention_owed(source: Encoded, attention: Floats) -> Floats:
    """Less a margin, since another wording looks at the same words a little differently."""
    is_text = np.array([start < end for start, end in source.spans])
    owed: Floats = (attention.sum(axis=0).clip(max=1) - _MARGIN) * is_text
    return owed


def _forms(tokenizer: Tokenizer, phrases: Sequence[Phrase]) -> tuple[tuple[TermForm, ...], Ids]:
    """Only those that the model can spell exactly; and all their tokens."""
    forms: list[TermForm] = []
    tokens: set[int] = set()

    def chained(ids: Ids, then: tuple[Tail | None, ...]) -> Tail:
        tokens.update(ids)
        for token in reversed(ids[1:]):
            then = (Tail(token, then),)
        return Tail(ids[0], then)

    for first, *others in phrases:
        then: tuple[Tail | None, ...] = (None,)
        for word in reversed(others):
            spelled = (_spelled(text, False, tokenizer) for text in word)
            then = tuple(chained(ids, then) for ids in spelled if ids and then)
        for text in dict.fromkeys([*first, *map(capitalised, first)]) if then else ():
            for is_attached in (False, True):
                if ids := _spelled(text, is_attached, tokenizer):
                    forms.append(TermForm(chained(ids, then), is_attached, text not in first))
    return tuple(forms), tuple(sorted(tokens))


def _spelled(text: str, is_attached: bool, tokenizer: Tokenizer) -> Ids:
    """After an opening mark a word is split differently, as no space comes first."""
    encoded = tokenizer.encode_target("(" + text if is_attached else text)
    pairs = zip(encoded.ids, encoded.spans, strict=True)
    ids = tuple(token for token, span in pairs if span[0] > 0 or not is_attached)
    return (
        ids
        if readable(tokenizer.lexicon.spell(ids)) == (text if is_attached else " " + text)
        else ()
    )
