import sqlite3

from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication

from tests.support.stored import glossaries, memory, terms
from tulkki.gui.dialogs.glossary_dialog import GlossaryDialog
from tulkki.storage.home import find_home
from tulkki.user.glossary import GlossaryEntry
from tulkki.user.memory import StoredList, TextPair

CAR = "I bought a new car."
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


def test_a_selection_is_added_to_the_glossary_and_the_sentence_is_rebuilt(user, start):
    user.paste(CAR)
    assert "neues Auto" in user.translation()
    user.select(user.window.source, "car")
    user.settle()
    user.press("Ctrl+G")
    dialog = user.window.findChild(GlossaryDialog)
    assert (dialog.term.text(), dialog.forms.selectedText()) == ("car", "Auto")
    user.bot.keyClicks(dialog.forms, "Wagen | Wagens\r")
    user.settle()
    assert list(dialog.table.rows) == [("car", "Wagen | Wagens", "Inflected")]
    user.leave(dialog)
    assert "einen neuen Wagen" in user.translation()
    user.window.close()
    again = start()
    again.paste(CAR)
    assert "einen neuen Wagen" in again.translation()


def test_a_term_inflects_until_it_is_made_exact(user):
    glossaries().change("en", "de", [GlossaryEntry("house", ("Gebäude",))])
    user.paste("These houses are old.")
    assert user.translation() == "Diese Gebäude sind alt."
    dialog = user.window.open_glossary()
    user.settle()
    dialog.table.selectRow(0)
    dialog.exact.setChecked(True)
    user.click(dialog.add_button)
    user.settle()
    assert list(dialog.table.rows) == [("house", "Gebäude", "Exact")]
    assert not dialog.exact.isChecked()
    dialog.table.selectRow(0)
    assert dialog.exact.isChecked()
    user.leave(dialog)
    assert user.translation() == "Diese Häuser sind alt."


def test_terms_are_changed_removed_imported_and_exported(user, tmp_path):
    (table := tmp_path / "terms.csv").write_bytes(
        "English;German\ndoor;Tür\n<b>x;=1\n".encode("cp1252")
    )
    dialog = user.window.open_glossary()
    user.bot.keyClicks(dialog.term, "Apple")
    user.click(dialog.add_button)
    user.settle()
    assert "no translation" in dialog.message.text()
    dialog.keep.setChecked(True)
    user.click(dialog.add_button)
    user.settle()
    dialog.import_file(table)
    user.settle()
    assert dialog.message.text() == "Imported 2 terms."
    dialog.table.selectRow(2)
    dialog.forms.setText("Tor")
    assert dialog.add_button.text() == "Change"
    user.click(dialog.add_button)
    user.settle()
    dialog.export_file(table)
    user.settle()
    assert table.read_text("utf-8-sig").splitlines()[1:] == [
        "Apple,do not translate",
        "<b>x,'=1",
        "door,Tor",
    ]
    dialog.import_file(tmp_path / "absent.csv")
    user.settle()
    assert "No such file" in dialog.message.text()
    dialog.table.selectAll()
    user.click(dialog.remove_button)
    assert len(terms("en", "de")) == 3
    user.answer("Remove")
    user.settle()
    assert terms("en", "de") == []


def test_a_term_that_cannot_be_met_is_flagged(user):
    glossaries().change("en", "de", [GlossaryEntry("car", ("汽车",))])
    user.paste(CAR)
    assert "Auto" in user.translation()
    assert "glossary" in user.window.output.parts[0].warning


def test_a_document_gets_the_glossary_and_the_memory(user, tmp_path):
    glossaries().change("en", "de", [GlossaryEntry("car", ("Wagen",))])
    user.paste(STATION)
    user.translation()
    user.select(user.window.output, "Bahnhof")
    user.type("Perron")
    (path := tmp_path / "a.md").write_text(f"I bought a **new car**. {STATION}\n")
    row = user.start_file(path)
    user.wait(lambda: "Saved" in row.status.text())
    assert (
        (tmp_path / "a.de.md").read_text().endswith("neuen Wagen** gekauft. Wo ist der Perron?\n")
    )


def test_corrected_and_confirmed_sentences_come_back_marked(user, start):
    user.paste(f"{STATION} Please pay 7700311 dollars. {CAR}")
    user.translation()
    output = user.window.output
    user.select(output, "der Bahnhof")
    user.type("die Haltestelle")
    user.press("F8")
    user.press("Ctrl+R")
    assert user.window.cards.warnings_button.isVisible()
    user.press("Ctrl+D")
    assert not user.window.cards.warnings_button.isVisible()
    confirmed = output.parts[1].text
    user.window.close()
    assert [each.unit.source for each in memory().search(StoredList.MEMORY, "car")] == []

    user = start()
    output = user.window.output
    user.paste(f"Please pay 7700311 dollars.\n\n{CAR} {STATION}")
    assert user.translation().endswith("Wo ist die Haltestelle?")
    assert output.parts[0].text == confirmed
    assert [part.is_remembered for part in output.parts] == [True, False, True, False]
    assert "2 in memory" in user.window.cards.status.text()
    user.select(output, "Halte", after=True)
    style = output.textCursor().charFormat().underlineStyle()
    assert style == QTextCharFormat.UnderlineStyle.DotLine
    assert "memory" in output.warning_at(output.cursorRect().center())
    user.press("Ctrl+Shift+R")
    assert user.translation().endswith(BAHNHOF)
    assert memory().count(StoredList.MEMORY) == 1
    user.press("Ctrl+Z")
    assert output.text().endswith("Wo ist die Haltestelle?")


def test_the_memory_is_inspected_exported_erased_and_imported(user, tmp_path):
    memory().remember(
        [TextPair("en", "de", STATION, "Wo ist <b>Gleis</b> 9?"), TextPair("fi", "en", "Ö", "x")]
    )
    user.paste(STATION)
    assert "Gleis" in user.translation()
    dialog = user.window.open_memory()
    user.bot.keyClicks(dialog.search, "gleis")
    user.settle()
    assert [row[:3] for row in dialog.table.rows] == [
        (STATION, "Wo ist <b>Gleis</b> 9?", "English → German")
    ]
    dialog.export_file(tmp_path / "all.tmx")
    user.settle()
    user.click(dialog.erase_all_button)
    user.answer("Erase")
    user.settle()
    assert (dialog.count.text(), user.translation()) == ("0 stored", BAHNHOF)
    assert b"Gleis" not in find_home().memory_file.read_bytes()
    dialog.import_file(tmp_path / "all.tmx")
    user.settle()
    assert dialog.message.text() == "Imported 2 sentences."
    assert "Gleis" in user.translation()


def test_history_is_kept_only_when_turned_on(user):
    user.paste("My secret is safe.")
    user.translation()
    user.paste(CAR)
    user.translation()
    dialog = user.window.open_memory()
    home = find_home().data
    assert not any(b"secret" in path.read_bytes() for path in home.glob("*") if path.is_file())
    dialog.tabs.setCurrentIndex(1)
    dialog.switch.click()
    user.leave(dialog)
    user.translation()
    user.window.source.moveCursor(QTextCursor.MoveOperation.End)
    user.window.source.insertPlainText(" It is red.")
    user.translation()
    user.paste(STATION)
    user.translation()
    dialog = user.window.open_memory()
    dialog.tabs.setCurrentIndex(1)
    user.settle()
    assert [row[0] for row in dialog.table.rows] == [STATION, f"{CAR} It is red."]
    dialog.table.selectRow(1)
    user.click(dialog.open_button)
    assert user.window.source.text() == f"{CAR} It is red."


def test_damaged_files_are_set_aside_and_translating_goes_on(start, add_model):
    add_model("en-de")
    find_home().glossaries_file.write_text("{")
    user = start()
    user.wait(lambda: "glossaries were damaged" in user.window.notice.detail.text())
    user.translation()
    find_home().memory_file.write_bytes(b"not a database, but long enough to look at")
    user.paste(STATION)
    assert user.translation() == BAHNHOF
    assert "memory was damaged" in user.window.notice.detail.text()
    assert len(list(find_home().memory_file.parent.glob("*.damaged-*"))) == 2


def test_with_a_newer_memory_corrections_still_hold_in_the_window(user):
    memory().remember([TextPair("en", "de", "Hi.", "Moin.")])
    database = sqlite3.connect(find_home().memory_file)
    database.execute("PRAGMA user_version = 2")
    database.close()
    before = find_home().memory_file.read_bytes()
    user.paste(STATION)
    user.translation()
    assert "format 2, from a newer Tulkki" in user.window.notice.detail.text()
    user.select(user.window.output, "Bahnhof")
    user.type("Perron")
    user.window.live.translate()
    assert user.translation() == "Wo ist der Perron?"
    assert not user.window.output.parts[0].is_remembered
    assert find_home().memory_file.read_bytes() == before


def test_the_context_menu_offers_each_tool(user):
    user.paste(STATION)
    user.translation()
    user.select(output := user.window.output, "Bahnhof")
    menu = user.window.tools.open_context_menu(output, output.cursorRect().center())
    actions = {action.text().split("\t")[0]: action for action in menu.actions()}
    assert {"Other wordings", "Add selection to glossary…"} < set(actions)
    menu.close()
    actions["Remember this sentence"].trigger()
    assert output.parts[0].is_remembered
    actions["&Undo"].trigger()
    assert not output.parts[0].is_remembered
    QApplication.processEvents()
