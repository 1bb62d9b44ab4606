"""The files being translated: a row each, under the panes."""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from tulkki import languages
from tulkki.errors import EXPECTED, PasswordNeeded, ReadOnlyFolder, describe
from tulkki.formats.structured import StructuredTextError
from tulkki.formats.table import BY_ENDING, PLAIN_TEXT, ColumnChoice
from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.progress import thinned
from tulkki.gui.common.saved_files import ask_where_to_save
from tulkki.gui.common.widgets import button, column, open_dialog
from tulkki.gui.files.column_picker import ColumnPicker
from tulkki.gui.files.file_row import FileRow
from tulkki.gui.picker.installer import Installer
from tulkki.messages import tr, translated
from tulkki.models.routes import Leg, RouteOffer
from tulkki.session import FileReport
from tulkki.session.files import Sample, columns_of
from tulkki.session.folders import documents_in
from tulkki.session.saving import name_beside
from tulkki.session.yielding import YieldingToken
from tulkki_engine import Cancelled, CancelToken

_MOST_HEIGHT = 200
MAX_FOLDER_FILES = 300


class FileQueue(QScrollArea):
    """Takes each row from its language, through its model, to its saved translation."""

    starting = Signal()
    """A file is about to read the memory."""
    review_wanted = Signal(object)

    def __init__(self, context: Context, installer: Installer) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr("Files"))
        self._context, self._installer = context, installer
        # A new file's language is shown at once, also while a long one is being translated.
        self._worker, self._reader = context.new_worker(), context.new_worker()
        self.rows: list[FileRow] = []
        self._is_narrow = False
        self.all_button = button(
            tr("Translate all"), lambda: self._approve(*self._ready()), "primary"
        )
        self._list = column()
        self._list.addWidget(self.all_button, alignment=Qt.AlignmentFlag.AlignRight)
        self._list.setContentsMargins(0, 0, 0, 0)
        holder = QWidget()
        holder.setLayout(self._list)
        self.setWidget(holder)
        self.hide()
        context.changed.connect(self._retry_waiting)
        installer.changed.connect(self._retry_waiting)

    def add(self, path: Path) -> FileRow:
        request = self._context.request()
        source = None if self._context.selection.detects else request.source
        entry = FileRow(path, replace(request, source=source, route=()), self._context.selection)
        entry.languages.chosen.connect(partial(self._choose, entry))
        entry.close_button.clicked.connect(self._tidy)
        entry.encoding_chosen.connect(partial(self._read_again, entry))
        entry.columns_wanted.connect(partial(self._offer_columns, entry))
        entry.review_wanted.connect(partial(self._review, entry))
        entry.set_narrow(self._is_narrow)
        self.rows.append(entry)
        self._list.insertWidget(1, entry)
        entry.show()
        self._start(entry)
        self._tidy()
        return entry

    def add_folder(self, folder: Path) -> None:
        warn = self._reader.relay(partial(self._context.warned.emit, tr("Not all was added")))

        def add_all(paths: list[Path]) -> None:
            if 0 < len(paths) <= MAX_FOLDER_FILES:
                for path in paths:
                    self.add(path)
                return
            many = tr(
                "it has more than {limit} documents; the command line takes any number",
                limit=MAX_FOLDER_FILES,
            )
            cause = many if paths else tr("it has no document to translate")
            self._context.warned.emit(tr("{name} was not added", name=folder.name), cause)

        found = documents_in(folder, warn)
        self._reader.do(lambda: list(islice(found, MAX_FOLDER_FILES + 1)), add_all)

    def stop(self) -> None:
        for cancel in (entry.cancel for entry in self.rows if entry.cancel):
            cancel.cancel()

    def set_narrow(self, is_narrow: bool) -> None:
        self._is_narrow = is_narrow
        for entry in self.rows:
            entry.set_narrow(is_narrow)
        self._tidy()

    def _tidy(self) -> None:
        for entry in [entry for entry in self.rows if entry.isHidden()]:
            self.rows.remove(entry)
            self._list.removeWidget(entry)
            entry.deleteLater()
        self.all_button.setVisible(are_several := len(self._ready()) > 1)
        height = (140 if self._is_narrow else 70) * len(self.rows) + (40 if are_several else 0)
        self.setFixedHeight(min(_MOST_HEIGHT, max(height, self._list.minimumSize().height())))
        self.setVisible(bool(self.rows))

    def _start(self, entry: FileRow) -> None:
        """Takes the row as far as it can go without the user."""
        source, target, entry.needed = entry.request.source or "", entry.request.target or "", []
        if not entry.is_detected:
            self._detect(entry)
            return
        offer = self._context.session.models.offer(source, target)
        entry.review_button.setVisible(bool(offer and not offer.missing))
        if not entry.is_approved:
            entry.languages.show_pair(source, target)
        if not offer:
            entry.say(
                tr(
                    "There is no model to be had for {pair}.",
                    pair=languages.pair_name(source, target),
                )
            )
        elif offer.missing:
            self._await_models(entry, offer, languages.pair_name(source, target))
        elif entry.is_approved:
            self._translate(entry, offer.legs)
        else:
            entry.say(tr("Ready to translate."), (tr("Translate"), partial(self._approve, entry)))
        self._tidy()

    def _ready(self) -> list[FileRow]:
        return [e for e in self.rows if e.languages.isVisibleTo(e) and not e.needed]

    def _approve(self, *entries: FileRow) -> None:
        for entry in entries:
            entry.is_approved = True
            self._installer.download(*entry.needed)
            self._start(entry)

    def _review(self, entry: FileRow) -> None:
        """The review takes over a translation that is under way."""
        entry.is_approved = entry.is_in_review = True
        if entry.cancel:
            entry.cancel.cancel()
        elif not entry.report:
            entry.say(tr("In review."))
        self.starting.emit()
        self.review_wanted.emit(entry)
        self._tidy()

    def _choose(self, entry: FileRow, source: str, target: str) -> None:
        entry.request = replace(entry.request, source=source, target=target)
        self._start(entry)

    def _begin_task(self, entry: FileRow) -> CancelToken:
        entry.cancel = YieldingToken(self._context.typist.idle)
        entry.say(tr("Waiting…"))
        return entry.cancel

    def _detect(self, entry: FileRow) -> None:
        def note_language(found: tuple[str, Sample]) -> None:
            language, entry.beginning = found[0], found[1].beginning
            entry.cancel, entry.is_detected, target = None, True, entry.request.target or ""
            entry.is_approved &= language != target and entry.request.source in (None, language)
            if language == target:
                target = self._context.selection.other_than(language)
            self._choose(entry, language, target)

        session, cancel = self._context.session, self._begin_task(entry)
        detect = partial(session.file_language, entry.path, entry.request, cancel)
        self._reader.do(detect, note_language, partial(self._note_failure, entry))

    def _translate(self, entry: FileRow, route: tuple[Leg, ...]) -> None:
        context, cancel = self._context, self._begin_task(entry)
        output = entry.chosen_output or entry.own_output
        self.starting.emit()
        entry.is_in_review, entry.report = False, None
        request = replace(entry.request, route=route)
        progress = thinned(self._worker.relay(entry.show_progress))

        def translate() -> FileReport:
            context.writer.idle.wait()
            cancel.check()
            return context.session.save_translation(entry.path, request, output, cancel, progress)

        def show(report: FileReport) -> None:
            entry.cancel = None
            entry.show_report(report)

        self._worker.do(translate, show, partial(self._note_failure, entry))

    def _note_failure(self, entry: FileRow, error: Exception) -> None:
        entry.cancel, again = None, partial(self._start, entry)
        if isinstance(error, Cancelled) and entry.is_in_review:
            entry.say(tr("In review."))
        elif isinstance(error, Cancelled):
            entry.say(tr("Cancelled."), (tr("Go on"), again))
        elif isinstance(error, PasswordNeeded):
            entry.ask_password(again)
        elif isinstance(error, StructuredTextError):
            cause = tr(
                "It is {kind}, whose structure a translation would ruin.",
                kind=translated(error.kind),
            )
            entry.say(cause, (tr("Read as plain text"), partial(self._read_as_plain_text, entry)))
        elif isinstance(error, EXPECTED if entry.chosen_output else ReadOnlyFolder):
            elsewhere = tr("Save as…"), partial(self._save_elsewhere, entry)
            entry.say(phrases.sentence(describe(error)), elsewhere)
        else:
            entry.say(phrases.cause_of(error), (tr("Try again"), again))

    def _save_elsewhere(self, entry: FileRow) -> None:
        path = entry.path
        ending = BY_ENDING.get(path.suffix.lower(), PLAIN_TEXT).saved_ending or path.suffix
        usual = name_beside(path, entry.request.target or "", ending)
        if chosen := ask_where_to_save(self.window(), usual, ending):
            entry.chosen_output = chosen
            self._start(entry)

    def _await_models(self, entry: FileRow, offer: RouteOffer, pair: str) -> None:
        needed = entry.needed = [each.id for each in offer.missing]
        if task := next(filter(None, map(self._installer.tasks.get, needed)), None):
            entry.say(tr("Getting a model: {status}", status=task.status))
        else:
            size = phrases.size(sum(each.megabytes for each in offer.missing) * 1e6)
            download = partial(self._approve, entry)
            entry.say(
                tr("{pair} needs a model.", pair=pair),
                (tr("Download (about {size})", size=size), download),
            )

    def _read_again(self, entry: FileRow, encoding: str) -> None:
        entry.request = replace(entry.request, encoding=encoding)
        self._start(entry)

    def _read_as_plain_text(self, entry: FileRow) -> None:
        entry.request = replace(entry.request, plain_text=True)
        self._start(entry)

    def _offer_columns(self, entry: FileRow) -> None:
        def choose(columns: tuple[str, ...]) -> None:
            if entry in self.rows and not entry.cancel:
                entry.request = replace(entry.request, columns=columns)
                self._start(entry)

        def show(choices: list[ColumnChoice]) -> None:
            open_dialog(ColumnPicker(self.window(), choices, choose))

        def fail(error: Exception) -> None:
            self._context.warned.emit(tr("The columns can't be shown"), describe(error))

        self._reader.do(partial(columns_of, entry.path, entry.request), show, fail)

    def _retry_waiting(self) -> None:
        for entry in (entry for entry in self.rows if entry.needed):
            self._start(entry)
