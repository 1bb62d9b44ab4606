"""Choosing among the ways to mend a match."""

from rapidfuzz.distance import Levenshtein

from tulkki.models.loaded import LoadedLeg
from tulkki.text.masking import Masked
from tulkki.text.wordwise import words_of
from tulkki.translation.checks import Flag, problems
from tulkki.translation.match_guide import LEAST_SCORE
from tulkki_engine import CancelToken, Hypothesis, Options

_LIKELIHOOD, _PER_EDIT = 0.3, 6.0  # in choosing, against 1 for telling the two sources apart
_STEM_LETTERS, _ENDING = 3, 0.3


def best_mending(
    texts: list[str], remembered: str, old: Masked, new: Masked, leg: LoadedLeg, cancel: CancelToken
) -> str:
    """A text that leaves the change out is as likely under the old source as under the new."""

    def flags_of(text: str, source: Masked) -> set[Flag]:
        return set(problems(source.text, source.after(text)[0], leg.source, leg.target))

    if len(texts) == 1:
        return texts[0]
    excused = flags_of(remembered, old)  # the user has, say, converted a figure
    before, after = (
        {
            text: sum(max(score, LEAST_SCORE) for score in scored.token_scores)
            for text, scored in zip(texts, scores_of(source, texts, leg, cancel), strict=True)
        }
        for source in (old, new)
    )

    def worth(text: str) -> tuple[int, float]:
        gain = after[text] - before[text] + _LIKELIHOOD * after[text]
        return -len(flags_of(text, new) - excused), gain - _PER_EDIT * _edits(remembered, text)

    best = max(texts, key=worth)
    return max((each for each in texts if _differ_in_grammar(best, each)), key=after.__getitem__)


def _differ_in_grammar(first: str, second: str) -> bool:
    """At most in the order of the words, or in endings and words as short as articles."""

    def are_forms(one: str, other: str) -> bool:
        is_short = len(one + other) <= 2 * _STEM_LETTERS
        return (one + other).isalpha() and (is_short or _stem(one) == _stem(other))

    ours, theirs = _words(first), _words(second)
    if len(ours) != len(theirs) or sorted(ours) == sorted(theirs):
        return len(ours) == len(theirs)
    return all(a == b or are_forms(a, b) for a, b in zip(ours, theirs, strict=True))


def _edits(first: str, second: str) -> float:
    """In words. Another ending counts for little."""
    words = _words(first), _words(second)
    stems = [list(map(_stem, each)) for each in words]
    return _ENDING * Levenshtein.distance(*words) + (1 - _ENDING) * Levenshtein.distance(*stems)


def _words(text: str) -> list[str]:
    return [word.strip() for word in words_of(text)]


def _stem(word: str) -> str:
    return word[:_STEM_LETTERS]


def scores_of(
    masked: Masked, texts: list[str], leg: LoadedLeg, cancel: CancelToken
) -> list[Hypothesis]:
    return leg.translator.score(
        [masked.text] * len(texts),
        [masked.after(text)[0] for text in texts],
        Options(include_eos=True),
        target=leg.token,
        cancel=cancel,
    )
