"""Time and memory against CTranslate2 and transformers, taking turns in one run."""

import json
from dataclasses import replace
from pathlib import Path
from statistics import median

from sentencepiece import SentencePieceProcessor

from benchmarks import material
from benchmarks.engines import BATCH, Engine, Setup

LENGTH = 25
SINGLES = 8
OURS, THEIRS = "Tulkki int8", "CTranslate2 int8"
OURS_EXACT, THEIRS_EXACT = "Tulkki float32", "transformers"
CASES = {"classic": "en-fr", "t5-small": None, "tc-big": "tc-big-fr-en"}


def fixed_length(folder: Path, texts: list[str]) -> list[str]:
    """News sentences, cut so that each is LENGTH tokens with its end token."""
    splitter = SentencePieceProcessor(str(folder / "source.spm"))
    cut = [splitter.decode_pieces(splitter.encode_as_pieces(t)[: LENGTH - 1]) for t in texts]
    return [text for text in cut if len(splitter.encode(text)) == LENGTH - 1]


def prepare(case: str, given) -> tuple[dict[str, Setup], list[str]]:
    texts = [source for source, _ in material.sentence_pairs(given.data, "newstest2014.en-de")]
    if tokenizer := CASES[case]:
        source = given.data / "tokenizers" / tokenizer
        folder = material.random_marian(source, given.work / tokenizer, half=case == "tc-big")
        texts = fixed_length(folder, texts)
    else:
        folder = material.t5_small(given.work)
    material.ctranslate2_model(folder, given.work, "int8")
    base = Setup("tulkki", folder, given.work, "int8", given.threads, LENGTH if tokenizer else None)
    setups = {OURS: base}
    if tokenizer:
        setups[f"{OURS}, no shortlist"] = replace(base, options={"shortlist": "off"})
    else:
        setups[f"{OURS}, their finishing rule"] = replace(base, options={"finish": "ctranslate2"})
    setups[THEIRS] = replace(base, engine="ctranslate2")
    if not given.int8_only:
        setups[OURS_EXACT] = replace(base, precision="float32")
        setups[THEIRS_EXACT] = replace(base, engine="transformers", precision="float32")
    Engine(base).close()  # prepares the model
    return setups, texts


def measure(setups: dict[str, Setup], texts: list[str], rounds: int) -> dict[str, dict]:
    singles = [[text] for text in texts[:SINGLES]]
    batch = [texts[:BATCH]]
    engines = {name: Engine(setup) for name, setup in setups.items()}
    figures = {name: {"load": engine.load_time} for name, engine in engines.items()}
    for measured, calls in (("one", singles), ("batch", batch)):
        runs = {name: [] for name in engines}
        for _ in range(1 + rounds):  # the first warms up
            for name, engine in engines.items():
                runs[name].append(engine.time(calls))
        for name, timings in runs.items():
            figures[name] |= {
                measured: median(timing.seconds for timing in timings[1:]),
                f"{measured} memory": timings[-1].peak_megabytes,
                f"{measured} tokens": timings[-1].tokens,
            }
    figures[OURS]["first word"] = median(
        engines[OURS].time(singles, first_word=True).seconds for _ in range(rounds)
    )
    for engine in engines.values():
        engine.close()
    loads = {OURS: [], THEIRS: []}
    for name in list(loads) * rounds:
        engine = Engine(setups[name])
        loads[name].append(engine.load_time)
        engine.close()
    for name, times in loads.items():
        figures[name]["load"] = median(times)
    return figures


def speedup(figures: dict[str, dict], name: str, measured: str) -> float:
    peer = THEIRS if "int8" in name else THEIRS_EXACT
    return figures[peer][measured] / figures[name][measured]


def report(case: str, figures: dict[str, dict]) -> None:
    def timed(name: str, measured: str) -> str:
        ratio = f" ({speedup(figures, name, measured):.2f}×)" if name.startswith("Tulkki") else ""
        return f"{figures[name][measured] * 1000:,.0f} ms{ratio}"

    header = [case, "One sentence", "Batch of 32", "Tokens out", "Load", "Peak memory: one, batch"]
    rows = [
        [
            name,
            timed(name, "one"),
            timed(name, "batch"),
            own["batch tokens"],
            f"{own['load'] * 1000:,.0f} ms",
            f"{own['one memory']:,.0f} MB, {own['batch memory']:,.0f} MB",
        ]
        for name, own in figures.items()
    ]
    material.print_table(header, rows)
    first = figures[OURS]["first word"]
    share = first / figures[THEIRS]["one"]
    print(f"First word: {first * 1000:.0f} ms, {share:.2f} of CTranslate2's sentence\n", flush=True)


def chart(results: dict[str, dict], path: Path) -> None:
    from matplotlib import pyplot

    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.2), sharey=True, layout="constrained")
    titles = {"one": "One sentence", "batch": "Batch of 32"}
    for panel, (measured, title) in zip(panels, titles.items(), strict=True):
        for shift, name, colour in ((-0.2, OURS, "#2563eb"), (0.2, THEIRS, "#9ca3af")):
            times = [figures[name][measured] * 1000 for figures in results.values()]
            places = [place + shift for place in range(len(results))]
            bars = panel.barh(places, times, 0.38, color=colour, label=name)
            panel.bar_label(bars, [f"{time:,.0f}" for time in times], padding=3)
        panel.set(title=title, xlabel="milliseconds (shorter is better)")
        panel.set_yticks(range(len(results)), list(results))
        panel.margins(x=0.15)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    panels[1].legend(frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = material.arguments(__doc__)
    parser.add_argument("--case", choices=CASES, action="append")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--int8-only", action="store_true")
    parser.add_argument("--chart", type=Path, help="write a PNG here")
    given = parser.parse_args()
    material.print_setting("numpy", "ctranslate2", "transformers", "torch")
    results = {}
    for case in given.case or CASES:
        results[case] = measure(*prepare(case, given), given.rounds)
        report(case, results[case])
    (given.work / "speed.json").write_text(json.dumps(results, indent=1))
    if given.chart:
        chart(results, given.chart)
