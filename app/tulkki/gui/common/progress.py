"""A worker's progress, on its way to a time left."""

import time
from collections import deque
from collections.abc import Callable

_REPORT_SECONDS = 0.1
_REPORT_SHARE = 0.02
_RECENT_SECONDS = 20.0


def thinned(report: Callable[[int, int], None]) -> Callable[[int, int], None]:
    """Passes on only enough reports of (done, total) to keep a progress bar true."""
    last_time, last_done = 0.0, 0

    def maybe_report(done: int, total: int) -> None:
        nonlocal last_time, last_done
        is_due = time.monotonic() - last_time > _REPORT_SECONDS
        if is_due or done == total or done - last_done > _REPORT_SHARE * total:
            last_time, last_done = time.monotonic(), done
            report(done, total)

    return maybe_report


class Pace:
    """The recent rate of some growing amount."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque()

    def per_second(self, amount: float) -> float | None:
        """Note the amount now. None until there is enough to go by."""
        now = time.monotonic()
        self._samples.append((now, amount))
        while now - self._samples[0][0] > _RECENT_SECONDS:
            self._samples.popleft()
        then, earlier = self._samples[0]
        return (amount - earlier) / (now - then) if now - then > 0.5 and amount > earlier else None
