"""Whether an edited sentence may be taken for a finished translation without asking."""

import regex

from tulkki.languages.scripts import LETTER, weight

_END = regex.compile(r"\p{Sentence_Terminal}[^\p{L}\p{N}]*$")
_INNER_END = regex.compile(r"(?<=\p{L}{3})\p{Sentence_Terminal}+(?=\s*[\p{Lu}\p{Lo}])")
_RATIO, _SLACK = 2.5, 15


def is_plausible(edited: str, sound: str) -> bool:
    """It has the shape of `sound`, which a fragment, a stray paste or a moved sentence has not."""
    ours, theirs = (LETTER.search(text) for text in (edited, sound))
    return (
        ours is not None
        and len(edited.splitlines()) == 1
        and weight(sound) / _RATIO <= weight(edited) <= weight(sound) * _RATIO + _SLACK
        and len(_INNER_END.findall(edited)) <= len(_INNER_END.findall(sound))
        and (not _END.search(sound) or _END.search(edited) is not None)
        and not (theirs and theirs[0].isupper() and ours[0].islower() and _END.search(sound))
    )
