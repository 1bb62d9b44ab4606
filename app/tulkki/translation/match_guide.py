"""Steers a search along a remembered translation.

The model has scored that translation under its own source. Under the new source, each of its tokens
pays only for how much less likely it has become, so a wording that the model would never choose
stays. Tokens that come from changed source words get no such help, and may be jumped over.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tulkki.languages.scripts import is_unspaced
from tulkki_engine import Hypothesis

_SKIPPING = 3.0  # for each word that should have stayed
_HURRY = 2.0  # for jumping over a change with nothing in its place
_REACH = 4  # such words that can be skipped at once
_WITHIN_WORD = 2.0  # more pull
LEAST_SCORE = -30.0


class Steering(NamedTuple):
    """Of one search. The pulls are in log-probability."""

    onward: float
    """Towards the next remembered token."""
    back: float
    """Towards rejoining those tokens."""
    loose_words: int
    """So many before a change may have to agree with it."""


class MatchGuide:
    """A logits processor. The remembered tokens end with the end token."""

    def __init__(self, remembered: Hypothesis, is_kept: Sequence[bool], steering: Steering) -> None:
        self._ids, self._scores = remembered.ids, remembered.token_scores
        self._opens_word = [not t[:1].isalnum() or is_unspaced(t[0]) for t in remembered.tokens]
        self._steering = steering
        words = list(accumulate(self._opens_word))
        changes = {word for word, kept in zip(words, is_kept, strict=True) if not kept}
        loose = {word - n - 1 for word in changes for n in range(steering.loose_words)}
        self._is_kept = [word not in loose | changes for word in words[:-1]] + [True]
        self._places: dict[tuple[int, ...], tuple[int, bool]] = {(): (0, True)}

    def __call__(
        self, logits: NDArray[np.float32], tokens: NDArray[np.int64], _: NDArray[np.int64]
    ) -> None:
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        for row, written in zip(logits, tokens.tolist(), strict=True):
            lifted: dict[int, float] = {}
            for place, pull in self._offers(*self._place(tuple(t for t in written if t >= 0))):
                token, earlier = self._ids[place], max(self._scores[place], LEAST_SCORE)
                lifted.setdefault(token, max(row[token], min(0.0, row[token] - earlier) + pull))
            row[list(lifted)] = list(lifted.values())

    def _offers(self, place: int, is_following: bool) -> list[tuple[int, float]]:
        """The remembered tokens that may come next, each with its pull."""
        offers, skipped, hurry = [], 0, _HURRY if is_following else 0
        for later in range(place, len(self._ids)):
            if not self._is_kept[later]:
                continue
            if later == place and is_following:
                offers.append(
                    (
                        later,
                        self._steering.onward + (0 if self._opens_word[later] else _WITHIN_WORD),
                    )
                )
            elif self._opens_word[later]:
                offers.append((later, self._steering.back - _SKIPPING * skipped - hurry))
            if (skipped := skipped + self._opens_word[later]) > _REACH:
                break
        return offers

    def _place(self, written: tuple[int, ...]) -> tuple[int, bool]:
        """How far a hypothesis has got in the remembered tokens, and whether it is on them."""
        if written not in self._places:
            place, is_following = self._place(written[:-1])
            choices = [n for n, _ in self._offers(place, is_following)]
            choices += [place] if is_following and place < len(self._ids) else []
            found = min((n for n in choices if self._ids[n] == written[-1]), default=None)
            self._places[written] = (place, False) if found is None else (found + 1, True)
        return self._places[written]
