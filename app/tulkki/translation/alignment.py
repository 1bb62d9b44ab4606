"""Which characters of a sentence each character of its translation comes from."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from tulkki.models.loaded import LoadedLeg
from tulkki.text.document import Links, Range
from tulkki.text.projection import share_of, word_ranges
from tulkki_engine import InputError

_LEAST_SHARE = 0.15
_NEARLY_BEST = 0.7


def links_along(texts: Sequence[str], legs: Sequence[LoadedLeg]) -> Links:
    """`texts` are the sentence in each language of the route, the source first."""
    if len(texts) != len(legs) + 1:
        return in_proportion(texts[0], texts[-1])
    steps = zip(texts, texts[1:], legs, strict=False)
    return reduce(lambda earlier, later: later @ earlier, (_links(*step) for step in steps))


def matching_words(
    links: Links, source: str, translation: str, chosen: Range, is_in_source: bool
) -> list[Range]:
    """The words on the other side that go with the `chosen` characters."""
    if is_in_source:
        words = word_ranges(translation)
        shares = [share_of(links, word, chosen) for word in words]
    else:
        words = word_ranges(source)
        # Of each chosen word, so that a longer selection finds all of its words.
        own = [w for w in word_ranges(translation) if w[0] < chosen[1] and chosen[0] < w[1]]
        shares = [max((share_of(links, each, word) for each in own), default=0) for word in words]
    least = max([_LEAST_SHARE, *(_NEARLY_BEST * share for share in shares)])
    return [word for word, share in zip(words, shares, strict=True) if share >= least]


def _links(source: str, translation: str, leg: LoadedLeg) -> Links:
    try:
        alignment = leg.translator.align(source, translation, target=leg.token)
    except InputError:  # too long for one pass
        return in_proportion(source, translation)
    spread = np.zeros((len(alignment.source_spans), len(source)), np.float32)
    for token, (start, end) in enumerate(alignment.source_spans):
        start += source[start:end].startswith(" ") and end - start > 1
        spread[token, start:end] = 1 / max(1, end - start)
    links = np.full((len(translation), len(source)), 1e-9, np.float32)
    for (start, end), row in zip(alignment.target_spans, alignment.weights @ spread, strict=True):
        links[start:end] += row
    links /= links.sum(axis=1, keepdims=True)
    return links


def in_proportion(source: str, translation: str) -> Links:
    links = np.zeros((len(translation), len(source)), np.float32)
    places = np.arange(len(translation))
    links[places, places * len(source) // max(1, len(translation))] = 1
    return links
