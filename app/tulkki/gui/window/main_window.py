"""The main window: a language bar, banners, two panes, and the commands that join them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from tulkki.errors import EXPECTED, describe
from tulkki.formats.table import BY_ENDING, PICTURE_ENDINGS
from tulkki.gui.common import phrases
from tulkki.gui.common.banner import Banner
from tulkki.gui.common.context import Context
from tulkki.gui.common.theme import choose_appearance, icon
from tulkki.gui.common.widgets import column, confirm, open_dialog, set_size
from tulkki.gui.desktop.desktop import Desktop
from tulkki.gui.desktop.local_service import LocalService
from tulkki.gui.desktop.platforms import is_wayland
from tulkki.gui.desktop.service_switch import ServiceSwitch
from tulkki.gui.dialogs.about_dialog import AboutDialog
from tulkki.gui.dialogs.error_dialog import ErrorDialog
from tulkki.gui.dialogs.glossary_dialog import GlossaryDialog
from tulkki.gui.dialogs.memory_dialog import MemoryDialog
from tulkki.gui.dialogs.preferences_dialog import PreferencesDialog
from tulkki.gui.files.file_queue import FileQueue
from tulkki.gui.files.file_row import FileRow
from tulkki.gui.panes.history import HistoryKeeper
from tulkki.gui.panes.pane_editor import PaneEditor
from tulkki.gui.panes.source_pane import local_files
from tulkki.gui.panes.text_cards import TextCards
from tulkki.gui.panes.text_keeper import TextKeeper
from tulkki.gui.picker.installer import Installer
from tulkki.gui.picker.model_banner import ModelBanner
from tulkki.gui.picker.model_dialog import ModelDialog
from tulkki.gui.pictures.capture import Capture
from tulkki.gui.pictures.picture_reader import PictureReader
from tulkki.gui.pictures.portal import portal_screenshot
from tulkki.gui.review.open_reviews import OpenReviews
from tulkki.gui.tools.editing_tools import GLOSSARY_KEYS, EditingTools
from tulkki.gui.window.from_anywhere import FromAnywhere
from tulkki.gui.window.language_bar import LanguageBar
from tulkki.gui.window.language_warning import LanguageWarning
from tulkki.gui.window.profile_button import PROFILE_KEYS
from tulkki.messages import tr
from tulkki.models.loaded import BrokenModel
from tulkki.session import Session
from tulkki.user.memory import TextPair

LARGE_TEXT_CHARS = 100_000
_NARROW_PIXELS = 700


class MainWindow(QWidget):
    """Puts the parts together around one session."""

    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("Tulkki")
        self.setWindowIcon(icon("tulkki"))
        self.setAcceptDrops(True)
        self.context = context = Context(session, self)
        self.selection, self.settings = session.selection, session.settings
        self.installer = Installer(context)
        self.bar = LanguageBar(context, self.swap, self._ask_for_files, self.open_models)
        self.banner, self.notice = ModelBanner(context, self.installer), Banner()
        self.cards = TextCards(context)
        self.source, self.output, self.live = self.cards.source, self.cards.output, self.cards.live
        self.files = FileQueue(context, self.installer)
        self.reviews = OpenReviews(context, self.files, self)
        self.language_warning = LanguageWarning(self.live)
        self.pictures, self.capture = (
            PictureReader(context, self.source, self.installer),
            Capture(self),
        )
        banners = self.banner, self.language_warning, self.pictures, self.notice
        layout = column(self.bar, *banners, self.cards, self.files, grow=self.cards)
        layout.setContentsMargins(18, 12, 18, 18)
        layout.setSpacing(10)
        self.setLayout(layout)
        self.setMinimumWidth(400)
        self.editor = PaneEditor(self.output, self.live)
        self.tools = EditingTools(
            self.source, self.output, self.live, self.editor, self.open_glossary
        )
        layout.insertWidget(layout.indexOf(self.cards) + 1, self.tools.match_card)
        self.history = HistoryKeeper(self.live)
        self.desktop = Desktop(self, self.source, context, self.ask_to_quit)
        self.anywhere = FromAnywhere(context, self.desktop, self.capture_screen)
        self.keeper = TextKeeper(self.source, self.live)
        self.service = LocalService(context, self)
        self.error_dialog = ErrorDialog(context, self)
        self._is_large = self._is_quitting = False
        self._swapped = ("", "")
        self._connect()
        self._add_commands()

        set_size(self, 1080, 640)
        self.restoreGeometry(QByteArray.fromBase64(self.settings.geometry.encode()))
        context.warn_of_settings(session.settings_file.problem)
        self.reviews.offer_unfinished(self.notice)
        self.source.setFocus()
        self.keeper.restore()
        self.anywhere.follow_settings()
        self.live.translate()  # loads the model before the first paste

    def _connect(self) -> None:
        self.source.file_dropped.connect(self.open_file)
        self.context.changed.connect(self._save_settings_once_shown)
        self.live.progressed.connect(self._advise_on_size)
        self.live.started.connect(self.banner.note_working)
        self.installer.succeeded.connect(self.live.translate)  # it may have mended the model in use
        self.editor.changed.connect(self.cards.show_progress)
        self.editor.changed.connect(self.history.note)
        self.editor.changed.connect(self.keeper.note)
        self.banner.failed_elsewhere.connect(self._show_download_failure)
        self.live.failed.connect(self._show_failure)
        self.files.starting.connect(self.live.memory.save)
        self.source.image_dropped.connect(self.pictures.read_image)
        self.capture.captured.connect(self.pictures.read_image)
        self.cards.capture_asked.connect(self.capture_screen)
        self.context.warned.connect(self.warn)
        self.desktop.refused.connect(partial(self.warn, tr("The clipboard was not translated")))

    def _add_commands(self) -> None:
        add, zoom = self.bar.add_command, self.cards.zoom
        add(tr("Capture a part of the screen"), self.capture_screen, "Ctrl+Shift+P")
        add(tr("Reviews…"), self.reviews.show_list, "Ctrl+E")
        add(tr("Glossary…"), self.open_glossary, GLOSSARY_KEYS)
        add(tr("Memory and history…"), self.open_memory, "Ctrl+Shift+M")
        add(tr("Profiles…"), self.bar.profile.open_profiles, PROFILE_KEYS)
        add(tr("Preferences…"), self.open_preferences, "Ctrl+,")
        self.bar.menu.addSeparator()
        add(tr("Larger text"), partial(zoom, 1), "Ctrl++", "Ctrl+=")
        add(tr("Smaller text"), partial(zoom, -1), "Ctrl+-")
        add(tr("Usual size"), partial(zoom, None), "Ctrl+0")
        self.bar.menu.addSeparator()
        add(tr("Keyboard shortcuts"), self.open_shortcuts, "F1")
        add(tr("About Tulkki"), self.open_about)
        add(tr("Quit"), self.ask_to_quit, "Ctrl+Q")
        for keys, action in (
            ("Esc", self.live.stop),
            ("Ctrl+Return", self.live.translate),
            ("Ctrl+Enter", self.live.translate),
            ("F6", self._switch_panes),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(action)

    def swap(self) -> None:
        """A finished translation becomes the text; undo brings the original back."""
        text, (original, swapped_in) = self.source.text(), self._swapped
        if self.live.is_complete and self.live.text and self.live.text.finished:
            self._swapped = text, self.live.text.text()
            self.source.replace_text(self.live.formats.translation() or self._swapped[1])
        elif text == swapped_in:  # swapped back before the translation was ready
            self._swapped = swapped_in, original
            self.source.replace_text(original)
        self.selection.swap()

    def open_file(self, path: Path) -> FileRow | None:
        """A folder's rows follow, and a picture's text goes into the source pane."""
        if path.is_dir():
            self.files.add_folder(path)
        elif path.suffix.lower() in PICTURE_ENDINGS:
            self.pictures.read_file(path)
        else:
            return self.files.add(path)
        return None

    def capture_screen(self) -> None:
        if is_wayland():
            self.desktop.show_if_hidden()
            self.pictures.read(portal_screenshot)
        else:
            self.capture.start()

    def open_models(self) -> ModelDialog:
        self.selection.rescan()  # the command line may have changed them
        return open_dialog(ModelDialog(self.context, self.installer, self))

    def open_preferences(self) -> PreferencesDialog:
        refusal, switch = self.desktop.shortcuts.problem, ServiceSwitch(self.service)
        dialog = PreferencesDialog(self.context, refusal, self, switch)
        dialog.rejected.connect(switch.revert)
        dialog.accepted.connect(self._follow_preferences)
        return open_dialog(dialog)

    def open_glossary(self) -> GlossaryDialog | None:
        source, target = self.selection.source, self.selection.target
        if not source:
            self.warn(tr("A glossary is for two languages"), tr("choose the source language first"))
            return None
        term, profile = self.tools.selected_term(), self.context.session.profile_key
        dialog = GlossaryDialog(self.context, (source, target), term, self, profile)
        dialog.changed.connect(self.live.translate)
        return open_dialog(dialog)

    def open_memory(self) -> MemoryDialog:
        self.live.memory.save()
        self.history.save()
        dialog = MemoryDialog(self.context, self)
        dialog.changed.connect(self._reread_memory)
        dialog.reopened.connect(self._reopen)
        return open_dialog(dialog)

    def open_shortcuts(self) -> QDialog:
        from tulkki.gui.dialogs.shortcuts_dialog import ShortcutsDialog
        from tulkki.gui.window.key_list import key_groups

        return open_dialog(ShortcutsDialog(key_groups(self.settings), self))

    def open_about(self) -> AboutDialog:
        return open_dialog(AboutDialog(self.selection.route, self))

    def warn(self, heading: str, detail: str) -> None:
        dismiss = (tr("Dismiss"), self.notice.hide)
        self.notice.say(heading, phrases.sentence(detail), dismiss, problem=True, quiet=True)

    def quit(self) -> None:
        """Unlike closing, never into the tray, and without a question."""
        self._is_quitting = True
        self.desktop.leave()
        self.close()

    def ask_to_quit(self) -> None:
        if not self.keeper.would_lose_corrections:
            self.quit()
            return
        self.desktop.show_if_hidden()
        question = tr(
            "Some of your corrections are not in the memory, and will be lost if you quit."
            " Preferences can keep the text and its corrections for the next start."
        )
        confirm(self, question, tr("Quit"), self.quit, tr("Cancel"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        for path in local_files(event.mimeData()):
            self.open_file(path)
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
        event.accept()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for part in (self.bar, self.cards, self.files):
            part.set_narrow(self.width() < _NARROW_PIXELS)

    def closeEvent(self, event: QCloseEvent) -> None:
        ends = not self.desktop.keeps_running
        if ends and not self._is_quitting and self.keeper.would_lose_corrections:
            event.ignore()
            self.ask_to_quit()
            return
        self.cards.speaker.stop()
        self.keeper.save()
        self.settings.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.context.save_settings()
        self.hide()
        if not ends:
            event.ignore()
            return
        self.history.save()
        self.desktop.leave()
        self.anywhere.close()
        self.live.close()
        self.files.stop()
        self.reviews.stop()
        self.installer.stop()
        self.service.stop()
        self.context.stop()
        self.closed.emit()

    def _ask_for_files(self) -> None:
        kinds = phrases.file_filter(tr("Documents"), BY_ENDING)
        for name in QFileDialog.getOpenFileNames(self, tr("Translate documents"), "", kinds)[0]:
            if row := self.open_file(Path(name)):
                row.setFocus()

    def _follow_preferences(self) -> None:
        choose_appearance(self.settings.appearance)
        self.anywhere.follow_settings()
        self.keeper.save()
        self.selection.refresh()

    def _switch_panes(self) -> None:
        (self.output if self.source.hasFocus() else self.source).setFocus()

    def _reread_memory(self) -> None:
        self.live.memory.reread(self.live.translate)
        self.context.save_settings()

    def _reopen(self, unit: TextPair) -> None:
        self.selection.choose(unit.source_language, unit.target_language)
        self.source.replace_text(unit.source)
        self.editor.reopen(unit.source, unit.target)

    def _save_settings_once_shown(self) -> None:
        if self.isVisible():
            self.context.save_settings()

    def _advise_on_size(self) -> None:
        was_large = self._is_large
        self._is_large = self.source.document().characterCount() > LARGE_TEXT_CHARS
        if self._is_large and not was_large:
            detail = tr("Save it as a file and drop that here: it is quicker, and can be resumed.")
            self.notice.say(
                tr("This is a long text"), detail, (tr("Dismiss"), self.notice.hide), quiet=True
            )
        elif was_large and not self._is_large:
            self.notice.hide()

    def _show_download_failure(self, model_id: str, error: Exception) -> None:
        if not any(dialog.isVisible() for dialog in self.findChildren(ModelDialog)):
            self.warn(
                tr("{model} could not be installed", model=phrases.short_name(model_id)),
                describe(error),
            )

    def _show_failure(self, error: Exception) -> None:
        if isinstance(error, BrokenModel):
            self.banner.note_broken(error)
        elif isinstance(error, EXPECTED):
            self.warn(tr("The text could not be translated"), describe(error))
