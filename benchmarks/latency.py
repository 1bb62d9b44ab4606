"""Memory bandwidth, arithmetic, the first draft, cancelling and scaling, on the classic shape."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from statistics import median
from unittest import mock

import numpy as np

from benchmarks import material
from benchmarks.engines import Engine, Setup
from benchmarks.speed import LENGTH, fixed_length
from tulkki_engine import Cancelled, CancelToken, Draft, Options, Translator
from tulkki_engine.compute import _native

THREADS = 2
OPTIONS = Options(raw=True, min_length=LENGTH, max_length=LENGTH, pruning=0)


def read_seconds(words: np.ndarray, pool: ThreadPoolExecutor) -> float:
    """How long the same threads take merely to read this memory."""
    repeats, started = 10, time.perf_counter()
    parts = np.array_split(words, THREADS)
    list(pool.map(lambda part: [part.max() for _ in range(repeats)], parts))
    return (time.perf_counter() - started) / repeats


def bandwidth(translator: Translator, texts: list[str]) -> None:
    network = translator._models[0].network
    layers = []
    for layer in network._decoder:
        layers += [layer.attention.queries_keys_values, layer.attention.output, layer.cross.queries]
        layers += [layer.cross.output, layer.feed_forward.widen, layer.feed_forward.narrow]
    size = sum(array.nbytes for layer in layers for array in layer.packed)
    size += translator._models[0].backend._arrays["rough:signs"].nbytes
    words, steps, reads = np.ones(size // 4, np.int32), [], []
    with ThreadPoolExecutor(THREADS) as pool:
        for text in texts[:20]:
            events = translator.stream([text], OPTIONS)
            times = [time.perf_counter() for event in events if isinstance(event, Draft)]
            steps += [later - earlier for earlier, later in pairwise(times)]
            reads.append(read_seconds(words, pool))
    step, read = median(steps), median(reads)
    print(f"A step reads {size / 1e6:.0f} MB in {step * 1e3:.2f} ms; reading alone takes", end=" ")
    print(f"{read * 1e3:.2f} ms ({size / read / 1e9:.0f} GB/s): {read / step:.0%} of the limit\n")


def arithmetic(folder: Path, cache: Path, texts: list[str]) -> None:
    """A batch's products per second on one core, in the linear layers and over the whole call."""
    translator = Translator(folder, threads=1, cache_dir=cache, state_cache_bytes=0)
    linear, runs = _native.linear, []

    def counted(x, *others):
        started = time.thread_time()
        linear(x, *others)
        runs[-1] += (x.size * others[3].shape[1], time.thread_time() - started, 0)

    with mock.patch.object(_native, "linear", counted):
        for _ in range(3):
            runs.append(np.zeros(3))
            started = time.thread_time()
            translator.translate(texts[:32], OPTIONS)
            runs[-1][2] = time.thread_time() - started
    products, inside, whole = np.min(runs, axis=0)
    print(f"A batch of 32 has {products / 1e9:.0f} GMAC in its linear layers:", end=" ")
    print(f"{products / inside / 1e9:.0f} GMAC/s there, {products / whole / 1e9:.0f} in all\n")


def first_draft(translator: Translator, texts: list[str]) -> None:
    waits = []
    for text in texts[:20]:
        started = time.perf_counter()
        next(event for event in translator.stream([text], OPTIONS) if event.text)
        waits.append((time.perf_counter() - started) * 1e3)
    print(f"First draft: {median(waits):.0f} ms, at best {min(waits):.0f} ms\n")


def cancelling(translator: Translator, texts: list[str]) -> None:
    rows = []
    for name, sentences, window in (
        ("One sentence", texts[:1], 0.06),
        ("64 sentences", texts[:64], 1.2),
    ):
        waits = []
        for delay in np.linspace(0.002, window, 20):
            token, marks = CancelToken(), []
            timer = threading.Timer(
                delay, lambda t=token, m=marks: (m.append(time.perf_counter()), t.cancel())
            )
            timer.start()
            try:
                translator.translate(sentences, OPTIONS, cancel=token)
            except Cancelled:
                waits.append((time.perf_counter() - marks[0]) * 1e3)
            timer.join()
        rows.append([name, f"{median(waits):.0f} ms", f"{max(waits):.0f} ms"])
    material.print_table(["Cancelling", "Median", "Longest"], rows)


def scaling(setup: Setup, texts: list[str]) -> None:
    engine, unit = Engine(setup), texts[:64]
    engine.time([unit])
    before = [engine.time([unit]) for _ in range(3)]
    long = engine.time([unit * 10])
    after = [engine.time([unit]) for _ in range(3)]
    engine.close()
    short = median(each.seconds for each in before + after)
    rows = [
        [len(unit), f"{short:.1f} s", f"{before[-1].peak_megabytes:.0f} MB"],
        [
            10 * len(unit),
            f"{long.seconds:.1f} s ({long.seconds / short:.1f}×)",
            f"{long.peak_megabytes:.0f} MB",
        ],
    ]
    material.print_table(["Sentences", "Time", "Peak memory"], rows)


if __name__ == "__main__":
    given = material.arguments(__doc__).parse_args()
    material.print_setting("numpy")
    folder = material.random_marian(given.data / "tokenizers" / "en-fr", given.work / "en-fr")
    news = [source for source, _ in material.sentence_pairs(given.data, "newstest2014.en-de")]
    texts = fixed_length(folder, news)
    translator = Translator(
        folder,
        precision="int8",
        threads=THREADS,
        cache_dir=given.work / "prepared",
        state_cache_bytes=0,
    )
    bandwidth(translator, texts)
    arithmetic(folder, given.work / "prepared", texts)
    first_draft(translator, texts)
    cancelling(translator, texts)
    scaling(Setup("tulkki", folder, given.work, "int8", THREADS, LENGTH, {"pruning": 0}), texts)
