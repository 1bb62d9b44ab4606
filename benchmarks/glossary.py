"""How often a glossary's term is used, where it lands, and what that does to chrF.

Each sentence gets one term: a source word, with the word that the reference has for it and the
model's own translation lacks in any form. The model's attention pairs the words. The term is given
as it stands in the two sentences, and then in its dictionary form: exact, and inflecting.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import sacrebleu

from benchmarks import material
from benchmarks.editing import Setup, editing_sets
from tulkki.languages.inflection import lemma_of, phrase_of
from tulkki.text.projection import word_ranges
from tulkki.translation.alignment import links_along
from tulkki.translation.checks import Flag
from tulkki.user.glossary import Glossary, GlossaryEntry

SURE = 0.5
SHORTEST = 4
PAIR = "en", "de"


@dataclass
class Case:
    source: str
    reference: str
    plain: str
    entry: GlossaryEntry
    displaced: str


def words_of(text: str) -> list[str]:
    return [text[start:end] for start, end in word_ranges(text)]


def counterparts(setup: Setup, source: str, translation: str) -> dict[str, tuple[float, str]]:
    """By source word: how sure the link is, and the target word."""
    links, found = links_along((source, translation), setup.legs), {}
    for start, end in word_ranges(source):
        shares = [
            (float(links[first:last, start:end].sum(axis=1).mean()), translation[first:last])
            for first, last in word_ranges(translation)
        ]
        found[source[start:end]] = max(shares, default=(0, ""))
    return found


def case_for(setup: Setup, source: str, reference: str) -> Case | None:
    plain = setup.translate(source).text
    wanted, chosen = counterparts(setup, source, reference), counterparts(setup, source, plain)
    candidates = [
        (min(share, chosen[word][0]), word, form)
        for word, (share, form) in wanted.items()
        if min(len(word), len(form)) >= SHORTEST
        and (word + form).isalpha()
        and words_of(source.lower()).count(word.lower()) == 1
        and form.lower() not in words_of(plain.lower())
        and chosen[word][1] not in words_of(reference)
        and lemma_of(chosen[word][1], PAIR[1]) != (lemma_of(form, PAIR[1]) or form)
    ]
    share, word, form = max(candidates, default=(0, "", ""))
    if share < SURE:
        return None
    return Case(source, reference, plain, GlossaryEntry(word, (form,)), chosen[word][1])


def in_dictionary_form(entry: GlossaryEntry) -> GlossaryEntry:
    term, form = entry.term, entry.forms[0]
    return GlossaryEntry(lemma_of(term, PAIR[0]) or term, (lemma_of(form, PAIR[1]) or form,))


WAYS: dict[str, Callable[[GlossaryEntry], GlossaryEntry]] = {
    "as in the sentences, exact": lambda entry: entry._replace(is_exact=True),
    "dictionary form, exact": lambda entry: in_dictionary_form(entry)._replace(is_exact=True),
    "dictionary form": in_dictionary_form,
}


def measure(setup: Setup, cases: list[Case], way: str) -> list[object]:
    translations, seconds, plain_seconds = [], 0.0, 0.0
    for case in cases:
        glossary = Glossary([WAYS[way](case.entry)], PAIR)
        glossary.find(case.source)  # benchmarks.word_forms times a word's first use
        started = time.process_time()
        setup.translate(case.source)
        between = time.process_time()
        translations.append(setup.translate(case.source, glossary))
        plain_seconds += between - started
        seconds += time.process_time() - between
    present = same = near = doubled = unflagged = 0
    for case, translation in zip(cases, translations, strict=True):
        words, before = words_of(translation.text.lower()), words_of(case.plain.lower())
        wanted, displaced = case.entry.forms[0].lower(), case.displaced.lower()
        (forms,) = phrase_of(in_dictionary_form(case.entry).forms[0], PAIR[1])
        if form := next((w for w in [wanted, *map(str.lower, forms)] if w in words), None):
            present += 1
            same += form == wanted
            near += abs(words.index(form) - before.index(displaced)) <= 3
            doubled += words.count(displaced) >= before.count(displaced) or words.count(form) > 1
        else:
            unflagged += Flag.GLOSSARY not in translation.flags
            print("missing:", way, case.entry, translation.flags, translation.text, file=sys.stderr)
    scores = [
        sacrebleu.corpus_chrf(texts, [[case.reference for case in cases]]).score
        for texts in (
            [case.plain for case in cases],
            [c.plain.replace(c.displaced, WAYS[way](c.entry).forms[0], 1) for c in cases],
            [translation.text for translation in translations],
        )
    ]
    shares = [f"{count / len(cases):.1%}" for count in (present, same, near, doubled)]
    chrf = " / ".join(f"{score:.2f}" for score in scores)
    return [way, len(cases), *shares, unflagged, chrf, f"{seconds / plain_seconds:.1f}×"]


def cases_for(setup: Setup, pairs: list[tuple[str, str]], most: int) -> list[Case]:
    return list(islice(filter(None, (case_for(setup, *pair) for pair in pairs)), most))


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--sentences", type=int, default=250)
    given = parser.parse_args()
    material.print_setting("numpy", "sacrebleu")
    rows = []
    for name, (setup, pairs) in editing_sets(given.data, given.work).items():
        cases = cases_for(setup, pairs, given.sentences)
        rows += [[name, *measure(setup, cases, way)] for way in WAYS]
    header = ["Model, text", "Term", "Sentences", "Present in some form", "In the reference's"]
    header += ["Within 3 words of the word it replaces"]
    header += ["Said twice", "Missing, unflagged", "chrF: without / substituted / with", "Time"]
    material.print_table(header, rows)
