"""Reading a pane aloud."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QProcess
from PySide6.QtWidgets import QPushButton

from tulkki.gui.common.context import Context
from tulkki.gui.common.theme import icon
from tulkki.gui.common.widgets import icon_button
from tulkki.gui.panes.pane import Pane
from tulkki.gui.panes.voices import Voices, as_spoken, find_voices
from tulkki.messages import tr


class Speaker(QObject):
    """One voice at a time. Voices are looked for when there is first something to read."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._voices: Voices | None = None
        self._has_looked = False
        self._buttons: dict[Pane, tuple[QPushButton, Callable[[], str | None]]] = {}
        self.speaking: Pane | None = None
        self._process = QProcess(self)
        self._process.setStandardOutputFile(QProcess.nullDevice())
        self._process.finished.connect(self._note_end)
        self._process.errorOccurred.connect(lambda _: self._note_end(1))

    def button_for(
        self, pane: Pane, language: Callable[[], str | None], purpose: str, keys: str
    ) -> QPushButton:
        """It reads the selection or else everything, and stops the reading."""
        button = icon_button("speak", purpose, keys, partial(self._toggle, pane))
        button.hide()
        self._buttons[pane] = button, language
        return button

    def refresh(self) -> None:
        for pane, (button, language) in self._buttons.items():
            has_text = not pane.document().isEmpty()
            if has_text and not self._has_looked:
                self._has_looked = True
                self._context.new_worker().do(find_voices, self._note_voices)
            can_speak = has_text and self._voices and self._voices.arguments(language() or "")
            button.setVisible(bool(can_speak))
            if self.speaking is pane and not can_speak:
                self.stop()

    def stop(self) -> None:
        if self.speaking and self._voices:
            self._set_speaking(None)
            self._process.kill()
            self._process.waitForFinished()
            if (speech := self._voices.speech).silencing:
                QProcess.startDetached(speech.program, speech.silencing)

    def _note_voices(self, voices: Voices | None) -> None:
        self._voices = voices
        self.refresh()

    def _toggle(self, pane: Pane) -> None:
        was_speaking, language = self.speaking is pane, self._buttons[pane][1]() or ""
        self.stop()
        if not was_speaking and self._voices and (arguments := self._voices.arguments(language)):
            self._set_speaking(pane)
            self._process.start(self._voices.speech.program, arguments)
            self._process.write(as_spoken(pane.selected() or pane.text()))
            self._process.closeWriteChannel()

    def _note_end(self, status: int) -> None:
        if self.speaking and status:
            detail = tr("The system's speech failed. Check its sound settings.")
            self._context.warned.emit(tr("The text could not be read aloud"), detail)
        self._set_speaking(None)

    def _set_speaking(self, speaking: Pane | None) -> None:
        self.speaking = speaking
        for pane, (button, _) in self._buttons.items():
            button.setIcon(icon("stop" if pane is speaking else "speak"))
