"""The main window: a language bar, banners, and two panes."""

from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeySequence,
    QShortcut,
)
from PySide6.QtWidgets import QDialog, QFileDialog, QFrame, QGridLayout, QLayout, QWidget

from tulkki.errors import EXPECTED, describe
from tulkki.formats.opening import SUFFIXES
from tulkki.gui import widgets, wording
from tulkki.gui.banner import Banner
from tulkki.gui.choice import Choice
from tulkki.gui.file_queue import FileQueue, FileRow
from tulkki.gui.installer import Installer
from tulkki.gui.language_button import LanguageButton
from tulkki.gui.live_translation import LiveTranslation
from tulkki.gui.model_banner import ModelBanner
from tulkki.gui.model_dialog import ModelDialog
from tulkki.gui.panes import OutputPane, SourcePane, local_files
from tulkki.gui.preferences_dialog import PreferencesDialog
from tulkki.gui.theme import icon
from tulkki.gui.widgets import STRETCH, column, icon_button, row
from tulkki.store import languages
from tulkki.store.loaded import BrokenModel
from tulkki.store.settings import DETECT, SettingsFile

LARGE_TEXT_CHARS = 100_000
_COPIED_MS = 2500


class MainWindow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Tulkki")
        self.setWindowIcon(icon("tulkki"))
        self._file = SettingsFile()
        self.choice = Choice(self._file.settings, self)
        self.installer = Installer(self)
        self.source, self.output = SourcePane(), OutputPane()
        self.live = LiveTranslation(self.source, self.output, self.choice)
        self.banner, self.notice = ModelBanner(self.choice, self.installer), Banner()
        self.files = FileQueue(self.choice, self.installer, self.live.idle)
        self.setAcceptDrops(True)
        self._is_large = False
        self._swapped = ("", "")
        self._copied = QTimer(self, singleShot=True, interval=_COPIED_MS)
        self._make_controls()
        self._lay_out()

        self.source_language.chosen.connect(self.choice.choose_source)
        self.target_language.chosen.connect(self.choice.choose_target)
        self.source.file_dropped.connect(self.open_file)
        self.choice.changed.connect(self._show_choice)
        self.live.progressed.connect(self._show_progress)
        self.live.started.connect(self.banner.note_working)
        self.banner.failed_elsewhere.connect(self._show_download_failure)
        self.live.failed.connect(self._show_failure)
        self.installer.succeeded.connect(self.live.translate)  # it may have mended the model in use
        self._copied.timeout.connect(self._show_progress)
        for keys, action in (
            ("Esc", self.live.stop),
            ("Ctrl+Return", self.live.translate),
            ("Ctrl+Enter", self.live.translate),
            ("Ctrl+Q", self.close),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(action)

        self.resize(1080, 640)
        self.restoreGeometry(QByteArray.fromBase64(self._file.settings.geometry.encode()))
        if self._file.problem:
            self.warn("There is a problem with the settings", self._file.problem)
        self._show_choice()
        self.source.setFocus()
        self.live.translate()  # loads the model before the first paste

    def _make_controls(self) -> None:
        favourites = self.choice.favourites
        self.source_language = LanguageButton(
            "Translate from", favourites, (DETECT, "Detect language")
        )
        self.target_language = LanguageButton("Translate into", favourites, None)
        for each, keys in ((self.source_language, "Ctrl+1"), (self.target_language, "Ctrl+2")):
            each.setObjectName("language")
            widgets.set_keys(each, each.accessibleName(), keys)
        self.swap_button = icon_button("swap", "Swap languages", "Ctrl+Shift+S", self.swap)
        self.open_button = icon_button(
            "file", "Translate a document", "Ctrl+O", self._ask_for_files, "Open file"
        )
        self.models_button = icon_button("models", "Models", "Ctrl+M", self.open_models, "Models")
        self.preferences_button = icon_button(
            "preferences", "Preferences", "Ctrl+,", self.open_preferences
        )
        self.clear_button = icon_button("clear", "Clear the text", "Ctrl+L", self._clear, "Clear")
        self.copy_button = icon_button(
            "copy", "Copy the translation", "Ctrl+Shift+C", self.copy, "Copy"
        )
        self.warnings_button = widgets.button("", self.output.show_next_warning, "flat")
        widgets.set_keys(self.warnings_button, "Go to the next doubtful sentence", "F8")
        self.count, self.status = widgets.status_label(), widgets.status_label()
        self.progress = widgets.ProgressLine()

    def _lay_out(self) -> None:
        source_foot = row(self.count, self.clear_button, grow=self.count)
        output_foot = row(self.status, self.warnings_button, self.copy_button, grow=self.status)
        bar = QGridLayout()
        bar.addLayout(row(self.source_language, STRETCH, self.open_button), 0, 0)
        bar.addWidget(self.swap_button, 0, 1)
        bar.addLayout(
            row(self.target_language, STRETCH, self.models_button, self.preferences_button), 0, 2
        )
        for side in (0, 2):
            bar.setColumnStretch(side, 1)
        panes = row(
            _card("card", self.source, source_foot),
            _card("quietCard", self.output, self.progress, output_foot),
        )
        for side in (0, 1):
            panes.setStretch(side, 1)
        panes.setSpacing(14)
        layout = column(bar, self.banner, self.notice, panes, self.files, grow=panes)
        layout.setContentsMargins(18, 12, 18, 18)
        layout.setSpacing(10)
        self.setLayout(layout)

    def swap(self) -> None:
        """A finished translation becomes the text; undo brings the original back."""
        text, (original, swapped_in) = self.source.text(), self._swapped
        if self.live.is_complete and self.live.sheet and self.live.sheet.finished:
            self._swapped = text, self.live.sheet.text()
            self.source.replace_text(self._swapped[1])
        elif text == swapped_in:  # swapped back before the translation was ready
            self._swapped = swapped_in, original
            self.source.replace_text(original)
        self.choice.swap()

    def copy(self) -> None:
        if self.live.sheet and self.live.sheet.finished:
            QGuiApplication.clipboard().setText(self.live.sheet.text())
            self._copied.start()
            unfinished = ", but not all of it is translated yet" * (not self.live.is_complete)
            self.status.setText(f"Copied{unfinished}")

    def open_file(self, path: Path) -> FileRow:
        return self.files.add(path, self.live.request())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        for path in local_files(event.mimeData()):
            self.open_file(path)
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
        event.accept()

    def open_models(self) -> ModelDialog:
        self.choice.rescan()  # the command line may have changed them
        dialog = ModelDialog(self.choice, self.installer, self)
        _open(dialog)
        return dialog

    def open_preferences(self) -> PreferencesDialog:
        dialog = PreferencesDialog(self.choice.settings, self)
        dialog.accepted.connect(self.choice.refresh)
        _open(dialog)
        return dialog

    def warn(self, heading: str, detail: str) -> None:
        dismiss = ("Dismiss", self.notice.hide)
        self.notice.say(heading, wording.sentence(detail), dismiss, problem=True, quiet=True)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.choice.settings.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self._save_settings()
        self.hide()
        self.live.close()
        self.files.stop()
        self.installer.stop()
        super().closeEvent(event)

    def _ask_for_files(self) -> None:
        kinds = f"Documents ({' '.join('*' + each for each in SUFFIXES)});;All files (*)"
        for name in QFileDialog.getOpenFileNames(self, "Translate documents", "", kinds)[0]:
            self.open_file(Path(name))

    def _clear(self) -> None:
        self.source.replace_text("")

    def _save_settings(self) -> None:
        try:
            self._file.save()
        except OSError as error:
            self.warn("The settings can't be saved", describe(error))

    def _show_choice(self) -> None:
        choice = self.choice
        note = " (detected)" if choice.detects and choice.source else ""
        self.source_language.show_language(choice.source or DETECT, note)
        self.target_language.show_language(choice.target)
        self.source.set_language(choice.source)
        self.output.set_language(choice.target)
        self.swap_button.setEnabled(choice.source is not None)
        self._show_progress()
        if self.isVisible():
            self._save_settings()

    def _show_progress(self) -> None:
        live, characters = self.live, self.source.document().characterCount() - 1
        self.count.setText(
            f"{characters:,} character{'s' * (characters > 1)}" if characters else ""
        )
        self.clear_button.setEnabled(characters > 0)
        self.copy_button.setEnabled(bool(live.sheet and live.sheet.finished))
        self.progress.show_share(live.share)
        flagged = live.sheet.flagged if live.sheet else 0
        self.warnings_button.setVisible(flagged > 0)
        self.warnings_button.setText(f"{flagged:,} to check")
        if not self._copied.isActive():
            self.status.setText(live.status or self._route_name())
        was_large, self._is_large = self._is_large, characters > LARGE_TEXT_CHARS
        if self._is_large and not was_large:
            detail = "Save it as a file and drop that here: it is quicker, and can be resumed."
            self.notice.say(
                "This is a long text", detail, ("Dismiss", self.notice.hide), quiet=True
            )
        elif was_large and not self._is_large:
            self.notice.hide()

    def _route_name(self) -> str:
        route = self.choice.route
        names = [wording.short_name(leg.models[0].id) for leg in route if leg.models[0].is_listed]
        through = f"Through {languages.name(route[0].target)} · " if len(route) > 1 else ""
        return through + " + ".join(names)

    def _show_download_failure(self, model_id: str, error: Exception) -> None:
        if not any(dialog.isVisible() for dialog in self.findChildren(ModelDialog)):
            self.warn(f"{wording.short_name(model_id)} could not be installed", describe(error))

    def _show_failure(self, error: Exception) -> None:
        if isinstance(error, BrokenModel):
            self.banner.note_broken(error)
        else:
            cause = describe(error) if isinstance(error, EXPECTED) else repr(error)
            self.warn("The text could not be translated", cause)


def _card(style: str, *items: QWidget | QLayout) -> QFrame:
    card = QFrame()
    card.setObjectName(style)
    layout = column(*items, grow=items[0])
    layout.setContentsMargins(16, 12, 8, 6)
    card.setLayout(layout)
    return card


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
