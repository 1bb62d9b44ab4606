"""A worker per core, each translating a batch of its own."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from queue import SimpleQueue
from typing import TypeVar

from tulkki_engine.cancel import CancelToken
from tulkki_engine.compute.cores import Cores

Batch = TypeVar("Batch")
Event = TypeVar("Event")


class _WorkersToken(CancelToken):
    """Stops the workers without cancelling the caller's token, which it also obeys."""

    def __init__(self, callers: CancelToken) -> None:
        super().__init__()
        self._callers = callers

    def check(self) -> None:
        super().check()
        self._callers.check()


def in_parallel(
    translate: Callable[[Batch, CancelToken], Iterator[Event]],
    batches: Iterable[Batch],
    cores: Cores,
    cancel: CancelToken,
) -> Iterator[Event]:
    """Every batch's events, as they happen. The batches are read on the caller's thread.

    No worker outlives the iterator, whether that ends, fails or is closed.
    """
    remaining = iter(batches)
    first = list(islice(remaining, min(2, cores.count)))
    if len(first) < 2:
        for batch in chain(first, remaining):
            with cores.one_taken():  # another thread may be translating too
                yield from translate(batch, cancel)
        return

    events: SimpleQueue[Event | Future[None]] = SimpleQueue()
    stop, unfinished = _WorkersToken(cancel), 0

    def work(batch: Batch) -> None:
        with cores.one_taken():
            for event in translate(batch, stop):
                events.put(event)

    def until_a_batch_ends() -> Iterator[Event]:
        while not isinstance(event := events.get(), Future):
            yield event
        event.result()

    with ThreadPoolExecutor(cores.count, "tulkki") as pool:
        try:
            for batch in chain(first, remaining):
                pool.submit(work, batch).add_done_callback(events.put)
                unfinished += 1
                if unfinished > cores.count:  # one waits, so that no worker has to
                    yield from until_a_batch_ends()
                    unfinished -= 1
            for _ in range(unfinished):
                yield from until_a_batch_ends()
        finally:
            stop.cancel()
