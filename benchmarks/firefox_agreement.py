"""How often Tulkki writes what Firefox's engine writes, at beam 1 with the shortlist."""

import sys
import tempfile
from pathlib import Path

import sacrebleu

from benchmarks import firefox_engine, material
from tests.support.firefox import TRAINED, held_out, unpacked
from tulkki_engine import Options, Request, Translator

ALLOWED_LOSS = 0.2


def translated(sources: list[str], precision: str) -> list[str]:
    model = Translator(TRAINED, precision=precision)
    requests = [Request(text, max_length=2 * len(model.tokenize(text).ids)) for text in sources]
    options = Options(raw=True, beam_size=1, allow_unk=False)
    return [result.text for result in model.translate(requests, options)]


if __name__ == "__main__":
    given = firefox_engine.arguments(__doc__)
    material.print_setting("numpy", "sacrebleu")
    sets = {
        "Held out, model-made references": [row[:2] for row in held_out()],
        "Tatoeba": material.sentence_pairs(given.data, "tatoeba.en-de"),
    }
    rows, passes = [], True
    for name, pairs in sets.items():
        sources, references = map(list, zip(*pairs, strict=True))
        with tempfile.TemporaryDirectory() as scratch:
            folder = unpacked(TRAINED, Path(scratch, "model"))
            theirs, _ = firefox_engine.run(given.work, folder, sources)
        wanted = sacrebleu.corpus_bleu(theirs, [references]).score
        rows.append([f"{name}, {len(pairs)}", f"{wanted:.2f}"])
        for precision in ("float32", "int8"):
            ours = translated(sources, precision)
            same = sum(a == b for a, b in zip(ours, theirs, strict=True)) / len(pairs)
            bleu = sacrebleu.corpus_bleu(ours, [references]).score
            rows[-1].append(f"{bleu:.2f}; {same:.1%} the same")
            passes &= bleu >= wanted - ALLOWED_LOSS
    material.print_table(["BLEU", "Firefox's engine", "Tulkki float32", "Tulkki int8"], rows)
    sys.exit(0 if passes else 1)
