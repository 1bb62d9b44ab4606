"""Puts the editing tools together, and gives them the output pane's keys and clicks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from tulkki.gui.common.key_combinations import native_text
from tulkki.gui.common.widgets import MODIFIER_KEYS
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.gui.panes.shown_translation import SentenceEditor, ShownTranslation
from tulkki.gui.panes.source_pane import SourcePane
from tulkki.gui.tools.alternatives_menu import AlternativesMenu
from tulkki.gui.tools.completer import Completer
from tulkki.gui.tools.match_card import MatchCard
from tulkki.gui.tools.matcher import Matcher
from tulkki.messages import tr

ALTERNATIVES_KEYS = "Alt+Down"
CONFIRM_KEYS = "Ctrl+R"
FORGET_KEYS = "Ctrl+Shift+R"
DISMISS_KEYS = "Ctrl+D"
GLOSSARY_KEYS = "Ctrl+G"
_TYPE, _STANDARD = QEvent.Type, QKeySequence.StandardKey


class EditingTools(QObject):
    """The editor, the completer, the menu of alternatives, the matcher and the near match."""

    def __init__(
        self,
        source: SourcePane,
        output: OutputPane,
        live: ShownTranslation,
        editor: SentenceEditor,
        open_glossary: Callable[[], object],
    ) -> None:
        super().__init__(output)
        self._source, self._output, self._live = source, output, live
        self._open_glossary = open_glossary
        self.editor = editor
        self.completer = Completer(output, live, self.editor)
        self.menu = AlternativesMenu(output, live, self.editor, self.completer)
        self.matcher = Matcher(source, output, live)
        self.match_card = MatchCard(output, live, self.editor)
        self._is_clicking = False
        for watched in (output, output.viewport(), output.window()):
            watched.installEventFilter(self)
        for pane in (source, output):
            pane.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            pane.customContextMenuRequested.connect(partial(self.open_context_menu, pane))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._note_focus)

    def selected_term(self) -> tuple[str, str]:
        """What is selected in the pane in use, with its counterpart in the other."""
        term, form = self._source.selected(), self._output.selected()
        if self._output.hasFocus() and form:
            return term or self.matcher.counterpart, form
        return (term, form or self.matcher.counterpart) if term else ("", "")

    def open_context_menu(self, pane: SourcePane | OutputPane, point: QPoint) -> QMenu:
        self._dismiss()
        if not pane.textCursor().hasSelection():
            pane.setTextCursor(pane.cursorForPosition(point))
        menu = pane.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        standard = menu.actions()

        def add(text: str, keys: str, action: Callable[[], object], applies: object = True) -> None:
            entry = menu.addAction(f"{text}\t{native_text(keys)}", action)
            menu.insertAction(standard[0], entry)
            entry.setEnabled(bool(applies))

        corrected, spot = self._live.text, self._output.spot
        if pane is self._output and corrected and spot:
            add(tr("Other wordings"), ALTERNATIVES_KEYS, partial(self.menu.open, True))
            add(tr("Remember this sentence"), CONFIRM_KEYS, self.editor.confirm)
            is_own, is_flagged = corrected.state(spot.sentence), spot.sentence in corrected.flagged
            add(tr("Forget my wording"), FORGET_KEYS, self.editor.forget, is_own)
            add(tr("Dismiss the warning"), DISMISS_KEYS, self.editor.dismiss_flags, is_flagged)
            undoing = {"edit-undo": self.editor.undo, "edit-redo": self.editor.redo}
            for action in (each for each in standard if each.objectName() in undoing):
                action.setEnabled(True)
                action.triggered.connect(undoing[action.objectName()])
        term = pane.selected().strip()
        add(tr("Add selection to glossary…"), GLOSSARY_KEYS, self._open_glossary, term)
        menu.insertSeparator(standard[0])
        for delete in (each for each in standard if each.objectName() == "edit-delete"):
            menu.insertActions(delete, pane.actions())  # beside Paste
        menu.popup(pane.viewport().mapToGlobal(point))
        return menu

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and watched is self._output:
            return self._filter_key(event)
        if kind == _TYPE.Resize or kind == _TYPE.WindowDeactivate:
            self.menu.dismiss()
        elif isinstance(event, QInputMethodEvent):
            if event.preeditString() or event.commitString():
                self._dismiss()
            self._output.suggest(None)  # the two would share one place in the layout
        elif isinstance(event, QMouseEvent):
            self._note_mouse(event, watched is self._output.viewport())
        return False

    def _note_mouse(self, event: QMouseEvent, is_in_pane: bool) -> None:
        point, pane = event.position().toPoint(), self._output
        if event.type() in (_TYPE.MouseButtonPress, _TYPE.MouseButtonDblClick):
            is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
            self._is_clicking = is_in_pane and is_plain and event.type() == _TYPE.MouseButtonPress
            self._dismiss()
        elif event.type() == _TYPE.MouseButtonRelease and self._is_clicking:
            self._is_clicking, caret = False, pane.cursorRect()
            reach = caret.height() // 2  # a click in the empty space also puts the cursor by a word
            if caret.adjusted(-reach, 0, reach, 0).contains(point) and not pane.selected():
                self.menu.open(by_keyboard=False)

    def _filter_key(self, event: QKeyEvent) -> bool:
        action = self._action_for(event)
        if event.type() == _TYPE.ShortcutOverride and action:
            event.accept()
            return True
        if event.type() != _TYPE.KeyPress or event.key() in MODIFIER_KEYS:
            return False
        if action:
            return action() is not False
        self.menu.dismiss()
        return False

    def _action_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        keys, is_offering = QKeySequence(event.keyCombination()), self.completer.is_offering
        if event.matches(_STANDARD.Undo) or event.matches(_STANDARD.Redo):
            return self.editor.undo if event.matches(_STANDARD.Undo) else self.editor.redo
        for own, command in (
            ("Ctrl+Y", self.editor.redo),
            (ALTERNATIVES_KEYS, partial(self.menu.open, True)),
            (CONFIRM_KEYS, self.editor.confirm),
            (FORGET_KEYS, self.editor.forget),
            (DISMISS_KEYS, self.editor.dismiss_flags),
        ):
            if keys == QKeySequence(own):
                return command
        if event.key() == Qt.Key.Key_Escape and (is_offering or self.menu.isVisible()):
            return self._dismiss
        if event.key() == Qt.Key.Key_Down and self.menu.isVisible():
            return self.menu.enter
        if event.key() == Qt.Key.Key_Tab and is_offering:
            return self.completer.accept
        is_rtl = self._output.direction == Qt.LayoutDirection.RightToLeft
        onward = _STANDARD.MoveToPreviousWord if is_rtl else _STANDARD.MoveToNextWord
        return self.completer.accept_word if is_offering and event.matches(onward) else None

    def _dismiss(self) -> None:
        self.menu.dismiss()
        self.completer.dismiss()

    def _note_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new not in (self._output, self.menu.list):
            self._dismiss()
