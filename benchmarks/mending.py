"""Whether a mended match is nearer to the reference than the match, and than a translation.

A test sentence and its reference are the new sentence. A seeded script makes the memory's entry
from them: on both sides it swaps one or two words for others, adds one, or leaves one out. Words
that translate each other are found by how often they occur together in the test set, so no model
has a say. The pairs that the test set itself has, at 70% or more, are measured too.
Mending's weights were chosen on the first made pairs of each set, so these are the last.
"""

import random
import re
import statistics
import time
from collections import Counter
from itertools import product

import sacrebleu

from benchmarks import material
from benchmarks.editing import Setup, editing_sets
from tulkki.translation.revising import Reviser
from tulkki.user.memory import LEAST_SIMILARITY
from tulkki.user.similarity import ComparedSentence, words_in
from tulkki_engine import CancelToken

Pair = tuple[str, str]
_LEAST_DICE = 0.5


def words(text: str) -> list[str]:
    return re.findall(r"(?<![\w'’-])(?:[^\W\d]{3,}|\d+)(?![\w'’-])", text)


def lexicon(pairs: list[Pair]) -> list[Pair]:
    """Words that are each other's best companions, or the same name or number on both sides."""
    sides = [Counter(w for pair in pairs for w in set(words(pair[n]))) for n in (0, 1)]
    together = Counter(both for s, t in pairs for both in product(set(words(s)), set(words(t))))
    dice = {(s, t): 2 * n / (sides[0][s] + sides[1][t]) for (s, t), n in together.items()}
    found, taken = [], set()
    for source, target in sorted(dice, key=lambda both: (-dice[both], both[0] != both[1], both)):
        is_seen = together[source, target] > 1 or source == target
        is_content = sides[0][source] < len(pairs) / 25
        is_free = not {(0, source), (1, target)} & taken
        if dice[source, target] >= _LEAST_DICE and is_seen and is_content and is_free:
            found.append((source, target))
            taken |= {(0, source), (1, target)}
    return found


def kind(pair: Pair) -> tuple[bool, ...]:
    return pair[0].isdigit(), pair[0].islower(), pair[1].islower()


def varied(pair: Pair, known: list[Pair], chance: random.Random) -> Pair | None:
    own = [Counter(words(text)) for text in pair]
    present = [each for each in known if own[0][each[0]] == own[1][each[1]] == 1]
    for word in chance.sample(present, min(len(present), chance.choice((1, 1, 2)))):
        other = chance.choice([e for e in known if kind(e) == kind(word) and e != word] or known)
        pattern = chance.choices(("{other}", "{other} {word}", ""), (4, 1, 1))[0]
        source, target = (
            re.sub(rf"\b{word[n]}\b", pattern.format(word=word[n], other=other[n]), pair[n])
            for n in (0, 1)
        )
        pair = tuple(re.sub(r" +([ ,.?!])", r"\1", text).strip() for text in (source, target))
    return pair if present else None


def made_pairs(pairs: list[Pair]) -> list[tuple[Pair, Pair]]:
    """Each new sentence, and the memory's entry."""
    known, chance = lexicon(pairs), random.Random(0)
    made = ((new, varied(new, known, chance)) for new in pairs)
    return [(new, old) for new, old in made if old and is_near(new[0], old[0])]


def found_pairs(pairs: list[Pair]) -> list[tuple[Pair, Pair]]:
    found, sets = [], {pair: set(words_in(pair[0])) for pair in pairs}
    for new, own in sets.items():
        sentence = ComparedSentence(new[0])
        alike = (old for old in pairs if old[0] != new[0] and 3 * len(own & sets[old]) > len(own))
        old = max(alike, key=lambda each: sentence.similarity(each[0]), default=None)
        found += [(new, old)] if old and is_near(new[0], old[0]) else []
    return found


def is_near(new: str, old: str) -> bool:
    return new != old and ComparedSentence(new).similarity(old) >= LEAST_SIMILARITY


def measure(setup: Setup, cases: list[tuple[Pair, Pair]]) -> list[object]:
    plain, mended, seconds = [setup.translate(new[0]).text for new, _ in cases], [], []
    for new, old in cases:
        started, cancel = time.process_time(), CancelToken()
        mended.append(Reviser(new[0], setup.legs, setup.plan(), cancel).mended(*old, cancel))
        seconds.append(time.process_time() - started)
    references, matches = [new[1] for new, _ in cases], [old[1] for _, old in cases]
    refused = mended.count(None)
    mended = [text or fallback for text, fallback in zip(mended, plain, strict=True)]
    scores = [sacrebleu.corpus_chrf(t, [references]).score for t in (plain, matches, mended)]
    exact = sum(map(str.__eq__, mended, references)) / len(cases)
    median = f"{statistics.median(seconds) * 1000:.0f} ms"
    return [len(cases), *(f"{s:.1f}" for s in scores), f"{exact:.0%}", refused, median]


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--sentences", type=int, default=160, help="a quarter as many of the news")
    given = parser.parse_args()
    material.print_setting("numpy", "sacrebleu")
    rows = []
    for name, (setup, pairs) in editing_sets(given.data, given.work).items():
        count = given.sentences // (4 if "news" in name else 1)
        for how, cases in (("made", made_pairs(pairs)), ("found", found_pairs(pairs))):
            if len(cases) >= 10:
                rows.append([f"{name}, {how}", *measure(setup, cases[-count:])])
    header = ["Model, text, pairs", "Pairs", "Translation", "Match", "Mended", "To the letter"]
    material.print_table([*header, "Refused", "Processor time"], rows)
