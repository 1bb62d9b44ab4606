"""Deciding how much of a sentence's earlier ending can stay after its beginning has changed.

Words fit if the model finds them about as likely as it did before. So the user's own words are
kept although the model would never choose them, and a verb that no longer agrees is not.
"""

import math
import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from tulkki.text.wordwise import shared_ending, words_of
from tulkki_engine import Hypothesis

Scorer = Callable[[Sequence[str]], Sequence[Hypothesis]]

_TOLERANCE = 2.5  # in log-probability, for the whole of the kept ending
_MOST_JOINTS = 3


def keeping_ending(start: str, fresh: str, earlier: str, ending: str, score: Scorer) -> str:
    """`fresh` is the model's way on from `start`. `ending` is how the sentence `earlier` ended."""
    new, old = words_of(fresh), words_of(ending)
    bare = [word.strip() for word in new], [word.strip() for word in old]
    # The ending may follow at once: after the word being typed, in place of that word's rest.
    joints = [(_first_break(new), "".join(old[_first_break(old) :]))]
    for ours, theirs, size in SequenceMatcher(None, *bare, autojunk=False).get_matching_blocks():
        if size and bare[0][ours].isalnum():  # or from a word that both have
            joints.append((ours, new[ours] + "".join(old[theirs + 1 :])))
    already = shared_ending(fresh, ending) + 1
    longest_first = sorted(dict.fromkeys(joints), key=lambda joint: -len(joint[1]))
    tails = [("".join(new[:n]), tail) for n, tail in longest_first if len(tail) > already]
    del tails[_MOST_JOINTS:]
    if not tails:
        return fresh
    before, *spliced = score([earlier, *(start + bridge + tail for bridge, tail in tails)])
    for (bridge, tail), after in zip(tails, spliced, strict=True):
        if _ending_score(after, tail) >= _ending_score(before, tail) - _TOLERANCE:
            return bridge + tail
    return fresh


def _first_break(words: list[str]) -> int:
    return int(bool(words) and words[0][0].isalnum())


def _ending_score(hypothesis: Hypothesis, tail: str) -> float:
    """Of the tokens that spell `tail`, and of stopping there."""
    left, total = len("".join(tail.split())), hypothesis.token_scores[-1]
    for token, score in zip(
        hypothesis.tokens[-2::-1], hypothesis.token_scores[-2::-1], strict=True
    ):
        if left <= 0:
            break
        left -= _characters_in(token)
        total += score if math.isfinite(score) else 0
    return total


def _characters_in(token: str) -> int:
    """A character that is spelled in bytes counts at its first."""
    if byte := re.fullmatch("<0x(.).>", token):
        return 0 if byte[1] in "89AB" else 1
    return 1 if token == "<unk>" else len(token.lstrip("▁"))
