"""Preparing a sentence's terms for the search, from how the model translates it unaided."""

from collections.abc import Iterator, Sequence

import numpy as np

from tulkki_engine.arrays import Floats, Ids
from tulkki_engine.lexicon import readable
from tulkki_engine.search.plan import TermForm, TermSlot
from tulkki_engine.terms import Term, capitalised
from tulkki_engine.tokenizers.tokenizer import Encoded, Tokenizer

_LEAST_PEAK = 0.05
_NEAR_PEAK = 0.8
_MARGIN = 0.3


def slots_for(
    terms: Sequence[Term],
    tokenizer: Tokenizer,
    source: Encoded,
    unaided: Ids,
    given: int,
    attention: Floats,
) -> Iterator[TermSlot]:
    """`attention` is [unaided, source]. A term within the `given` first tokens is left as it is."""
    binding = tokenizer.lexicon.binding
    for term in terms:
        overlaps = [start < term.end and term.start < end for start, end in source.spans]
        focus = attention[:, overlaps].sum(axis=1)
        forms = tuple(dict.fromkeys(f for text in term.forms for f in _forms(text, tokenizer)))
        if not forms or not any(overlaps) or (len(focus) and focus.argmax() < given):
            continue
        # The attention that counts is the one with which a word is begun.
        starts = [n for n, token in enumerate(unaided) if n >= given and not binding[token]]
        peak = max([_LEAST_PEAK, *focus[starts].tolist()])
        rivals = [unaided[n] for n in starts if focus[n] >= _NEAR_PEAK * peak]
        words = [token for token in rivals if len(tokenizer.lexicon.texts[token].strip()) > 1]
        place = max(starts, key=focus.__getitem__, default=given)
        lead = float((focus[given:place] / peak).clip(max=1).sum())
        after = next((n for n in starts if n > place and focus[n] < peak / 2), len(unaided))
        columns = tuple(np.flatnonzero(overlaps).tolist())
        yield TermSlot(columns, peak, lead, forms, tuple(words), unaided[after:])


def attention_owed(source: Encoded, attention: Floats) -> Floats:
    """Less a margin, since another wording looks at the same words a little differently."""
    is_text = np.array([start < end for start, end in source.spans])
    owed: Floats = (attention.sum(axis=0).clip(max=1) - _MARGIN) * is_text
    return owed


def _forms(text: str, tokenizer: Tokenizer) -> Iterator[TermForm]:
    """Only those that the model can spell exactly."""
    for spelling in dict.fromkeys([text, capitalised(text)]):
        # After an opening mark a word is split differently, as no space comes first.
        marked = tokenizer.encode_target("(" + spelling)
        attached = tuple(t for t, span in zip(marked.ids, marked.spans, strict=True) if span[0] > 0)
        for ids, lead in ((tokenizer.encode_target(spelling).ids, " "), (attached, "")):
            if readable(tokenizer.lexicon.spell(ids)) == lead + spelling:
                yield TermForm(ids, is_attached=not lead, is_initial=spelling != text)
