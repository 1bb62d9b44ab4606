"""The glossary editor for one language pair. Each change is saved at once."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QWidget

from tulkki import languages
from tulkki.errors import describe
from tulkki.formats.exchange.glossary_entry import (
    KEEP,
    entry_from,
    forms_text,
    made_exact,
    written_forms,
)
from tulkki.gui.common import phrases
from tulkki.gui.common.context import Context
from tulkki.gui.common.phrases import file_filter
from tulkki.gui.common.text_table import TextTable
from tulkki.gui.common.widgets import (
    STRETCH,
    button,
    column,
    confirm,
    label,
    row,
    search_box,
    set_size,
    while_open,
)
from tulkki.messages import tr, tr_count
from tulkki.session import exchange
from tulkki.user.glossaries import GlossaryStore
from tulkki.user.glossary import GlossaryEntry
from tulkki.user.profiles import DEFAULT


def _hint() -> str:
    return tr("Give words as a dictionary does: they are inflected. Put | between alternatives.")


class GlossaryDialog(QDialog):
    """Lists, adds, removes, imports and exports terms."""

    changed = Signal()
    """A change has been handed to the writer."""

    def __init__(
        self,
        context: Context,
        pair: tuple[str, str],
        proposal: tuple[str, str],
        parent: QWidget,
        profile: str,
    ) -> None:
        """`proposal` is a term and a form to fill the fields with."""
        super().__init__(parent)
        self._writer, self._pair = context.writer, pair
        self._profile = partial(context.session.profiles.get, profile)
        self._entries: Sequence[GlossaryEntry] = ()
        names = languages.name(pair[0]), languages.name(pair[1])
        title = languages.pair_name(*pair)
        if profile != DEFAULT:
            title += f" · {context.session.profiles.name_of(profile)}"
        self.setWindowTitle(tr("Glossary: {pair} – Tulkki", pair=title))
        set_size(self, 760, 520)
        self._shown: list[GlossaryEntry] = []
        self.term, self.forms = (
            search_box(tr("{language} term", language=names[0])),
            search_box(tr("In {language}", language=names[1])),
        )
        self.keep = QCheckBox(tr("Do not translate"))
        self.exact = QCheckBox(tr("Exact"))
        self.exact.setToolTip(tr("Find and use this term only as it is written here"))
        self.add_button = button(tr("Add"), self._add, "primary")
        self.add_button.setDefault(True)
        self.search = search_box(tr("Search the glossary"))
        self.table = TextTable(tr("Terms"), [*names, tr("Forms")])
        self.message = label(_hint(), "muted", wrap=True)
        self.remove_button = button(tr("Remove"), self._ask_to_remove)
        files = (
            button(tr("Import…"), self._ask_to_import),
            button(tr("Export…"), self._ask_to_export),
        )
        layout = column(
            row(self.term, self.forms, self.exact, self.keep, self.add_button),
            self.message,
            self.search,
            self.table,
            row(self.remove_button, *files, STRETCH, button(tr("Close"), self.accept)),
        )
        layout.setContentsMargins(18, 16, 18, 16)
        layout.setSpacing(10)
        self.setLayout(layout)
        self.keep.toggled.connect(self.forms.setDisabled)
        self.keep.toggled.connect(self.exact.setDisabled)
        self.term.textChanged.connect(self._name_the_button)
        self.search.textChanged.connect(self._fill)
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self.table.on_delete(self._ask_to_remove)
        self._fill()
        self._propose(*proposal)
        self._perform(_hint, self._add_known_forms)

    def _add_known_forms(self) -> None:
        known = next((e for e in self._entries if e.term == self.term.text()), None)
        if known and known.forms and not self.forms.isModified():
            forms = dict.fromkeys(filter(None, [*known.forms, self._proposed]))
            self.forms.setText(forms_text(forms))
            self.exact.setChecked(known.is_exact)
            self.forms.selectAll()

    def _propose(self, term: str, form: str) -> None:
        self.term.setText(" ".join(term.split()))
        self._proposed = " ".join(form.split())
        self.forms.setText(forms_text(filter(None, [self._proposed])))
        field = self.forms if term else self.term
        field.setFocus()
        field.selectAll()

    def import_file(self, path: Path) -> None:
        def work() -> str:
            said = exchange.import_glossary(self._store, path, *self._pair)
            return " ".join(map(phrases.sentence, said))

        self._perform(work)

    def export_file(self, path: Path) -> None:
        def work() -> str:
            exchange.export_glossary(self._store, path, *self._pair)
            return tr("Saved as {name}.", name=path.name)

        self._perform(work)

    @property
    def _store(self) -> GlossaryStore:
        """For the writer, which reports a profile that has been deleted meanwhile."""
        return self._profile().glossaries

    def _perform(self, work: Callable[[], str], then: Callable[[], object] = lambda: None) -> None:
        """On the writer's thread. `work` gives a message, and the list is then read again."""

        def show(outcome: tuple[str, Sequence[GlossaryEntry]]) -> None:
            message, self._entries = outcome
            self.message.setText(message)
            self._fill()
            then()

        def explain(error: Exception) -> None:
            self.message.setText(phrases.sentence(describe(error)))

        self._writer.do(
            lambda: (work(), self._store.of(*self._pair).entries),
            while_open(self, show),
            while_open(self, explain),
        )
        self.changed.emit()

    def _add(self) -> None:
        term, forms = self.term.text(), KEEP if self.keep.isChecked() else self.forms.text()
        is_exact = self.exact.isChecked()

        def work() -> str:
            entry = made_exact(entry_from(term, forms), is_exact)
            self._store.change(*self._pair, [entry])
            return _hint()

        def clear() -> None:
            if self.term.text() == term:  # else the next one is being typed
                self.keep.setChecked(False)
                self.exact.setChecked(False)
                self._propose("", "")

        self._perform(work, clear)

    def _ask_to_remove(self) -> None:
        chosen = [self._shown[number] for number in self.table.selected_rows()]

        def work() -> str:
            self._store.change(*self._pair, [], chosen)
            return _hint()

        if len(chosen) > 1:
            question = tr_count(
                "Remove {n} term from the glossary?",
                "Remove {n} terms from the glossary?",
                len(chosen),
            )
            confirm(self, question, tr("Remove"), partial(self._perform, work))
        elif chosen:  # it stays in the fields above, so Add brings it back
            self._perform(work)

    def _ask_to_import(self) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Import a glossary"), "", _kinds())[0]:
            self.import_file(Path(name))

    def _ask_to_export(self) -> None:
        suggested = "glossary.{}-{}.csv".format(*self._pair)
        if name := QFileDialog.getSaveFileName(
            self, tr("Export the glossary"), suggested, _kinds()
        )[0]:
            self.export_file(Path(name))

    def _fill(self) -> None:
        query = self.search.text().strip().casefold()
        found = (e for e in self._entries if query in " ".join([e.term, *e.forms]).casefold())
        self._shown = sorted(found, key=lambda entry: entry.term.casefold())
        kinds = {True: tr("Inflected"), False: tr("Exact")}
        self.table.show_rows([(e.term, written_forms(e), kinds[e.inflects]) for e in self._shown])
        self.remove_button.setEnabled(False)
        self._name_the_button()

    def _show_selected(self) -> None:
        rows = self.table.selected_rows()
        self.remove_button.setEnabled(bool(rows))
        if len(rows) == 1:
            entry = self._shown[rows[0]]
            self.term.setText(entry.term)
            self.forms.setText(forms_text(entry.forms))
            self.keep.setChecked(not entry.forms)
            self.exact.setChecked(entry.is_exact)

    def _name_the_button(self) -> None:
        term = self.term.text().strip()
        self.add_button.setEnabled(bool(term))
        self.add_button.setText(
            tr("Change") if any(e.term == term for e in self._entries) else tr("Add")
        )


def _kinds() -> str:
    return file_filter(tr("Tables"), [".csv", ".tsv", ".txt"])
