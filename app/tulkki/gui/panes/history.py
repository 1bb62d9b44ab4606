"""Notes finished translations in the history, if the user has turned that on."""

from PySide6.QtCore import QObject, QTimer

from tulkki.editing.corrected_text import is_alike
from tulkki.gui.panes.live_translation import LiveTranslation
from tulkki.messages import tr
from tulkki.translation.plan import Plan
from tulkki.user.memory import TextPair

MAX_CHARS = 100_000
_PAUSE_MS = 2000


class HistoryKeeper(QObject):
    """A text that is being edited keeps one entry."""

    def __init__(self, live: LiveTranslation) -> None:
        super().__init__(live)
        self._live, self._settings = live, live.context.settings
        self._latest: TextPair | None = None
        self._is_saved = True
        self._plan: Plan | None = None
        """Of the latest text."""
        self._entry: list[int | None] = [None]
        """The ids that the text's entry has had, which the writer's thread adds to."""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)
        live.progressed.connect(self.note)

    def note(self) -> None:
        corrected, latest = self._live.text, self._latest
        if not (self._settings.history and self._live.is_complete and corrected):
            return
        text = corrected.document.source
        if len(text) > MAX_CHARS:
            return
        unit = TextPair(*corrected.plan.pair, text, corrected.text())
        goes_on = latest and latest[:2] == unit[:2] and _is_edit(latest.source, text)
        is_elsewhere = self._plan and self._plan.profile != corrected.plan.profile
        if is_elsewhere and latest and latest.source and text and _is_edit(latest.source, text):
            return  # a text that was left in the pane belongs to the profile that it came in
        if is_elsewhere or not goes_on:
            self.save()
            self._entry = [None]
        if is_elsewhere or unit != latest:
            self._latest, self._is_saved = unit, not corrected.finished
            self._plan = corrected.plan
            self._pause.start()

    def save(self) -> None:
        unit, entry, plan, context = self._latest, self._entry, self._plan, self._live.context
        if unit and plan and not self._is_saved and self._settings.history:
            context.writer.do(
                lambda: entry.append(
                    context.session.memory_of(plan).note_in_history(unit, entry[-1])
                ),
                on_error=context.complaint(tr("There is a problem with the history")),
            )
        self._is_saved = True


def _is_edit(old: str, new: str) -> bool:
    return new.startswith(old) or is_alike(old, new)
