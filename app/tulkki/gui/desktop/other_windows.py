"""What each desktop must be able to do with another program's window."""

from typing import Protocol


class OtherWindows(Protocol):
    """A window is a number, and 0 is none."""

    @property
    def may_press_keys(self) -> bool: ...

    def front(self) -> int:
        """The one that has the keyboard."""

    def bring_to_front(self, window: int) -> None: ...

    def bring_own_to_front(self, window: int) -> None:
        """Takes Qt's id of a window of ours, which the desktop would leave behind the user's."""

    def are_modifiers_down(self) -> bool: ...

    def press_copy(self) -> None:
        """Never as Ctrl+C, which would interrupt what runs in a terminal."""

    def press_paste(self) -> None: ...
