"""From the shortcut to the pop-up, and from its buttons back to the other program."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QClipboard, QGuiApplication

from tulkki.gui.common import clipboard
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.common.context import Context
from tulkki.gui.desktop import platforms
from tulkki.gui.popup.other_program import OtherProgram
from tulkki.gui.popup.popup_translation import PopupTranslation
from tulkki.gui.popup.popup_window import PopupWindow
from tulkki.gui.popup.steps import StepRunner, Steps, until
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr

MAX_CHARS = 20_000
_FOCUS_SECONDS, _OFFER_SECONDS = 1, 0.3
_NOTHING = Copied("")


class Popup(QObject):
    """Reads the selection, shows its translation, and does what the buttons say."""

    opened = Signal(object, object)
    """The main window is to take this `Copied`, with its two languages if they are known."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._settings, self._windows = context.settings, platforms.other_windows()
        self.window = window = PopupWindow()
        self.translation = PopupTranslation(context, window)
        self.steps = StepRunner(self)
        self._program: OtherProgram | None = None
        self._selected = _NOTHING
        window.copy_asked.connect(partial(self.translation.when_finished, self._copy))
        window.replace_asked.connect(partial(self.translation.when_finished, self._replace))
        window.open_asked.connect(self._open)
        window.dismissed.connect(self._go_back)
        window.left.connect(self._note_left)

    def get_ready(self) -> None:
        self.window.ensurePolished()
        self.translation.get_ready()

    def translate_selection(self) -> None:
        if self.window.isActiveWindow():
            self._go_back()
        else:
            self.steps.run(self._translating())

    def close(self) -> None:
        self.steps.stop()
        self._put_away()
        self.window.deleteLater()

    def _translating(self) -> Steps[None]:
        self._put_away()
        program = self._program = OtherProgram(self._windows) if self._windows else None
        self.window.replace_button.setVisible(bool(program and program.takes_keys))
        if not program:
            self._show((yield from self._read_once_focused()))
        elif QGuiApplication.clipboard().supportsSelection():
            self._show(clipboard.read_unless_secret(QClipboard.Mode.Selection))
        elif program.takes_keys:
            self._show((yield from program.selection()))
        else:
            self._show(clipboard.read_unless_secret(), _permission_advice())
        yield from self._appearing()

    def _read_once_focused(self) -> Steps[Copied | None]:
        """Wayland shows the selection only to the window that has the focus."""
        self.window.prepare("Tulkki", " ", self._settings.zoom)
        yield from self._appearing()
        has_selection = QGuiApplication.clipboard().supportsSelection()
        mode = QClipboard.Mode.Selection if has_selection else QClipboard.Mode.Clipboard
        yield from until(lambda: clipboard.read_unless_secret(mode) != _NOTHING, _OFFER_SECONDS)
        return clipboard.read_unless_secret(mode)

    def _appearing(self) -> Steps[None]:
        window = self.window
        yield from until(lambda: not window.is_still_leaving, _FOCUS_SECONDS)
        window.appear()
        yield from until(window.windowHandle().isExposed, _FOCUS_SECONDS)
        if self._windows and window.isVisible() and not window.isActiveWindow():
            self._windows.bring_own_to_front(window.winId())
        yield from until(lambda: window.isActiveWindow() or window.isHidden(), _FOCUS_SECONDS)

    def _show(self, selected: Copied | None, caution: str = "") -> None:
        self._selected, problem = selected or _NOTHING, _problem_with(selected)
        formatted = None if problem else self._selected.formatted()
        text = "" if problem else formatted.text if formatted else self._selected.without_pictures
        if self._selected.has_picture and not self.window.replace_button.isHidden():
            caution = tr("The selection has a picture, which Replace would take out.")
        if text:
            self.translation.start(text, formatted, caution)
        self.window.prepare("Tulkki", text, self._settings.zoom)
        self.window.say("\n".join(filter(None, [problem, "" if text else caution])))

    def _copy(self, translation: Copied) -> None:
        clipboard.copy(*translation)
        self._go_back()

    def _replace(self, translation: Copied) -> None:
        if self._program and self._program.takes_keys and not self.steps.is_busy:
            self.steps.run(self._replacing(self._program, translation))

    def _replacing(self, program: OtherProgram, translation: Copied) -> Steps[None]:
        original = self._selected
        if not (yield from program.keys_let_go()) or self.window.isHidden():
            return
        self.window.hide()
        obstacle = yield from program.replace(
            original, _spaced_like(original.without_pictures, translation)
        )
        if not obstacle:
            self._put_away()
            return
        if isinstance(obstacle, str):
            self.window.say(obstacle)
        else:  # translated again with its formatting; a picture's loss is told first
            self._show(obstacle)
            if original.has_picture or not obstacle.has_picture:
                self.translation.then(lambda again: self.steps.run(self._replacing(program, again)))
        yield from self._appearing()

    def _open(self) -> None:
        selected, pair = self._selected, self.translation.pair
        self._put_away()
        self.opened.emit(selected, pair)

    def _note_left(self) -> None:
        """The focus comes and goes while the window appears, or makes way for a paste."""
        if not self.steps.is_busy:
            self._put_away()

    def _go_back(self) -> None:
        self._put_away()
        if self._program:
            self._program.bring_back()

    def _put_away(self) -> None:
        """Nothing of the text stays."""
        self.window.hide()
        self.translation.stop()
        self.window.pane.set_parts([])
        self._selected = _NOTHING


def _problem_with(selected: Copied | None) -> str:
    if selected is None:
        return tr("That was not translated: the program that it came from marked it as secret.")
    if len(selected.text) > MAX_CHARS:
        return tr("That is too long for this window. Open it in Tulkki.")
    return "" if has_letters(selected.text) else tr("Select some text first.")


def _permission_advice() -> str:
    return tr(
        "Tulkki reads what you copied last. To let it read and replace a selection, allow it"
        " under Privacy & Security, Accessibility."
    )


def _spaced_like(original: str, translation: Copied) -> Copied:
    """HTML drops the spaces at a selection's ends, which part it from its neighbours."""
    if not translation.html:
        return translation
    lead, _, trail = original.partition(original.strip())
    before, after = ("&nbsp;" if each == " " else "" for each in (lead, trail))
    head, _, body = translation.html.partition(">")
    return Copied(lead + translation.text.strip() + trail, f"{head}>{before}{body}{after}")
