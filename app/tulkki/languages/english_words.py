"""Where its neighbours show that an English word is not the noun that it looks like.

`words` are a sentence's words and marks, in small letters.
"""

import re
from collections.abc import Sequence

from tulkki.languages.codes import ENGLISH
from tulkki.languages.inflection import forms_of, lemma_of
from tulkki.languages.lemmas import lemma_list

_SUBJECT = re.compile("i|you|he|she|we|they")
_BEFORE_CLAUSE = re.compile(
    r"[^\w/-]?|and|but|or|so|as|if|when|that|which|what|how|where|because|unless|while|then"
)
_MODAL = re.compile("can|will|may|might|must")
_BEFORE_NOUN = re.compile("a|the|each|every|my|your|his|her|its|our|their|last")
_AFTER_NOUN = re.compile(r"[^\w,]?|of|is|was|has")


def acts_as_verb(words: Sequence[str], place: int) -> bool:
    """In `we book` and `users can open`. In doubt it does not."""
    earlier, before, after = (_at(words, place + n) for n in (-2, -1, 1))
    word = words[place]
    if _SUBJECT.fullmatch(before) and _BEFORE_CLAUSE.fullmatch(earlier):  # not: a phase I trial
        forms = forms_of(lemma_of(word, ENGLISH) or word, ENGLISH)
        return any(form.endswith(("ed", "ing")) for form in forms)
    is_noun = _BEFORE_NOUN.fullmatch(before) or _AFTER_NOUN.fullmatch(after)
    return bool(_MODAL.fullmatch(word)) and not is_noun


def is_in_listed_compound(words: Sequence[str], first: int, end: int) -> bool:
    """Those words are part of one that a dictionary has by itself, such as `in-house`."""
    start, stop, listed = first, end, lemma_list(ENGLISH)
    while start > 1 and words[start - 1] == "-":
        start -= 2
    while _at(words, stop) == "-":
        stop += 2
    is_part = (start, stop) != (first, end)
    return bool(is_part and listed and listed.lemma("".join(words[start:stop])))


def _at(words: Sequence[str], place: int) -> str:
    return words[place] if 0 <= place < len(words) else ""
