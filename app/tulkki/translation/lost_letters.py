"""Noticing a word that has lost its first letter, because the model has no token for that.

T5 has no Ä or Ö. It would write its unknown token there; as that is banned, it leaves the letter
out or takes another, and "Öffnungszeiten" becomes "ffnungszeiten".
"""

import math

from tulkki.translation.restore import Candidate

_CAPITALS = {"de": "ÄÖÜ", "fr": "ÀÇÉ", "ro": "ÎȘȚ"}
"""For the languages that T5 writes. A model that has them all is not asked."""
_WORD_START = "▁"
_UNSURE = math.log(0.6)


def has_lost_letter(candidate: Candidate) -> bool:
    """Whether the banned token was likelier than all others together, at the start of a word."""
    written, leg = candidate.written, candidate.leg
    suspects = [
        place
        for place, score in enumerate(written.token_scores[1 : len(written.ids)], 1)
        if written.tokens[place - 1] == _WORD_START and _may_stand_in(written.tokens[place], score)
    ]
    if not suspects or not leg.translator.unknown_characters(_CAPITALS.get(leg.target, "")):
        return False
    beginning = written.ids[: suspects[-1] + 1]
    (unbanned,) = leg.translator.score([candidate.masked.text], [beginning], target=leg.token)
    return any(written.token_scores[n] - unbanned.token_scores[n] > math.log(2) for n in suspects)


def _may_stand_in(token: str, score: float) -> bool:
    """A like letter, or the rest of a word. Asking takes a pass through the model."""
    return token[:1].isalpha() and (not token[0].isascii() or (token.islower() and score < _UNSURE))
