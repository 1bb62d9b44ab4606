"""One call of a translator: its batches, and the workers that translate them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from tulkki_engine import batching
from tulkki_engine.arrays import Ids
from tulkki_engine.cancel import CancelToken
from tulkki_engine.compute.cores import Cores
from tulkki_engine.events import Draft, Hypothesis, NextWord, Result
from tulkki_engine.options import Options, Request
from tulkki_engine.search.next_words import next_words
from tulkki_engine.search.scoring import score
from tulkki_engine.searcher import EnsembleMember, Searcher
from tulkki_engine.term_search import TermSearch
from tulkki_engine.workers import in_parallel

_MAX_BATCH_ROWS = 1024  # bounds the logits of wide beams and many alternatives
_MAX_SCORED_TOKENS = 512  # each has a row of logits


class TranslationJob:
    """Runs one call of a translator with its options and target."""

    def __init__(
        self,
        members: Sequence[EnsembleMember],
        weights: tuple[float, ...],
        options: Options,
        target: str | None,
        cancel: CancelToken,
    ) -> None:
        self._searcher, self._cancel = Searcher(members, weights, options, target), cancel
        self._planner = self._searcher.planner
        self._plan = self._planner.plan

    def translate(
        self, requests: Iterable[Request], size: int, drafts: bool, cores: Cores
    ) -> Iterator[Draft | Result]:
        size = max(1, min(size, _MAX_BATCH_ROWS // self._plan.rows_per_sentence))
        terms = TermSearch(self._searcher)
        planned = (terms.planned(index, request) for index, request in enumerate(requests))
        batches = (batching.for_reading if drafts else batching.for_throughput)(planned, size)
        options = self._plan.options
        # Drafts come in reading order, and a caller's functions run on the caller's thread.
        if drafts or options.callback or options.logits_processors:
            cores = Cores(1)
        return in_parallel(partial(terms.translate, drafts), batches, cores, self._cancel)

    def next_words(self, request: Request, count: int) -> Iterator[tuple[NextWord, ...]]:
        sentence = replace(self._planner.sentence(0, request), opening="")
        decoder = self._searcher.decoder([sentence], self._cancel)
        yield from next_words(decoder, self._plan, sentence, count, self._cancel)

    def score(self, texts: Sequence[str], translations: Sequence[Ids | str]) -> list[Hypothesis]:
        planned = map(self._planner.to_score, range(len(texts)), texts, translations)
        return [
            hypothesis
            for batch in batching.in_order(planned, _MAX_SCORED_TOKENS, _MAX_SCORED_TOKENS)
            for hypothesis in score(self._searcher.decoder(batch, self._cancel), self._plan, batch)
        ]
