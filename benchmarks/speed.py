"""Time and memory against CTranslate2 at its best, and transformers, taking turns in one run."""

import json
from dataclasses import replace
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from benchmarks import material
from benchmarks.engines import BATCH, Engine, Setup, Timing

LENGTH = 25
SINGLES = 8
DOCUMENT = 64
ONE, MANY = "One sentence", f"{DOCUMENT} sentences"
OURS, THEIRS = "Tulkki int8", "CTranslate2 int8"
OURS_EXACT, THEIRS_EXACT = "Tulkki float32", "transformers"
CASES = {"classic": "en-fr", "t5-small": None, "tc-big": "tc-big-fr-en"}
PACKING = "CT2_USE_EXPERIMENTAL_PACKED_GEMM"
AVX2_ONLY = {
    "TULKKI_KERNEL": "AVX2",
    "CT2_FORCE_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


def fixed_length(folder: Path, texts: list[str]) -> list[str]:
    """News sentences, cut so that each is LENGTH tokens with its end token."""
    splitter = SentencePieceProcessor(str(folder / "source.spm"))
    cut = [splitter.decode_pieces(splitter.encode_as_pieces(t)[: LENGTH - 1]) for t in texts]
    return [text for text in cut if len(splitter.encode(text)) == LENGTH - 1]


def prepare(case: str, given) -> tuple[Setup, list[str]]:
    texts = [source for source, _ in material.sentence_pairs(given.data, "newstest2014.en-de")]
    environment = AVX2_ONLY if given.avx2 else {}
    if tokenizer := CASES[case]:
        source = given.data / "tokenizers" / tokenizer
        folder = material.random_marian(source, given.work / tokenizer, half=case == "tc-big")
        texts = fixed_length(folder, texts)
        material.give_shortlist(folder, material.ctranslate2_model(folder, given.work, "int8"))
        # How much random weights would let it prune says nothing about a trained model.
        length, options = LENGTH, {"pruning": 0}
    else:
        folder, length, options = material.t5_small(given.work), None, {}
        material.ctranslate2_model(folder, given.work, "int8")
    ours = Setup("tulkki", folder, given.work, "int8", given.threads, length, options, environment)
    Engine(ours).close()  # prepares the model
    return ours, texts


def peer_setups(ours: Setup, work: str) -> dict[str, Setup]:
    """The ways to run CTranslate2 on the same cores. Where there is a shortlist, all get it."""
    ways = [(1, BATCH, "packed"), (1, BATCH, "plain")]
    if work == MANY:
        each_core = [(BATCH, "packed"), (BATCH, "plain"), (BATCH // 2, "packed")]
        ways[1:] = [(ours.threads, *way) for way in each_core]
    return {
        f"inter_threads {workers}, batch {batch}, {weights}": replace(
            ours,
            engine="ctranslate2",
            options={"workers": workers, "batch": batch},
            environment=ours.environment | {PACKING: str(int(weights == "packed"))},
        )
        for workers, batch, weights in ways
    }


def quickest(setups: dict[str, Setup], calls: list[list[str]], rounds: int) -> dict[str, Timing]:
    """Each one's best round: other work on the machine can only slow a round down.

    After the first round, only the two best configurations of CTranslate2 stay in.
    """
    engines = {name: Engine(setup) for name, setup in setups.items()}
    runs = {name: [] for name in engines}
    for engine in engines.values():
        engine.time([calls[0][:2]])  # warms up
    for _ in range(rounds):
        for name, engine in engines.items():
            runs[name].append(engine.time(calls))
        peers = [name for name in engines if setups[name].engine == "ctranslate2"]
        for name in sorted(peers, key=lambda name: runs[name][0].seconds)[2:]:
            engines.pop(name).close()
    for engine in engines.values():
        engine.close()
    return {
        name: Timing(
            min(each.seconds for each in own),
            min(each.processor_seconds for each in own),
            own[-1].tokens,
            own[-1].peak_megabytes,
        )
        for name, own in runs.items()
    }


def measure(case: str, work: str, ours: Setup, texts: list[str], given) -> dict[str, float]:
    calls = [[text] for text in texts[:SINGLES]] if work == ONE else [texts[:DOCUMENT]]
    peers = {name: each for name, each in peer_setups(ours, work).items() if given.peer in name}
    setups = {OURS: ours} | peers
    if given.float32:
        setups[OURS_EXACT] = replace(ours, precision="float32")
        setups[THEIRS_EXACT] = replace(ours, engine="transformers", precision="float32")
    timings = quickest(setups, calls, given.rounds)
    best = min(peers, key=lambda name: timings[name].seconds)
    rivals = {OURS: best, OURS_EXACT: THEIRS_EXACT}
    rows = [
        [
            f"{THEIRS}, {name}" if name in peers else name,
            f"{timing.seconds * 1000:,.0f} ms",
            f"{timings[rivals[name]].seconds / timing.seconds:.2f}×" if name in rivals else "",
            f"{timing.processor_seconds * 1000:,.0f} ms",
            timing.tokens,
            f"{timing.peak_megabytes:,.0f} MB",
        ]
        for name, timing in timings.items()
    ]
    header = [f"{case}: {work}", "Time", "Speed", "Processor time", "Tokens out", "Peak memory"]
    material.print_table(header, rows)
    return {OURS: timings[OURS].seconds, THEIRS: timings[best].seconds}


def chart(results: dict[str, dict], path: Path) -> None:
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.2), sharey=True, layout="constrained")
    for panel, work in zip(panels, (ONE, MANY), strict=True):
        for shift, name, colour in ((-0.2, OURS, "#2563eb"), (0.2, THEIRS, "#9ca3af")):
            times = [figures[work][name] * 1000 for figures in results.values()]
            places = [place + shift for place in range(len(results))]
            bars = panel.barh(places, times, 0.38, color=colour, label=name)
            panel.bar_label(bars, [f"{time:,.0f}" for time in times], padding=3)
        panel.set(title=work, xlabel="milliseconds (shorter is better)")
        panel.set_yticks(range(len(results)), list(results))
        panel.margins(x=0.15)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    panels[1].legend(frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--case", choices=CASES, action="append")
    parser.add_argument("--only", choices=("one", "many"), help="one sentence, or a document")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peer", default="", help="only configurations with this in their name")
    parser.add_argument("--avx2", action="store_true", help="hold both engines to AVX2")
    parser.add_argument("--float32", action="store_true", help="also float32, against transformers")
    parser.add_argument("--chart", type=Path, help="write a PNG here")
    given = parser.parse_args()
    if given.chart and given.only:
        parser.error("--chart needs both kinds of work")
    material.print_setting("numpy", "ctranslate2")
    works = {None: (ONE, MANY), "one": (ONE,), "many": (MANY,)}[given.only]
    results = {}
    for case in given.case or CASES:
        ours, texts = prepare(case, given)
        results[case] = {work: measure(case, work, ours, texts, given) for work in works}
    (given.work / "speed.json").write_text(json.dumps(results, indent=1))
    if given.chart:
        chart(results, given.chart)
