"""What the int8 path costs in BLEU and chrF, at beam 4 with sacrebleu's defaults."""

import json
import sys
from pathlib import Path

import sacrebleu

from benchmarks import material
from tulkki_engine import Options, Translator

ALLOWED_LOSS = 0.2


def translated(folder: Path, precision: str, sources: list[str], target: str | None) -> list[str]:
    translator = Translator(folder, precision=precision)
    results = translator.translate(sources, Options(raw=True, beam_size=4), target=target)
    return [result.text for result in results]


if __name__ == "__main__":
    given = material.arguments(__doc__).parse_args()
    material.print_setting("numpy", "sacrebleu")
    given.work.mkdir(parents=True, exist_ok=True)
    rows, worst = [], 0.0
    for name, (folder, target, pairs) in material.test_sets(given.data, given.work, 1000).items():
        sources, references = map(list, zip(*pairs, strict=True))
        kept = given.work / f"float32 {name}.json"  # it is exact, so once is enough
        if not kept.exists():
            kept.write_text(json.dumps(translated(folder, "float32", sources, target)))
        texts = json.loads(kept.read_text()), translated(folder, "int8", sources, target)
        metrics = (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf)
        scores = [[metric(each, [references]).score for metric in metrics] for each in texts]
        worst = max(worst, scores[0][0] - scores[1][0])
        same = sum(a == b for a, b in zip(*texts, strict=True))
        cells = [f"{bleu:.2f} / {chrf:.2f}" for bleu, chrf in scores]
        rows.append([name, *cells, f"{same} of {len(pairs)}"])
    material.print_table(["BLEU / chrF", "float32", "int8", "Same text"], rows)
    sys.exit(0 if worst <= ALLOWED_LOSS else 1)
