"""Where each language's rules say that a sentence may end."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from yasbd.rules.base import Rules

# For languages that yasbd has no rules for: abbreviations that don't end a sentence.
_ABBREVIATIONS = {
    "ca": "av núm pàg p.ex sra srta",
    "et": "hr lk nr nt pr sh vt",
    "fi": "ao em esim huom klo ko ks kts ml mm n ns nk os puh s tri ts vrt",
    "hr": "br gđa npr str tj tzv",
    "hu": "ill id ifj kb özv pl ún vö",
    "nb": "bl.a ca dvs f.eks hr jf kl nr pga",
    "nn": "bl.a ca dvs jf kl nr pga t.d",
    "sl": "g ga npr oz str št tj",
    "sr": "br npr str tj tzv бр нпр стр тј тзв",
}
_ANY_LANGUAGE = "dr mr mrs ms prof st"
_BEFORE_SMALL_LETTER = regex.compile(r"(?<=(?:[!?]|\p{L}{5}\.) )\p{Ll}")
_BEFORE_ANY_WORD = regex.compile(r"(?<=(?:[!?]|\p{L}{2}(?<!etc|usw|[ .]\p{L})\.) )\p{Ll}")
_AFTER_MARK = regex.compile(r"(?<=[\p{Sentence_Terminal};…๚๛][\s\p{Pe}\p{Pf}']{0,4})")


def possible_ends(text: str, language: str) -> list[int]:
    """Offsets just after a sentence's last mark, without the text's own end."""
    # The rules want a capital after every sentence, which people who chat don't type.
    small = _BEFORE_ANY_WORD if text[:1].islower() else _BEFORE_SMALL_LETTER
    ends = _rules(language or "en").apply(small.sub("X", text), preserve_quote_and_paren=True)
    # They also cut before a dash or a number that looks like an item of a list.
    return [len(text[:end].rstrip()) for end in ends[1:-1] if _AFTER_MARK.match(text, end)]


@cache
def _rules(language: str) -> "Rules":
    from yasbd.rules.base import Rules

    module = f"yasbd.rules.{language}"
    if language.isalpha() and len(language) == 2 and find_spec(module):
        parent = getattr(import_module(module), f"{language.capitalize()}Rules")
        titles = parent.TITLE_ABBRVS
    else:  # without the English ones: "sen" and "det" are words elsewhere
        parent, titles = Rules, set(f"{_ANY_LANGUAGE} {_ABBREVIATIONS.get(language, '')}".split())
    changes = {
        "TITLE_ABBRVS": titles,
        # As they come, these would find no end in "Let's go!" or "Use a pen."
        "NAMES_WITH_EXCLAMATION": {"Yahoo"},
        "INLINE_ONLY_ABBRVS": parent.INLINE_ONLY_ABBRVS - {"pen"},
    }
    rules: Rules = type("AdjustedRules", (parent,), changes)()
    return rules
