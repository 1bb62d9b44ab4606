"""The glossaries as the window uses them: read when their file changes, not at each key."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from tulkki.errors import StoreError, describe
from tulkki.storage import paths
from tulkki.user import glossaries
from tulkki.user.glossaries import GlossaryEntry
from tulkki.user.glossary import Glossary


class StoredGlossaries(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._read: dict[tuple[str, str], Glossary] = {}
        self._stamp: object = None

    def of(self, source: str, target: str) -> Glossary:
        if (stamp := _stamp()) != self._stamp:
            self._read, self._stamp = {}, stamp
        if (source, target) not in self._read:
            try:
                self._read[source, target] = Glossary(glossaries.load(source, target))
            except (StoreError, OSError) as error:
                self._read[source, target] = Glossary()
                self.failed.emit(describe(error))
        return self._read[source, target]

    def change(
        self,
        source: str,
        target: str,
        added: Sequence[GlossaryEntry],
        removed: Sequence[GlossaryEntry],
    ) -> None:
        """From the file as it is now, so that a failed read can't pass for an empty glossary."""
        gone = {entry.term for entry in (*added, *removed)}
        kept = [entry for entry in glossaries.load(source, target) if entry.term not in gone]
        glossaries.save(source, target, [*kept, *added])
        self._read = {}
        self.changed.emit()


def _stamp() -> object:
    try:
        status = paths.glossaries_file().stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
