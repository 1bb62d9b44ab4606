"""The glossary editor for one language pair. Each change is saved at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QWidget

from tulkki import languages
from tulkki.errors import EXPECTED, describe
from tulkki.formats.exchange.glossary_entry import KEEP, entry_from, forms_text, written_forms
from tulkki.formats.exchange.glossary_table import glossary_bytes, read_glossary
from tulkki.gui import phrases
from tulkki.gui.stored_glossaries import StoredGlossaries
from tulkki.gui.text_table import TextTable
from tulkki.gui.widgets import STRETCH, button, column, confirm, label, row, search_box, set_size
from tulkki.user.glossaries import GlossaryEntry
from tulkki_engine import replacing

_KINDS = "Tables (*.csv *.tsv *.txt);;All files (*)"
_HINT = "List every form that may be used, with | between them: Wagen | Wagens"


class GlossaryDialog(QDialog):
    def __init__(self, stored: StoredGlossaries, source: str, target: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._stored, self._pair = stored, (source, target)
        names = languages.name(source), languages.name(target)
        self.setWindowTitle(f"Glossary: {names[0]} → {names[1]} – Tulkki")
        set_size(self, 760, 520)
        self._shown: list[GlossaryEntry] = []
        self.term, self.forms = search_box(f"{names[0]} term"), search_box(f"In {names[1]}")
        self.keep = QCheckBox("Do not translate")
        self.add_button = button("Add", self._add, "primary")
        self.add_button.setDefault(True)
        self.search = search_box("Search the glossary")
        self.table = TextTable("Terms", names)
        self.message = label(_HINT, "muted", wrap=True)
        self.remove_button = button("Remove", self._ask_to_remove)
        files = button("Import…", self._ask_to_import), button("Export…", self._ask_to_export)
        layout = column(
            row(self.term, self.forms, self.keep, self.add_button),
            self.message,
            self.search,
            self.table,
            row(self.remove_button, *files, STRETCH, button("Close", self.accept)),
        )
        layout.setContentsMargins(18, 16, 18, 16)
        layout.setSpacing(10)
        self.setLayout(layout)
        self.keep.toggled.connect(self.forms.setDisabled)
        self.term.textChanged.connect(self._name_the_button)
        self.search.textChanged.connect(self._fill)
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self.table.on_delete(self._ask_to_remove)
        self._fill()

    def propose(self, term: str, form: str) -> None:
        self.term.setText(" ".join(term.split()))
        known = next((e.forms for e in self._entries() if e.term == self.term.text()), ())
        self.forms.setText(
            forms_text(dict.fromkeys(filter(None, [*known, " ".join(form.split())])))
        )
        field = self.forms if term else self.term
        field.setFocus()
        field.selectAll()

    def import_file(self, path: Path) -> None:
        with self._reporting():
            warnings: list[str] = []
            entries = read_glossary(path, *self._pair, warnings.append)
            replaced = len({e.term for e in entries} & {e.term for e in self._entries()})
            self._save(entries)
            again = f", {replaced:,} of them in place of earlier ones" if replaced else ""
            imported = f"Imported {phrases.count(len(entries), 'term')}{again}."
            self.message.setText(" ".join([imported, *map(phrases.sentence, warnings)]))

    def export_file(self, path: Path) -> None:
        with self._reporting():
            with replacing(path) as file:
                file.write(glossary_bytes(self._entries(), *self._pair, path.suffix))
            self.message.setText(f"Saved as {path.name}.")

    def _entries(self) -> Sequence[GlossaryEntry]:
        return self._stored.of(*self._pair).entries

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except EXPECTED as error:
            self.message.setText(phrases.sentence(describe(error)))

    def _save(self, added: Sequence[GlossaryEntry], removed: Sequence[GlossaryEntry] = ()) -> None:
        self._stored.change(*self._pair, added, removed)
        self._fill()

    def _add(self) -> None:
        with self._reporting():
            forms = KEEP if self.keep.isChecked() else self.forms.text()
            self._save([entry_from(self.term.text(), forms)])
            self.keep.setChecked(False)
            self.message.setText(_HINT)
            self.propose("", "")

    def _ask_to_remove(self) -> None:
        chosen = [self._shown[number] for number in self.table.selected_rows()]

        def remove() -> None:
            with self._reporting():
                self._save([], chosen)

        if len(chosen) > 1:
            confirm(self, f"Remove {len(chosen):,} terms from the glossary?", "Remove", remove)
        elif chosen:  # it stays in the fields above, so Add brings it back
            remove()

    def _ask_to_import(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Import a glossary", "", _KINDS)[0]:
            self.import_file(Path(name))

    def _ask_to_export(self) -> None:
        suggested = "glossary.{}-{}.csv".format(*self._pair)
        if name := QFileDialog.getSaveFileName(self, "Export the glossary", suggested, _KINDS)[0]:
            self.export_file(Path(name))

    def _fill(self) -> None:
        query = self.search.text().strip().casefold()
        found = (e for e in self._entries() if query in " ".join([e.term, *e.forms]).casefold())
        self._shown = sorted(found, key=lambda entry: entry.term.casefold())
        self.table.show_rows([(entry.term, written_forms(entry)) for entry in self._shown])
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

    def _name_the_button(self) -> None:
        term = self.term.text().strip()
        self.add_button.setEnabled(bool(term))
        self.add_button.setText("Change" if any(e.term == term for e in self._entries()) else "Add")
