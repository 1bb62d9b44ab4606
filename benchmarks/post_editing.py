"""The keystrokes that completion saves a typist, and how soon the alternatives appear.

The typist writes each reference from nothing. Every key counts as one: a character, Ctrl+Right for
the completion's next word if that is right, and Tab for all of it.
"""

import statistics
import time

from benchmarks import material
from benchmarks.editing import Setup, editing_sets
from tulkki.text.projection import word_ranges
from tulkki.text.wordwise import first_word
from tulkki.translation.revising import Reviser
from tulkki_engine import CancelToken


def reviser_for(setup: Setup, source: str) -> Reviser:
    return Reviser(source, setup.legs, setup.plan(), CancelToken())


def keystrokes(setup: Setup, source: str, reference: str, waits: list[float]) -> tuple[int, int]:
    """All the keys, and those of them that are characters."""
    reviser, typed, keys, characters = reviser_for(setup, source), "", 0, 0
    ghost = setup.translate(source).text
    while typed != reference:
        keys += 1
        rest, word = reference[len(typed) :], first_word(ghost)
        if ghost == rest:
            break
        if word and rest.startswith(word):
            typed, ghost = typed + word, ghost[len(word) :]
            continue
        characters += 1
        typed += rest[0]
        if ghost.startswith(rest[0]):
            ghost = ghost[1:]
        else:
            started = time.perf_counter()
            *_, ghost = "", *reviser.completions(typed, "", "", CancelToken())
            waits.append(time.perf_counter() - started)
    return keys, characters


def menu_times(setup: Setup, source: str) -> tuple[float, float, float]:
    """To translate the sentence, to the menu's first words, and to all words with previews."""
    started = time.perf_counter()
    text = setup.translate(source).text
    translating = time.perf_counter() - started
    start, end = (words := word_ranges(text))[len(words) // 2]
    started, first = time.perf_counter(), None
    for found in reviser_for(setup, source).wordings(text[:start], text[start:end], CancelToken()):
        first = first or (time.perf_counter() - started if found else None)
    whole = time.perf_counter() - started
    return translating, first or whole, whole


def measure(setup: Setup, pairs: list[tuple[str, str]]) -> list[object]:
    times = [menu_times(setup, source) for source, _ in pairs]
    waits: list[float] = []
    keys, characters = map(sum, zip(*(keystrokes(setup, *p, waits) for p in pairs), strict=True))
    total = sum(len(reference) for _, reference in pairs)
    medians = [statistics.median(each) for each in (waits, *zip(*times, strict=True))]
    sooner = sum(first < translating for translating, first, _ in times)
    saved = [f"{1 - count / total:.1%}" for count in (keys, characters)]
    return [
        len(pairs),
        *saved,
        *(f"{m * 1000:.1f} ms" for m in medians),
        f"{sooner / len(pairs):.0%}",
    ]


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--sentences", type=int, default=200)
    given = parser.parse_args()
    material.print_setting("numpy")
    rows = [
        [name, *measure(setup, pairs[: given.sentences])]
        for name, (setup, pairs) in editing_sets(given.data, given.work).items()
    ]
    header = ["Model, text", "Sentences", "Keys saved", "Characters not typed", "A completion"]
    header += ["Translating", "Menu appears", "All its words", "Menu sooner than translating"]
    material.print_table(header, rows)
