"""What the int8 path costs in BLEU and chrF, at beam 4 with sacrebleu's defaults."""

import sys

import sacrebleu

from benchmarks import material
from tulkki_engine import Options, Translator

ALLOWED_LOSS = 0.3
PATHS = {
    "float32": ("float32", "off"),
    "int8": ("int8", "auto"),
    "int8, no shortlist": ("int8", "off"),
}

if __name__ == "__main__":
    given = material.arguments(__doc__).parse_args()
    material.print_setting("numpy", "sacrebleu")
    rows, worst = [], 0.0
    for name, (folder, target, pairs) in material.test_sets(given.data, given.work, 1000).items():
        sources, references = map(list, zip(*pairs, strict=True))
        texts, scores = {}, {}
        for path, (precision, shortlist) in PATHS.items():
            options = Options(raw=True, beam_size=4, shortlist=shortlist)
            results = Translator(folder, precision=precision).translate(
                sources, options, target=target
            )
            texts[path] = [result.text for result in results]
            metrics = (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf)
            scores[path] = [metric(texts[path], [references]).score for metric in metrics]
        worst = max(worst, *(a - b for a, b in zip(scores["float32"], scores["int8"], strict=True)))
        same = sum(a == b for a, b in zip(texts["float32"], texts["int8"], strict=True))
        cells = [f"{bleu:.2f} / {chrf:.2f}" for bleu, chrf in scores.values()]
        rows.append([name, *cells, f"{same} of {len(pairs)}"])
    material.print_table(["BLEU / chrF", *PATHS, "int8 text same as float32"], rows)
    sys.exit(0 if worst <= ALLOWED_LOSS else 1)
