"""Which attention heads align words, and how a document's time grows with its size.

The answer key is a model-labelled list of English and German words. A case is a sentence pair that
has each of the two exactly once; it is right if the German word attends most to the English one.
"""

import re
import time

import numpy as np

from benchmarks import material
from tulkki.cli.main import main
from tulkki_engine import Translator

WORDS = (
    "house:Haus car:Auto book:Buch dog:Hund cat:Katze water:Wasser money:Geld time:Zeit year:Jahr "
    "years:Jahren today:heute tomorrow:morgen yesterday:gestern never:nie always:immer not:nicht "
    "father:Vater mother:Mutter brother:Bruder sister:Schwester children:Kinder school:Schule "
    "door:Tür room:Zimmer city:Stadt night:Nacht week:Woche day:Tag life:Leben police:Polizei "
    "government:Regierung people:Menschen question:Frage problem:Problem two:zwei three:drei "
    "here:hier very:sehr French:Französisch help:helfen seen:gesehen bought:gekauft speak:sprechen "
    "said:sagte world:Welt friend:Freund man:Mann woman:Frau percent:Prozent without:ohne "
    "because:weil nothing:nichts often:oft eat:essen buy:kaufen see:sehen"
)
LEXICON = [pair.split(":") for pair in WORDS.split()]


def only_span(word: str, text: str) -> tuple[int, int] | None:
    found = list(re.finditer(rf"\b{word}\b", text))
    return found[0].span() if len(found) == 1 else None


def touching(spans, span) -> np.ndarray:
    return np.array([start < span[1] and span[0] < end for start, end in spans])


def accuracy(name: str, folder, token, pairs) -> list[str]:
    translator = Translator(folder)
    aligner, cases = translator._members[0].aligner, []
    started = time.perf_counter()
    chosen, heads = aligner.heads, aligner.all_heads
    calibration = time.perf_counter() - started
    for text, reference in pairs:
        words = [pair[:: -1 if name.startswith("de-en") else 1] for pair in LEXICON]
        spans = [(only_span(a, text), only_span(b, reference)) for a, b in words]
        if spans := [pair for pair in spans if all(pair)]:
            source = translator.tokenize(text, target=token)
            target = translator._tokenizer.encode_target(reference)
            attention = aligner.attention(source, target, heads)
            attention *= [start < end for start, end in source.spans]
            for ours, theirs in spans:
                weights = attention[touching(target.spans, theirs)].sum(axis=0)
                cases.append((weights, touching(source.spans, ours)))

    def right(some) -> float:
        picked = [heads.index(head) for head in some]
        return np.mean([wanted[weights[picked].sum(axis=0).argmax()] for weights, wanted in cases])

    last = heads[-1][0]
    layers = ([head for head in heads if head[0] == layer] for layer in (last, last - 1))
    shares = [*map(right, layers), right(chosen), max(right([head]) for head in heads)]
    return [name, len(cases), *(f"{share:.0%}" for share in shares), f"{calibration * 1000:.0f} ms"]


def growth(work, pairs) -> None:
    rows = []
    for count in (80, 800):
        page = work / f"growth-{count}.html"
        page.write_text(
            "".join(f"<p><b>{text.replace(' ', '</b> ', 1)}</p>\n" for text, _ in pairs[:count])
        )
        command = ["translate", "--model", str(material.t5_small(work)), "--to", "de"]
        started = time.perf_counter()
        main([*command, "--input", str(page), "--output", str(work / "growth.de.html")])
        rows.append([count, f"{time.perf_counter() - started:.1f} s"])
    material.print_table(["Paragraphs with a bold word", "Time with t5-small"], rows)


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--only", choices=["heads", "growth"])
    given = parser.parse_args()
    sets = material.test_sets(given.data, given.work, 300)
    if given.only != "growth":
        names = ("en-de, Tatoeba", "de-en, Tatoeba", "en-mul to German, Tatoeba", "t5-small, news")
        header = [
            "Right",
            "Cases",
            "Last layer",
            "The one before",
            "Calibrated",
            "Best single head",
        ]
        material.print_table([*header, "Calibration"], [accuracy(n, *sets[n]) for n in names])
    if given.only != "heads":
        growth(given.work, sets["en-de, Tatoeba"][2])
