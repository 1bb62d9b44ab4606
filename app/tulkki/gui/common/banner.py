"""A strip above the panes, with a message and at most two things to do."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from tulkki.gui.common.mirroring import set_margins
from tulkki.gui.common.widgets import STRETCH, ProgressLine, button, column, label, row


class Banner(QFrame):
    """Hidden until it has something to say."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.heading, self.detail = label(style="heading", wrap=True), label(wrap=True)
        self.progress = ProgressLine()
        self.button = button("", self._act)
        self.other_button = button("", lambda: self._other and self._other())
        self._action: Callable[[], object] | None = None
        self._other: Callable[[], object] | None = None
        words = column(self.heading, self.detail, self.progress)
        words.setSpacing(3)
        buttons = column(STRETCH, self.button, self.other_button, STRETCH)
        buttons.setSpacing(6)
        layout = row(words, buttons, grow=words)
        set_margins(layout, 16, 11, 14, 11)
        layout.setSpacing(18)
        self.setLayout(layout)
        self.hide()

    def say(
        self,
        heading: str,
        detail: str,
        action: tuple[str, Callable[[], object]] | None = None,
        *,
        other: tuple[str, Callable[[], object]] | None = None,
        problem: bool = False,
        share: float | None = None,
        quiet: bool = False,
    ) -> None:
        """A `quiet` button does not ask to be pressed."""
        self.heading.setText(heading)
        self.detail.setText(detail)
        self.progress.show_share(share)
        text, self._action = action or ("", None)
        self.button.setText(text)
        self.button.setVisible(action is not None)
        text, self._other = other or ("", None)
        self.other_button.setText(text)
        self.other_button.setVisible(other is not None)
        style = "" if quiet else "primary"
        if (self.property("problem"), self.button.objectName()) != (problem, style):
            self.setProperty("problem", problem)
            self.button.setObjectName(style)
            for widget in (self, self.button):
                self.style().unpolish(widget)
                self.style().polish(widget)
        self.show()

    def _act(self) -> None:
        if self._action:
            self._action()
