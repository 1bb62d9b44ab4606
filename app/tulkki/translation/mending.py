"""Mending a near match: a search that is steered along the remembered translation.

The model scores that translation under its own source. Under the new source, each of its tokens
then pays only for how much less likely it has become, so a wording that the model would never
choose stays, and an ending that no longer agrees does not. Tokens that come from changed source
words get no such help, and the search may jump over them.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from tulkki.languages import quotes
from tulkki.models.loaded import LoadedLeg
from tulkki.text.document import Range
from tulkki.text.masking import Masked
from tulkki.text.projection import word_ranges
from tulkki.text.wordwise import words_of
from tulkki.translation.alignment import links_along
from tulkki.translation.checks import Flag, problems
from tulkki.translation.events import Translation
from tulkki.translation.leg import translate_leg
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source, fitted
from tulkki.user.similarity import differences
from tulkki_engine import CancelToken, Hypothesis, InputError, Options

_PULLS = ((2.0, 0.0), (0.0, -2.0))
"""Of each search, in log-probability: to go on along the remembered tokens, and to rejoin them."""
_SKIPPING = 3.0  # for each word that should have stayed
_REACH = 4  # such words that can be skipped at once
_CHANGED_SHARE, _LEAST_SHARE = 0.4, 0.15  # of a word's attention
_LEAST_SCORE = -30.0
_BEAM = 5
_LIKELIHOOD, _PER_EDIT = 0.3, 6.0  # in choosing, against 1 for telling the two sources apart
_FAILURES = {Flag.EMPTY, Flag.LOOP, Flag.LENGTH, Flag.UNREADABLE}


def mend(
    source: Source, old: str, remembered: str, leg: LoadedLeg, plan: Plan, cancel: CancelToken
) -> str | None:
    """`remembered` translates `old`. None if a sentence is too long, or the model loses its way."""
    parts = [part for text in (old, source.text) for part in fitted(text, source.keep, leg)]
    if len(parts) > 2:
        return None
    before, after = (part.masked(0) for part in parts)
    written = before.after(spelled := _spelled(remembered, leg))[0]
    try:
        (scored,) = _scored(before, [spelled], leg, cancel)
        spans = leg.translator.align(before.text, written, target=leg.token).target_spans
        changed = _changed_words(before.text, after.text, written, leg)
        is_kept = [not any(a < end and start < b for a, b in changed) for start, end in spans]
        is_kept = [*is_kept[: len(scored.ids) - 1], True]
        texts = []
        for pulls in _PULLS:
            texts += _searched(source, _Guide(scored, is_kept, *pulls), leg, plan, cancel)
        if not (texts := list(dict.fromkeys(texts))):
            return None
        best = _best(texts, spelled, before, after, leg, cancel)
    except InputError:
        return None
    return _respelled(best, _spellings(remembered, leg))


def _searched(
    source: Source, guide: "_Guide", leg: LoadedLeg, plan: Plan, cancel: CancelToken
) -> list[str]:
    options = Options(
        beam_size=_BEAM, num_hypotheses=_BEAM, logits_processors=(guide,), shortlist="off"
    )
    *_, result = translate_leg([source], leg, replace(plan, options=options), cancel, False)
    assert isinstance(result, Translation)
    if _FAILURES & set(result.flags):
        return []
    return [each.text for each in result.hypotheses if each.reason == "end"]


def _best(
    texts: list[str], remembered: str, old: Masked, new: Masked, leg: LoadedLeg, cancel: CancelToken
) -> str:
    """A text that leaves the change out is as likely under the old source as under the new."""

    def worth(text: str, was: Hypothesis, now: Hypothesis) -> tuple[int, float]:
        before, after = (sum(max(s, _LEAST_SCORE) for s in h.token_scores) for h in (was, now))
        edits = Levenshtein.distance(
            *([w.strip() for w in words_of(t)] for t in (remembered, text))
        )
        flags = problems(new.text, new.after(text)[0], leg.source, leg.target)
        return -len(flags), after - before + _LIKELIHOOD * after - _PER_EDIT * edits

    scores = zip(texts, *(_scored(each, texts, leg, cancel) for each in (old, new)), strict=True)
    worths: dict[str, tuple[int, float]] = {
        text: worth(text, was, now) for text, was, now in scores
    }
    return max(worths, key=worths.__getitem__)


def _scored(
    masked: Masked, texts: list[str], leg: LoadedLeg, cancel: CancelToken
) -> list[Hypothesis]:
    return leg.translator.score(
        [masked.text] * len(texts),
        [masked.after(text)[0] for text in texts],
        Options(include_eos=True),
        target=leg.token,
        cancel=cancel,
    )


class _Guide:
    """A logits processor. The remembered tokens end with the end token."""

    def __init__(
        self, remembered: Hypothesis, is_kept: Sequence[bool], pull: float, rejoining: float
    ) -> None:
        self._ids, self._scores, self._is_kept = remembered.ids, remembered.token_scores, is_kept
        self._opens_word = [t.startswith("▁") or not t[:1].isalnum() for t in remembered.tokens]
        self._pull, self._rejoining = pull, rejoining
        self._places: dict[tuple[int, ...], tuple[int, bool]] = {(): (0, True)}

    def __call__(
        self, logits: NDArray[np.float32], tokens: NDArray[np.int64], _: NDArray[np.int64]
    ) -> None:
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        for row, written in zip(logits, tokens.tolist(), strict=True):
            lifted: dict[int, float] = {}
            for place, pull in self._offers(*self._place(tuple(t for t in written if t >= 0))):
                token, earlier = self._ids[place], max(self._scores[place], _LEAST_SCORE)
                lifted.setdefault(token, max(row[token], min(0.0, row[token] - earlier) + pull))
            row[list(lifted)] = list(lifted.values())

    def _offers(self, place: int, is_following: bool) -> list[tuple[int, float]]:
        """The remembered tokens that may come next, each with its pull."""
        offers, skipped = [], 0
        for later in range(place, len(self._ids)):
            if not self._is_kept[later]:
                continue
            if later == place and is_following:
                offers.append((later, self._pull))
            elif self._opens_word[later]:
                offers.append((later, self._rejoining - _SKIPPING * skipped))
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


def _changed_words(old: str, new: str, translation: str, leg: LoadedLeg) -> list[Range]:
    """The words of the translation that come from what `new` has otherwise than `old`."""
    links, words = links_along((old, translation), [leg]), word_ranges(translation)
    sources = {old[start:end] for start, end in word_ranges(old)}
    changed = []
    for (start, end), _ in differences(old, new):
        gone = {old[start:end][a:b] for a, b in word_ranges(old[start:end])}
        shares = [float(links[a:b, start:end].sum(axis=1).mean()) for a, b in words]
        for number, (a, b) in enumerate(words):
            word = translation[a:b]
            if word in sources and word not in gone and not word.islower():
                continue  # a name or a number that both have
            is_copied = word in gone and not word.islower() and word not in new
            is_best = bool(gone) and shares[number] == max(shares) >= _LEAST_SHARE
            if is_copied or is_best or shares[number] >= _CHANGED_SHARE:
                changed.append((a, b))
        if not gone and old[start:end].strip():
            place = translation.rfind(old[start:end]) if end == len(old) else -1
            changed += [(place, place + end - start)] if place >= 0 else []
    return changed


def _spelled(text: str, leg: LoadedLeg) -> str:
    """As the model can write it."""
    text = text.translate(quotes.STRAIGHTENED) if leg.translator.unknown_characters(text) else text
    return text.translate(dict.fromkeys(map(ord, leg.translator.unknown_characters(text))))


def _spellings(text: str, leg: LoadedLeg) -> dict[str, str]:
    """The user's words that the model writes otherwise, by its way of writing them."""
    words = text.split()
    return {_spelled(w, leg): w for w in words if _spelled(w, leg) not in ("", *words)}


def _respelled(text: str, spellings: dict[str, str]) -> str:
    return " ".join(spellings.get(word, word) for word in text.split(" "))
