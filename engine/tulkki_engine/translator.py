"""The public entry: sentences in, events out."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeVar

from tulkki_engine.alignment import Alignment
from tulkki_engine.cancel import CancelToken
from tulkki_engine.compute.blas import blas_threads, with_blas_threads
from tulkki_engine.compute.cores import Cores
from tulkki_engine.compute.kernel import kernel_name, usable_threads
from tulkki_engine.errors import InputError, OptionError
from tulkki_engine.events import Draft, Hypothesis, NextWord, Result
from tulkki_engine.job import TranslationJob
from tulkki_engine.loading import LoadedModel, load_exact, load_int8
from tulkki_engine.options import Options, Request, list_of, number, one_of, whole
from tulkki_engine.searcher import EnsembleMember
from tulkki_engine.tokenizers.tokenizer import Encoded

T = TypeVar("T")
Folder = str | os.PathLike[str]
Precision = Literal["auto", "float32", "int8"]

MAX_THREADS = 64
MAX_BATCH_SIZE = 4096
_MAX_NEXT_WORDS = 100
_USUAL_PRUNING = 3.0


class Translator:
    """One model, or an ensemble of models with one vocabulary. Threads may share it."""

    MAX_THREADS = MAX_THREADS

    @staticmethod
    def check_arguments(
        models: int, weights: Sequence[float] | None, threads: int | None, batch_size: int
    ) -> None:
        """Raises the OptionError that these would, before any model is fetched or loaded."""
        checked_weights(weights, models)
        whole(1, MAX_BATCH_SIZE)("batch_size", batch_size)
        if threads is not None:
            whole(1, MAX_THREADS)("threads", threads)

    def __init__(
        self,
        model: Folder | Sequence[Folder],
        *,
        weights: Sequence[float] | None = None,
        precision: Precision = "auto",
        threads: int | None = None,
        cache_dir: Folder | None = None,
        state_cache_bytes: int = 16 * 2**20,
        cancel: CancelToken | None = None,
    ) -> None:
        folders = [Path(f) for f in ([model] if isinstance(model, str | os.PathLike) else model)]
        self._weights = checked_weights(weights, len(folders))
        self._precision = _available(precision)
        capacity = whole(0, 2**40)("state_cache_bytes", state_cache_bytes) // len(folders)
        count = usable_threads() if threads is None else whole(1, MAX_THREADS)("threads", threads)
        cancel = cancel or CancelToken()
        self._cores = Cores(count if self._precision == "int8" else 1)  # BLAS has its own threads
        if self._precision == "int8":
            cache = None if cache_dir is None else Path(cache_dir)
            self._models = [load_int8(folder, self._cores, cache, cancel) for folder in folders]
        else:
            self._models = [load_exact(folder, cancel) for folder in folders]
        self._blas_limit = threads if self._precision == "float32" else None
        _check_one_vocabulary(self._models, folders)
        self._members = [EnsembleMember(model, capacity) for model in self._models]
        self._tokenizer = self._models[0].tokenizer

    @property
    def precision(self) -> Precision:
        """The arithmetic in use: float32 or int8."""
        return self._precision

    @property
    def targets(self) -> tuple[str, ...]:
        """The values that `target` may take; empty if the model writes one language."""
        return tuple(self._tokenizer.targets)

    @property
    def beam_size(self) -> int:
        """What is used when the options give none."""
        return self._models[0].beam_size

    @property
    def pruning(self) -> float:
        """What is used when the options give none and ask for one hypothesis."""
        return _USUAL_PRUNING if self._precision == "int8" else 0.0

    @property
    def max_tokens(self) -> int:
        """The most tokens a sentence or a translation may have."""
        return min(model.network.shape.positions for model in self._models)

    def tokenize(self, text: str, *, target: str | None = None, raw: bool = False) -> Encoded:
        """A sentence as the model gets it: one token per column of its attention."""
        return self._tokenizer.encode(text, self._tokenizer.lead_for(target, raw=raw), raw=raw)

    def unknown_characters(self, text: str) -> set[str]:
        """Those that the model can't read, and would drop without a word."""
        return self._tokenizer.unknown_characters(text)

    def translate(
        self,
        sentences: Iterable[str | Request],
        options: Options | None = None,
        *,
        target: str | None = None,
        batch_size: int = 32,
        cancel: CancelToken | None = None,
    ) -> list[Result]:
        """One result per sentence, in order."""
        events = self.stream(
            sentences, options, target=target, batch_size=batch_size, cancel=cancel, drafts=False
        )
        return sorted((e for e in events if isinstance(e, Result)), key=lambda each: each.index)

    def stream(
        self,
        sentences: Iterable[str | Request],
        options: Options | None = None,
        *,
        target: str | None = None,
        batch_size: int = 32,
        cancel: CancelToken | None = None,
        drafts: bool = True,
    ) -> Iterator[Draft | Result]:
        """Events as they happen. With `drafts`, sentences are taken in reading order."""
        job = self._job(options or Options(), target, cancel)
        size = whole(1, MAX_BATCH_SIZE)("batch_size", batch_size)
        requests = (
            each if isinstance(each, Request) else Request(each)
            for each in _several("sentences", sentences)
        )
        return with_blas_threads(
            self._blas_limit, job.translate(requests, size, drafts, self._cores)
        )

    def next_words(
        self,
        sentence: str,
        prefix: str = "",
        *,
        count: int = 8,
        target: str | None = None,
        cancel: CancelToken | None = None,
    ) -> Iterator[tuple[NextWord, ...]]:
        """The likeliest words to follow the whole words of `prefix`, as a list that grows."""
        count = whole(1, _MAX_NEXT_WORDS)("count", count)
        job = self._job(Options(), target, cancel)
        lists = job.next_words(Request(sentence, beginning=prefix + " "), count)
        return with_blas_threads(self._blas_limit, lists)

    def score(
        self,
        sentences: Iterable[str],
        translations: Iterable[str | Sequence[int]],
        options: Options | None = None,
        *,
        target: str | None = None,
        cancel: CancelToken | None = None,
    ) -> list[Hypothesis]:
        """How likely the model finds each given translation, token by token."""
        options = replace(options or Options(), allow_unk=True, disable_ids=(), shortlist="off")
        job = self._job(options, target, cancel)
        texts = [Request(text).text for text in _several("sentences", sentences)]
        given = [
            t if isinstance(t, str) else tuple(t) for t in _several("translations", translations)
        ]
        if len(texts) != len(given):
            raise InputError(f"there are {len(texts)} sentences but {len(given)} translations")
        with blas_threads(self._blas_limit):
            return job.score(texts, given)

    def align(self, sentence: str, translation: str, *, target: str | None = None) -> Alignment:
        """Which tokens of the sentence each token of any translation of it comes from."""
        source = self.tokenize(sentence, target=target)
        written = self._tokenizer.encode_target(translation)
        with blas_threads(self._blas_limit):
            return self._members[0].aligner.align(source, written)

    def _job(
        self, options: Options, target: str | None, cancel: CancelToken | None
    ) -> TranslationJob:
        if options.pruning is None and options.num_hypotheses == 1:
            options = replace(options, pruning=self.pruning)
        return TranslationJob(
            self._members, self._weights, options, target, cancel or CancelToken()
        )


def _several(name: str, values: Iterable[T]) -> Iterable[T]:
    if isinstance(values, str):
        raise InputError(f"{name} must be a list, not one string")
    return values


def _available(precision: Precision) -> Precision:
    one_of("auto", "float32", "int8")("precision", precision)
    if precision == "int8" and kernel_name() is None:
        raise OptionError("precision", "can't be int8: the compiled kernel is not available here")
    return "float32" if precision == "float32" or kernel_name() is None else "int8"


def checked_weights(weights: Sequence[float] | None, models: int) -> tuple[float, ...]:
    if models == 0:
        raise OptionError("model", "must name at least one folder")
    if weights is None:
        return (1 / models,) * models
    positive = number("above 0 and at most 1000", lambda value: 0 < value <= 1000)
    checked: tuple[float, ...] = list_of(positive)("weights", weights)
    if len(checked) != models:
        raise OptionError(
            "weights", f"must hold one number per model: {models}, not {len(checked)}"
        )
    return checked


def _check_one_vocabulary(models: Sequence[LoadedModel], folders: Sequence[Path]) -> None:
    def vocabulary(model: LoadedModel) -> object:
        tokenizer, shape = model.tokenizer, model.network.shape
        return (
            tokenizer.source_vocabulary.pieces,
            tokenizer.target_vocabulary.pieces,
            shape.start_id,
        )

    for model, folder in zip(models[1:], folders[1:], strict=True):
        if vocabulary(model) != vocabulary(models[0]):
            raise OptionError("model", f"{folder} has another vocabulary than {folders[0]}")
