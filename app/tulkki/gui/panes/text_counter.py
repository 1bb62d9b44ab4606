"""Telling an edit of a text from another text in its place, also across undo and redo."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextDocument


class TextCounter(QObject):
    """Numbers the texts of a document: an edit keeps the number, a replacement changes it."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._document = document
        self._numbers = count(1)
        self._replacements: list[tuple[int, int]] = []
        """The depth of the undo stack before each, and its number."""
        self._depth = 0
        document.undoCommandAdded.connect(self._drop_undone)
        document.contentsChanged.connect(self._note_depth)

    @property
    def number(self) -> int:
        depth = self._document.availableUndoSteps()
        return next((number for before, number in self._replacements[::-1] if before < depth), 0)

    @contextmanager
    def replacing(self) -> Iterator[None]:
        before = self._document.availableUndoSteps()
        yield
        if self._document.availableUndoSteps() > before:
            self._replacements.append((before, next(self._numbers)))

    def _drop_undone(self) -> None:
        self._replacements = [each for each in self._replacements if each[0] < self._depth]

    def _note_depth(self) -> None:
        self._depth = self._document.availableUndoSteps()
