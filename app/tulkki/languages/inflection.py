"""Which words are forms of a term. The lists name no parts of speech, so a few rules stand in."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from tulkki.languages.codes import ENGLISH, base
from tulkki.languages.lemmas import LemmaList, lemma_list

MAX_WORD_FORMS = 400
_LONGEST_WORD = 64
_COMPOUNDING = {"da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "sv"}
_SHORTEST_HEAD, _SHORTEST_MODIFIER = 4, 3
_CAPITAL_NOUNS = {"de", "lb"}
# What follows one of these is fixed: Stand der Technik, pomme de terre, point of view.
_LINKS = re.compile(
    "of|for|in|on|at|to|by|with|from|up|out|off|der|des|für|von|vom|zu|zum|zur|mit|im|am|auf|aus"
    "|de|du|à|au|aux|en|pour|par|sur|d|di|del|della|dei|da|do|dos|das|para|por|con|a|van|voor"
    "|av|af|för|på|dla|na|z|w|для|на|в|с|по|из"
)
_ENGLISH_PLURAL = re.compile(r".*(s|men|children|feet|teeth|geese|mice|lice|people|oxen|ae|[ai])")
_INFINITIVES = {
    "ca": "ar|er|re|ir",
    "cs": "t",
    "da": "e",
    "de": "n",
    "es": "[aei]r(se)?",
    "fi": "[aeiou]a|[äeiöy]ä|(d|[aeiosuyäö]t|ll|nn|rr)[aä]",
    "fr": "er|ir|re",
    "it": "[aei]r(e|si)",
    "nb": "e",
    "nl": "n",
    "pl": "ć",
    "pt": "[aeioô]r",
    "ru": "(ть|ти|чь)(ся|сь)?",
    "sk": "ť",
    "sv": "a",
    "tr": "m[ae]k",
    "uk": "ти(ся)?",
}
_FEWEST_VERB_FORMS = {"da": 6, "de": 6, "nb": 6, "nl": 6, "sv": 6, "fi": 36}
_PLURAL_ENDINGS = re.compile(r"(?<=[^aeiou])(ies)$|(?<=x)es$|(?<=ss|[cs]h)es$|(?<=..)s$")
_FINNISH_CLITIC = re.compile("(kin|kaan|kään|k[oö]|h[aä]n|p[aä])$")
_LONGEST_IRREGULAR = 6  # людьми
_LAST_PART = re.compile(r"(.*[-'’(])?([^\W\d_]+)(\W*)")

Phrase = tuple[tuple[str, ...], ...]
"""For each word, the ways in which it may be written."""


@lru_cache(20_000)
def lemma_of(word: str, language: str) -> str | None:
    """A compound that is not listed goes by its last part."""
    language = base(language)
    is_word = word.isalnum() and word[0].isalpha() and len(word) <= _LONGEST_WORD
    if not is_word or not (words := lemma_list(language)):
        return None
    if lemma := words.lemma(word) or words.lemma(undotted(word)):
        if language == "de" and _adds_n(word, lemma):
            return words.lemma(lemma) or lemma
        return word if _is_misfiled(word, lemma, language) else lemma
    if language == ENGLISH:  # webhooks, hotfixes, APIs
        stem = _PLURAL_ENDINGS.sub(lambda ending: "y" if ending[1] else "", word)
        return stem if len(stem) > 1 and (stem.islower() or stem.isupper()) else None
    if language == "fi" and (lemma := words.lemma(_FINNISH_CLITIC.sub("", word))):
        return lemma
    modifier, head = _compound(word, language, words)
    return _joined(modifier, words.lemma(head) or head) if modifier else None


def undotted(word: str) -> str:
    """Russian may be written with е for ё, and the list mixes the two."""
    return word.replace("ё", "е").replace("Ё", "Е")


def has_capital_nouns(language: str) -> bool:
    return base(language) in _CAPITAL_NOUNS


def is_form_of(word: str, term_word: str, language: str, *, is_modifier: bool = False) -> bool:
    """A term's word that is inflected already keeps its ending, and may add to it: Häuser(n).

    As a modifier it may also change it: neues, neuen.
    """
    lemma = lemma_of(word, language)
    if lemma is None or undotted(lemma) == undotted(term_word):
        return lemma is not None
    stem = undotted(term_word[:-2] if is_modifier else term_word)
    is_near = undotted(word).startswith(stem) and len(word) <= len(term_word) + 2
    return is_near and undotted(lemma) == undotted(lemma_of(term_word, language) or "")


def changing(words: Sequence[str], language: str) -> list[bool]:
    """Which words of a term take endings."""
    end = next((n for n in range(1, len(words)) if _LINKS.fullmatch(words[n])), len(words))
    if base(language) == ENGLISH:  # car parks, points of view, out of office replies
        head = end - 2 if words[end - 1] == "-" else end - 1  # mothers-in-law
        return [n in (head, len(words) - 1) for n in range(len(words))]
    return [n < end and after != "-" for n, (_, after) in enumerate(pairwise([*words, ""]))]


@lru_cache(2_000)
def phrase_of(term: str, language: str) -> Phrase:
    """Every real form of each word that takes endings."""
    words = term.split()
    changes = changing(words, language)
    has_head = len(words) > 1 and any(
        lemma_of(word, language) == word for word, may in zip(words, changes, strict=True) if may
    )
    return tuple(
        _spellings(word, language, has_head, len(words) > 1) if may else (word,)
        for word, may in zip(words, changes, strict=True)
    )


def needs_verb(word: str, language: str) -> bool:
    """Whether this form can't be a noun's. English `trained` is no form of the vehicle."""
    return base(language) == ENGLISH and not _ENGLISH_PLURAL.fullmatch(word.lower())


def is_verb(term: str, language: str) -> bool:
    """By its infinitive. In doubt it is none."""
    language = base(language)
    ending, fewest = _INFINITIVES.get(language), _FEWEST_VERB_FORMS.get(language, 13)
    words = term.split()[-1:] if language in _CAPITAL_NOUNS else term.split()
    return ending is not None and any(
        word.islower()
        and re.search(f"(?:{ending})$", word)
        and len(forms_of(word, language)) >= fewest
        and (language != "de" or _is_conjugated(word))
        for word in words
    )


def is_noun(term: str, language: str) -> bool:
    """It has forms, and none of its words may be a verb. In doubt it is none."""
    ending = _INFINITIVES.get(base(language))
    lemmas = [lemma_of(word, language) or word for word in term.split()]
    if not ending or any(each.islower() and re.search(f"(?:{ending})$", each) for each in lemmas):
        return False
    if has_capital_nouns(language):
        return not term.islower()
    return any(len(forms_of(each, language)) > 1 for each in lemmas)


def _adds_n(word: str, lemma: str) -> bool:
    """The German list has Angestellten under Angestellte, and that under Angestellter."""
    return word.istitle() and lemma.endswith("e") and word == lemma + "n"


def _is_misfiled(word: str, lemma: str, language: str) -> bool:
    """The Russian list has some phrases' adjectives under their nouns: апельсиновый, сок."""
    is_long = language == "ru" and len(word) > _LONGEST_IRREGULAR
    return is_long and undotted(word[0]).lower() != undotted(lemma[0]).lower()


def _is_conjugated(german: str) -> bool:
    """The forms of an adjective such as offen only add to it."""
    return any(form[-1] == "t" and not form.startswith(german) for form in forms_of(german, "de"))


def _spellings(text: str, language: str, is_modifier: bool, in_phrase: bool) -> tuple[str, ...]:
    if not (parts := _LAST_PART.fullmatch(text)):
        return (text,)
    before, word, after = parts.groups("")
    listed = word
    may_be_small = in_phrase or not has_capital_nouns(language)
    if may_be_small and word.istitle() and (lemma_of(word, language) or word.lower()).islower():
        listed = word.lower()  # Großer Tümmler, le Fournisseur
    lemmas = dict.fromkeys(filter(None, [listed, lemma_of(listed, language)]))
    forms = (
        form if listed == word else form.capitalize()
        for lemma in lemmas
        for form in forms_of(lemma, language)
        if form.replace("'", "").isalpha()
        and (form[0].isupper(), form.isupper()) == (listed[0].isupper(), listed.isupper())
        and (lemma == listed or is_form_of(form, listed, language, is_modifier=is_modifier))
    )
    chosen = [*dict.fromkeys([word, *sorted(forms, key=len)])][:MAX_WORD_FORMS]
    return tuple(before + form + after for form in chosen)


@lru_cache(2_000)
def forms_of(lemma: str, language: str) -> tuple[str, ...]:
    language = base(language)
    if len(lemma) > _LONGEST_WORD or not (words := lemma_list(language)):
        return ()
    if (forms := words.forms(lemma)) or words.lemma(lemma):
        if language == "de":
            forms += [
                f"{e}n"
                for e in forms
                if e != lemma and _adds_n(f"{e}n", e) and words.lemma(f"{e}n") == e
            ]
        return tuple(form for form in forms if not _is_misfiled(form, lemma, language))
    if language == ENGLISH:
        stem = re.sub("(?<=[^aeiou])y$", "i", lemma)
        plural = stem + ("es" if stem != lemma or re.search("([sx]|[cs]h)$", lemma) else "s")
        return (plural,) if lemma.islower() and lemma_of(plural, language) == lemma else ()
    modifier, head = _compound(lemma, language, words)
    return tuple(_joined(modifier, form) for form in words.forms(head)) if modifier else ()


def _compound(word: str, language: str, words: LemmaList) -> tuple[str, str]:
    """What comes before its longest listed ending, and that as it is listed."""
    has_capital = language in _CAPITAL_NOUNS and word[0].isupper()
    if language in _COMPOUNDING and word[1:].islower():
        for cut in range(_SHORTEST_MODIFIER, len(word) - _SHORTEST_HEAD + 1):
            if words.lemma(head := word[cut:].capitalize() if has_capital else word[cut:]):
                return word[:cut], head
    return "", word


def _joined(modifier: str, head: str) -> str:
    return modifier + head.lower()
