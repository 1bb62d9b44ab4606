"""How often a glossary's term is used, where it lands, and what that does to chrF.

Each sentence gets one term: a source word, with the word that the reference has for it and the
model's own translation lacks. The model's attention pairs the words.
"""

import sys
import time
from dataclasses import dataclass
from itertools import islice

import sacrebleu

from benchmarks import material
from benchmarks.editing import Setup, editing_sets
from tulkki.text.projection import word_ranges
from tulkki.translation.alignment import links_along
from tulkki.translation.checks import Flag
from tulkki.user.glossary import Glossary, GlossaryEntry

SURE = 0.5
SHORTEST = 4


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
    ]
    share, word, form = max(candidates, default=(0, "", ""))
    if share < SURE:
        return None
    return Case(source, reference, plain, GlossaryEntry(word, (form,)), chosen[word][1])


def measure(setup: Setup, cases: list[Case]) -> list[object]:
    def translated(glossaries: list[Glossary]):
        started = time.perf_counter()
        translations = [
            setup.translate(case.source, glossary)
            for case, glossary in zip(cases, glossaries, strict=True)
        ]
        return translations, time.perf_counter() - started

    _, plain_seconds = translated([Glossary()] * len(cases))
    translations, seconds = translated([Glossary([case.entry]) for case in cases])
    present = near = doubled = unflagged = 0
    for case, translation in zip(cases, translations, strict=True):
        words, before = words_of(translation.text.lower()), words_of(case.plain.lower())
        form, displaced = case.entry.forms[0].lower(), case.displaced.lower()
        if form in words:
            present += 1
            near += abs(words.index(form) - before.index(displaced)) <= 3
            doubled += words.count(displaced) >= before.count(displaced) or words.count(form) > 1
        else:
            unflagged += Flag.GLOSSARY not in translation.flags
            print("missing:", case.entry, translation.flags, translation.text, file=sys.stderr)
    scores = [
        sacrebleu.corpus_chrf(texts, [[case.reference for case in cases]]).score
        for texts in (
            [case.plain for case in cases],
            [case.plain.replace(case.displaced, case.entry.forms[0], 1) for case in cases],
            [translation.text for translation in translations],
        )
    ]
    shares = [f"{count / len(cases):.1%}" for count in (present, near, doubled)]
    chrf = " / ".join(f"{score:.2f}" for score in scores)
    return [len(cases), *shares, unflagged, chrf, f"{seconds / plain_seconds:.1f}×"]


def cases_for(setup: Setup, pairs: list[tuple[str, str]], most: int) -> list[Case]:
    return list(islice(filter(None, (case_for(setup, *pair) for pair in pairs)), most))


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--sentences", type=int, default=250)
    given = parser.parse_args()
    material.print_setting("numpy", "sacrebleu")
    rows = [
        [name, *measure(setup, cases_for(setup, pairs, given.sentences))]
        for name, (setup, pairs) in editing_sets(given.data, given.work).items()
    ]
    header = ["Model, text", "Sentences", "Term present", "Within 3 words of the word it replaces"]
    header += ["Said twice", "Missing, unflagged", "chrF: without / substituted / with", "Time"]
    material.print_table(header, rows)
