"""Firefox's shapes against Firefox's engine and against classic OPUS-MT, on one thread.

Weights are random. Every model reads the same pieces of the same news, and writes as many.
Times are the processor's, so other work on the machine counts for little.
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks import firefox_engine, material
from tests.models import firefox_export as export
from tulkki_engine import Options, Request, Translator, kernel_name

PIECES, ALIKE, REPEATS = 32000, 16, 2
PEER_BATCHES = (1, 4, ALIKE)
_PEAK = """
import sys
from tulkki.cli.main import main
main(sys.argv[1:])
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0], file=sys.stderr)
"""


def random_firefox(shape: str, vocabulary: Path, folder: Path) -> Path:
    """As in a real shortlist, frequent pieces are in many rows."""
    if not folder.exists():
        random, odds = np.random.default_rng(0), np.cumsum(1 / np.arange(50, PIECES + 50))
        drawn = odds.searchsorted(random.uniform(0, odds[-1], (PIECES, export.BEST)))
        tensors = export.random_tensors(export.SHAPES[shape], PIECES, True, random)
        tensors["decoder_ff_logit_out_b"][0, :3] = -50  # so that the peer never ends early
        rows = [np.unique(row) for row in drawn]
        export.save(folder, export.SHAPES[shape], tensors, [vocabulary.read_bytes()], rows)
    return folder


def document(model: Translator, news: list[str]) -> list[str]:
    """Groups of one length, from short to long: the peer writes as much for all of a batch."""
    lengths = np.array([len(model.tokenize(text, raw=True).ids) for text in news])
    typical = np.quantile(lengths, [0.125, 0.375, 0.625, 0.875], method="nearest")
    return [news[n] for each in typical for n in np.resize(np.flatnonzero(lengths == each), ALIKE)]


def seconds(model: Translator, texts: list[str], beam_size: int, batch_size: int) -> float:
    lengths = [len(model.tokenize(text, raw=True).ids) for text in texts]
    requests = [Request(t, min_length=n, max_length=n) for t, n in zip(texts, lengths, strict=True)]
    options, times = Options(raw=True, beam_size=beam_size), []
    model.translate(requests[:2], options)
    for _ in range(REPEATS):
        start = time.process_time()
        model.translate(requests, options, batch_size=batch_size)
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(folder: Path, texts: list[str]) -> int:
    """Of the whole command, with its weights prepared by a first run."""
    command = ["translate", "--model", folder, "--from", "en", "--to", "de", "--max-length", "30"]
    for _ in range(2):
        done = subprocess.run(
            [sys.executable, "-c", _PEAK, *command],
            input="\n\n".join(texts),
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
    return round(int(done.stderr.split()[-1]) * 1024 / 1e6)


if __name__ == "__main__":
    given = firefox_engine.arguments(__doc__)
    material.print_setting("numpy")
    tokenizer = given.data / "tokenizers" / "en-fr"
    classic = Translator(
        material.random_marian(tokenizer, given.work / "en-fr"),
        threads=1,
        cache_dir=given.work / "prepared",
        state_cache_bytes=0,
    )
    news = [pair[0] for pair in material.sentence_pairs(given.data, "newstest2014.en-de")]
    texts = document(classic, news)
    tokens = sum(len(classic.tokenize(text, raw=True).ids) for text in texts)
    print(f"{kernel_name()}; {len(texts)} sentences, {tokens} tokens\n")
    opus = {beam: seconds(classic, texts, beam, 32) for beam in (1, 4)}
    columns = []
    for shape in ("tiny", "base-memory"):
        folder = random_firefox(shape, tokenizer / "source.spm", given.work / f"firefox-{shape}")
        model = Translator(folder, threads=1, state_cache_bytes=0)
        peer = {
            size: firefox_engine.run(
                given.work, folder, texts, f"batch={size}", "max-length-factor=1"
            )[1]
            for size in PEER_BATCHES
        }
        singly, greedy, beam = (seconds(model, texts, *how) for how in ((1, 1), (1, 32), (4, 32)))
        pairs = (singly, peer[1]), (greedy, min(peer.values())), (greedy, opus[1]), (beam, opus[4])
        columns.append(
            [f"{a * 1e3:,.0f} ms against {b * 1e3:,.0f}: {b / a:.1f}×" for a, b in pairs]
        )
        columns[-1].append(f"{peak_megabytes(folder, texts)} MB")
    names = [
        "Firefox's engine, beam 1, a sentence at a time",
        "Firefox's engine, beam 1, its best batch size",
        "Classic OPUS-MT in Tulkki, beam 1",
        "Classic OPUS-MT in Tulkki, beam 4",
        "Peak memory of `tulkki translate`",
    ]
    material.print_table(
        ["Tulkki against", "tiny", "base-memory"], [*map(list, zip(names, *columns, strict=True))]
    )
