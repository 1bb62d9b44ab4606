"""Which sentences are searched together. Input is read lazily, so memory stays flat."""

from collections.abc import Iterable, Iterator
from itertools import islice

from tulkki_engine.search.plan import PlannedSentence

MAX_BATCH_TOKENS = 2048
_BATCHES_SORTED_TOGETHER = 16


def in_order(
    sentences: Iterable[PlannedSentence], size: int, tokens: int = MAX_BATCH_TOKENS
) -> Iterator[list[PlannedSentence]]:
    batch: list[PlannedSentence] = []
    used = 0
    for sentence in sentences:
        cost = len(sentence.source) + len(sentence.prefix)
        if batch and used + cost > tokens:
            yield batch
            batch, used = [], 0
        batch.append(sentence)
        used += cost
        if len(batch) == size:
            yield batch
            batch, used = [], 0
    if batch:
        yield batch


def for_reading(sentences: Iterable[PlannedSentence], size: int) -> Iterator[list[PlannedSentence]]:
    """The first sentence alone, to show something at once; then the rest in reading order."""
    remaining = iter(sentences)
    yield from in_order(islice(remaining, 1), 1)
    yield from in_order(remaining, size)


def for_throughput(
    sentences: Iterable[PlannedSentence], size: int
) -> Iterator[list[PlannedSentence]]:
    """Sentences of like length together, so that a batch stays full until it ends."""
    remaining = iter(sentences)
    while window := list(islice(remaining, size * _BATCHES_SORTED_TOGETHER)):
        yield from in_order(sorted(window, key=lambda each: -len(each.source)), size)
