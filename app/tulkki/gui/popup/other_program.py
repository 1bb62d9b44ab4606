"""The program in which the user has selected text."""

import time

from tulkki.gui.common import clipboard
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.desktop.other_windows import OtherWindows
from tulkki.gui.popup.borrowed_clipboard import BorrowedClipboard, borrowed_clipboard
from tulkki.gui.popup.steps import Steps, until
from tulkki.messages import tr

_KEYS_SECONDS, _FOCUS_SECONDS, _COPY_SECONDS, _PASTE_SECONDS = 5, 2, 1.5, 3
_QUIET_SECONDS = 0.4  # a program may ask for one format after another


class OtherProgram:
    """Stands for the window that was in front when this was made."""

    def __init__(self, windows: OtherWindows) -> None:
        self._windows, self._window = windows, windows.front()

    @property
    def takes_keys(self) -> bool:
        return bool(self._window) and self._windows.may_press_keys

    @property
    def is_in_front(self) -> bool:
        return self._windows.front() == self._window

    def bring_back(self) -> None:
        if self._window:
            self._windows.bring_to_front(self._window)

    def selection(self) -> Steps[Copied | None]:
        """By having it copied. None is a secret."""
        with borrowed_clipboard() as borrowed:
            return (yield from self._copied(borrowed))

    def keys_let_go(self) -> Steps[bool]:
        """A key that the user still holds would join those that are pressed for them."""
        return until(lambda: not self._windows.are_modifiers_down(), _KEYS_SECONDS)

    def replace(self, original: Copied, translation: Copied) -> Steps[str | Copied]:
        """Pastes only where that very text is still selected. Returns why it did not.

        That may be the selection itself, if it has more than its plain text showed: Chromium
        gives its HTML only when it copies.
        """
        self.bring_back()
        if not (yield from until(lambda: self.is_in_front, _FOCUS_SECONDS)):
            return tr("Nothing was replaced: the text's window is gone.")
        with borrowed_clipboard() as borrowed:
            selected = yield from self._copied(borrowed)
            if (
                not selected
                or selected.without_pictures.split() != original.without_pictures.split()
            ):
                return tr("Nothing was replaced: the text is no longer selected in that window.")
            if not original.html and (selected.has_picture or selected.formatted()):
                return selected
            borrowed.offer(translation)
            yield  # for the desktop to hear of the offer
            if not self.is_in_front or self._windows.are_modifiers_down():
                return tr("Nothing was replaced: another window or key got in the way.")
            reads = borrowed.reads
            reads.clear()
            self._windows.press_paste()
            yield from until(
                lambda: reads and time.monotonic() > reads[-1] + _QUIET_SECONDS, _PASTE_SECONDS
            )
        return ""

    def _copied(self, borrowed: BorrowedClipboard) -> Steps[Copied | None]:
        borrowed.await_copy()
        yield
        if self.is_in_front:
            self._windows.press_copy()
            yield from until(lambda: borrowed.was_copied_to, _COPY_SECONDS)
        return clipboard.read_unless_secret()
