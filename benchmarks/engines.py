"""The engines that the speed benchmark times, each in a process of its own, text to text."""

import multiprocessing
import os
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import material

BEAM = 4
BATCH = 32


@dataclass(frozen=True)
class Setup:
    engine: str
    folder: Path
    work: Path
    precision: str
    threads: int
    length: int | None
    """Every translation has this many tokens; None lets them end."""
    options: dict = field(default_factory=dict)
    """Tulkki's `Options`; for CTranslate2, its `workers` and `batch`."""
    environment: dict = field(default_factory=dict)

    @property
    def is_t5(self) -> bool:
        return (self.folder / "spiece.model").exists()


def tulkki(setup: Setup):
    from tulkki_engine import Options, Translator

    started = time.perf_counter()
    translator = Translator(
        setup.folder,
        precision=setup.precision,
        threads=setup.threads,
        cache_dir=setup.work / "prepared",
        state_cache_bytes=0,  # or repeated sentences would skip the encoder
    )
    load_time = time.perf_counter() - started
    lengths = {"min_length": setup.length, "max_length": setup.length} if setup.length else {}
    options = Options(raw=True, beam_size=BEAM, **lengths, **setup.options)
    target = "de" if setup.is_t5 else None

    def translate(sentences: list[str]) -> int:
        results = translator.translate(sentences, options, target=target, batch_size=BATCH)
        return sum(len(result.hypotheses[0].ids) for result in results)

    return translate, load_time


def ctranslate2(setup: Setup):
    # Its converters would import these, which would count against its memory.
    sys.modules["torch"] = sys.modules["transformers"] = None
    from ctranslate2 import Translator
    from sentencepiece import SentencePieceProcessor

    started = time.perf_counter()
    folder = material.ctranslate2_model(setup.folder, setup.work, setup.precision)
    workers = setup.options.get("workers", 1)
    translator = Translator(
        str(folder),
        compute_type=setup.precision,
        inter_threads=workers,
        intra_threads=setup.threads // workers,
    )
    splitter = SentencePieceProcessor(
        str(setup.folder / ("spiece.model" if setup.is_t5 else "source.spm"))
    )
    load_time = time.perf_counter() - started
    lead = material.T5_PREFIX if setup.is_t5 else ""

    def translate(sentences: list[str]) -> int:
        results = translator.translate_batch(
            [[*splitter.encode_as_pieces(lead + text), "</s>"] for text in sentences],
            beam_size=BEAM,
            max_batch_size=setup.options.get("batch", BATCH),
            use_vmap=(folder / "vmap.txt").exists(),
            min_decoding_length=setup.length or 1,
            max_decoding_length=setup.length or 256,
        )
        for result in results:
            splitter.decode_pieces(result.hypotheses[0])
        return sum(len(result.hypotheses[0]) for result in results)

    return translate, load_time


def transformers(setup: Setup):
    import torch

    torch.set_num_threads(setup.threads)
    started = time.perf_counter()
    tokenizer, model = material.transformers_pair(setup.folder)
    load_time = time.perf_counter() - started
    lead = material.T5_PREFIX if setup.is_t5 else ""

    def translate(sentences: list[str]) -> int:
        count, ordered = 0, sorted(sentences, key=len)
        for start in range(0, len(ordered), BATCH):
            texts = [lead + text for text in ordered[start : start + BATCH]]
            with torch.inference_mode():
                outputs = model.generate(
                    **tokenizer(texts, return_tensors="pt", padding=True),
                    num_beams=BEAM,
                    min_new_tokens=setup.length,
                    max_new_tokens=setup.length or 256,
                )
            count += int((~torch.isin(outputs, torch.tensor(tokenizer.all_special_ids))).sum())
        return count

    return translate, load_time


def _peak_megabytes() -> float:
    """Linux only. getrusage would report the parent's peak too."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


def _serve(setup: Setup, pipe) -> None:
    os.environ.update(setup.environment)
    translate, load_time = globals()[setup.engine](setup)
    pipe.send(load_time)
    while (calls := pipe.recv()) is not None:
        started, spent = time.perf_counter(), time.process_time()
        tokens = sum(translate(sentences) for sentences in calls)
        seconds, spent = time.perf_counter() - started, time.process_time() - spent
        pipe.send(Timing(seconds / len(calls), spent / len(calls), tokens, _peak_megabytes()))


@dataclass(frozen=True)
class Timing:
    seconds: float
    """Per call."""
    processor_seconds: float
    tokens: int
    peak_megabytes: float


class Engine:
    def __init__(self, setup: Setup) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(setup, theirs), daemon=True)
        self._process.start()
        theirs.close()
        self.load_time = self._pipe.recv()

    def time(self, calls: list[list[str]]) -> Timing:
        time.sleep(0.3)  # lets the previous engine's threads stop spinning
        self._pipe.send(calls)
        return self._pipe.recv()

    def close(self) -> None:
        self._pipe.send(None)
        self._process.join()
