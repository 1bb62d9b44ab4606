"""Giving way to typing."""

import threading

from tulkki_engine import CancelToken

_POLL_SECONDS = 0.02


class YieldingToken(CancelToken):
    """Checked at every decoder step, so waiting here gives typing the whole processor."""

    def __init__(self, may_run: threading.Event | None) -> None:
        """With None, it never waits."""
        super().__init__()
        self._may_run = may_run

    def check(self) -> None:
        while self._may_run and not self.cancelled and not self._may_run.wait(_POLL_SECONDS):
            pass
        if self.cancelled:  # a subclass may have reasons of its own
            self.cancel()
        super().check()
