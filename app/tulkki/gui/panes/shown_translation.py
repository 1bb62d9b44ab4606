"""What the editing tools know of the translation that they work on, pasted or under review."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, Signal

from tulkki.editing.parts import Spot
from tulkki.gui.common.context import Context
from tulkki.text.document import Segment
from tulkki.translation.events import Translation
from tulkki.translation.plan import Plan
from tulkki.translation.revising import Reviser
from tulkki_engine import CancelToken


class ShownSource(Protocol):
    """The sentences in the source pane, and where they stand in it."""

    @property
    def segments(self) -> Sequence[Segment]: ...

    @property
    def starts(self) -> Sequence[int]: ...

    def origin(self, index: int, offset: int) -> int: ...


class ShownText(Protocol):
    """Those sentences, with what is known of their translations."""

    @property
    def document(self) -> ShownSource: ...

    @property
    def plan(self) -> Plan: ...

    @property
    def finished(self) -> Mapping[int, Translation]: ...

    @property
    def flagged(self) -> Container[int]: ...

    def state(self, index: int) -> object:
        """True if the sentence has a wording of the user's own."""


class ShownTranslation(QObject):
    """Fills a source pane and an output pane."""

    started = Signal()
    """The panes have been given another text."""
    context: Context

    @property
    def text(self) -> ShownText | None:
        raise NotImplementedError

    @property
    def is_current(self) -> bool:
        """Whether the translation is of the text as it is now."""
        return True

    def reviser(self, index: int) -> Callable[[CancelToken], Reviser]:
        """Of a sentence that is showing. To be called on another thread."""
        assert self.text
        sentence, plan = self.text.document.segments[index].text, self.text.plan
        return partial(self.context.session.reviser, sentence, plan)


class SentenceEditor(QObject):
    """The commands on the sentence at the output pane's cursor."""

    typed = Signal(object, str)
    """The cursor's spot after an edit within one sentence, and that sentence before it."""
    changed = Signal()

    def rewrite(self, cursor: Spot, wording: str, is_tried: bool) -> None:
        """A wording that is only tried stays out of the memory until it is confirmed."""
        raise NotImplementedError

    def confirm(self) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        raise NotImplementedError

    def dismiss_flags(self) -> None:
        raise NotImplementedError

    def undo(self) -> None:
        raise NotImplementedError

    def redo(self) -> None:
        raise NotImplementedError
