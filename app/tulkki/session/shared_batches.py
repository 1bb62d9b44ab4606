"""Sentences from several threads, searched together: a batch costs little more than a sentence."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from queue import Empty, SimpleQueue

from tulkki.session.yielding import YieldingToken
from tulkki.translation.events import Partial, Translation
from tulkki.translation.plan import Plan
from tulkki.translation.prepare import Source
from tulkki.translation.route import Legs, translate_route
from tulkki_engine import Cancelled, CancelToken, kernel_name, usable_threads

_MOST_SEARCHERS = 4  # more would cut the batches too small; the kernel uses the other cores
_ENOUGH_CALLERS = 4
_GATHER_SHARE, _LONGEST_GATHER = 0.05, 0.03  # of the last search's time; in seconds
_POLL_SECONDS = 0.05


class _Order:
    """One caller's sentences."""

    def __init__(
        self, sources: Sequence[Source], legs: Legs, plan: Plan, cancel: CancelToken
    ) -> None:
        self.sources, self.legs, self.plan, self.cancel = sources, legs, plan, cancel
        self.setting = plan.identity()
        self.untaken = deque(sorted(range(len(sources)), key=lambda n: len(sources[n].text)))
        self.outcomes: SimpleQueue[Translation | Exception] = SimpleQueue()
        self.is_left = False

    @property
    def is_abandoned(self) -> bool:
        return self.is_left or self.cancel.cancelled


Round = list[tuple[_Order, int]]


class _RoundToken(YieldingToken):
    """Cancelled once nobody waits for any of the round's sentences."""

    def __init__(self, orders: set[_Order], may_run: threading.Event | None) -> None:
        super().__init__(may_run)
        self._orders = orders

    @property
    def cancelled(self) -> bool:
        return all(order.is_abandoned for order in self._orders)


class SharedBatches:
    """A thread per core searches a batch of whatever waits.

    Callers take turns, so a long text holds up no short one.
    """

    def __init__(self, threads: int = 0, may_run: threading.Event | None = None) -> None:
        self._may_run = may_run
        self._orders: deque[_Order] = deque()
        self._changed = threading.Condition()
        self._is_closed = False
        self._searching = 0
        count = (threads or usable_threads()) if kernel_name() else 1  # BLAS has its own threads
        self._threads = [
            threading.Thread(target=self._work, name="tulkki-batches", daemon=True)
            for _ in range(min(count, _MOST_SEARCHERS))
        ]
        for thread in self._threads:
            thread.start()

    def along_route(
        self, sources: Sequence[Source], legs: Legs, plan: Plan, cancel: CancelToken, _drafts: bool
    ) -> Iterator[Partial | Translation]:
        """For a `Pipeline`. It gives no drafts."""
        order, missing = _Order(sources, legs, plan, cancel), len(sources)
        with self._changed:
            self._orders.append(order)
            self._changed.notify_all()
        try:
            while missing:
                if self._is_closed or cancel.cancelled:
                    raise Cancelled("cancelled")
                try:
                    outcome = order.outcomes.get(timeout=_POLL_SECONDS)
                except Empty:
                    continue
                if isinstance(outcome, Exception):
                    raise outcome
                missing -= 1
                yield outcome
        finally:
            order.is_left = True

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        patience = 0.0
        while not self._is_closed:
            if taken := self._next_round(patience):
                start = time.monotonic()
                self._search(taken)
                patience = min(_GATHER_SHARE * (time.monotonic() - start), _LONGEST_GATHER)
            del taken  # it holds the text and the models
            with self._changed:
                self._searching -= 1

    def _next_round(self, patience: float) -> Round:
        taken: Round = []
        with self._changed:
            self._changed.wait_for(lambda: self._orders or self._is_closed)
            if self._searching:  # so there are several callers, and more may be on their way
                self._changed.wait_for(lambda: len(self._orders) >= _ENOUGH_CALLERS, patience)
            self._searching += 1
            waiting = [order for order in self._orders if not order.is_abandoned]
            alike = [order for order in waiting if order.setting == waiting[0].setting]
            turns = deque(alike)
            while turns and len(taken) < alike[0].plan.batch_size:
                order = turns.popleft()
                taken.append((order, order.untaken.popleft()))
                if order.untaken:
                    turns.append(order)
            self._orders = deque([*(order for order in waiting if order not in alike), *turns])
        return taken

    def _search(self, taken: Round) -> None:
        first, unanswered = taken[0][0], dict(enumerate(taken))
        orders = {order for order, _ in taken}
        sources = [order.sources[index] for order, index in taken]
        cancel = _RoundToken(orders, self._may_run)
        try:
            for event in translate_route(sources, first.legs, first.plan, cancel, False):
                assert isinstance(event, Translation)
                order, index = unanswered.pop(event.index)
                order.outcomes.put(replace(event, index=index))
        except Exception as error:
            if len(orders) == 1:
                first.outcomes.put(error)
                return
            for order in orders:  # one by one, so that only the one who caused it fails
                own = [each for each in unanswered.values() if each[0] is order]
                if own and not order.is_abandoned:
                    self._search(own)
