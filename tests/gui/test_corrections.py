import random

import pytest
from PySide6.QtGui import QTextCursor

from tests.gui.editing import AUTO, BAHNHOF, CAR, STATION, copied
from tests.support.stored import memory
from tulkki.storage.home import find_home
from tulkki.user.memory import StoredList, TextPair

MERGED = "Mit dem neuen Auto suche ich den Bahnhof."


def stored(user):
    user.window.live.memory.save()
    user.settle()
    return [each.unit.target for each in memory().search(StoredList.MEMORY)]


def test_a_correction_survives_edits_elsewhere_and_can_be_undone_after_them(user, output):
    user.window.settings.memory = False
    user.select(output, "Bahnhof")
    user.type("Hauptbahnhof")
    QTextCursor(user.window.source.document()).insertText("I am tired. ")
    assert user.translation() == f"Ich bin müde. {AUTO} Wo ist der Hauptbahnhof?"
    while (output.text().endswith("hof?") and "Haupt" in output.text()) or "H?" in output.text():
        user.press("Ctrl+Z")
    assert output.text() == f"Ich bin müde. {AUTO} {BAHNHOF}"
    user.press("Ctrl+Shift+Z")
    user.press("Ctrl+Shift+Z")
    assert output.text().endswith("Hauptbahnhof?")
    user.window.close()
    assert not find_home().memory_file.exists()


def test_text_typed_across_sentences_is_kept_but_not_remembered(user, output):
    user.select(output, "gekauft. Wo")
    user.type("bestellt, aber wo")
    wanted = "Ich habe mir ein neues Auto bestellt, aber wo ist der Bahnhof?"
    user.window.live.translate()
    assert user.translation() == copied(user) == wanted
    assert memory().count(StoredList.MEMORY) == 0


def test_a_deleted_sentence_is_not_missing_from_a_later_text(user, output):
    user.select(output, BAHNHOF)
    user.press("Delete")
    assert "1 deleted" in user.window.cards.status.text()
    assert copied(user) == f"{AUTO} "
    user.paste(f"{CAR} {STATION} Thank you.")
    assert user.translation().startswith(f"{AUTO} {BAHNHOF} ")
    user.select(output, "Wo", after=True)
    user.press("Ctrl+Z")
    assert BAHNHOF in output.text()


def test_a_text_pasted_anew_is_translated_anew(user, output):
    output.selectAll()
    output.cut()
    user.paste(f"{CAR} {STATION}")
    assert user.translation() == f"{AUTO} {BAHNHOF}"


def test_joining_sentences_key_by_key_stores_nothing(user, output):
    user.select(output, ". W", after=True)
    for _ in range(3):
        user.press("Backspace")
        assert stored(user) == []
    user.type(", aber w")
    assert (output.text(), stored(user)) == (f"{AUTO[:-1]}, aber w{BAHNHOF[1:]}", [])
    user.press("Ctrl+R")
    assert stored(user) == [] and "aber" in output.text()
    user.press("Ctrl+Shift+R")
    assert output.text() == f"{AUTO} {BAHNHOF}"


def test_joined_sentences_that_a_setting_cuts_differently_go_back(user):
    output = user.window.output
    user.paste(
        f"{STATION} She has never seen the sea, but she wants to go there with her\nbrother."
    )
    user.translation()
    user.select(output, "? S")
    user.type(", s")
    user.window.settings.unwrap = False
    user.window.selection.refresh()
    assert user.translation().startswith(BAHNHOF)
    user.select(output, "Wo", after=True)
    user.type("!")
    assert copied(user) == output.text()


@pytest.mark.parametrize(
    ("replaced", "new"),
    [
        (BAHNHOF, "The next text to translate."),
        (BAHNHOF, "c"),
        ("?", "?Where is my bag?"),
        ("?", "? Der Hund ist alt."),
        ("?", "?stray selection"),
        ("Bahnhof?", "Ba"),
    ],
)
def test_a_slip_is_stored_only_if_confirmed(user, output, replaced, new):
    user.select(output, replaced)
    output.insertPlainText(new)
    assert (stored(user), output.parts[1].is_remembered) == ([], False)
    user.press("Ctrl+R")
    assert (stored(user), output.parts[1].is_remembered) == ([output.parts[1].text], True)


def test_text_after_the_last_line_belongs_to_no_sentence(user):
    memory().remember([TextPair("en", "de", STATION, "Zum Zug?")])
    source, output = user.window.source, user.window.output
    user.paste(f"{STATION}\n")
    user.translation()
    output.setFocus()
    output.moveCursor(QTextCursor.MoveOperation.End)
    user.type("x")
    user.press("Backspace")
    user.type("Ihr Team")
    source.insertPlainText("I am tired.")
    assert user.translation() == copied(user) == "Zum Zug?\nIch bin müde.\nIhr Team"
    assert stored(user) == ["Zum Zug?"]


def test_editing_after_an_undone_paste_keeps_the_corrections(user, output):
    source = user.window.source
    user.select(output, output.text())
    user.type(MERGED)
    user.paste("Thank you.")
    user.translation()
    source.undo()
    assert user.translation() == MERGED
    source.moveCursor(QTextCursor.MoveOperation.End)
    user.bot.keyClicks(source, " I am tired.")
    assert user.translation() == f"{MERGED} Ich bin müde."


@pytest.mark.parametrize(
    ("old", "new"), [("new", "red"), ("station", "hotel"), ("car.", "car. Thank you.")]
)
def test_sentences_rewritten_as_one_stay_or_go_together(user, output, old, new):
    source = user.window.source
    user.select(output, output.text())
    user.type(MERGED)
    source.moveCursor(QTextCursor.MoveOperation.End)
    source.insertPlainText(" I am tired.")
    assert user.translation() == f"{MERGED} Ich bin müde."
    user.select(source, old)
    source.insertPlainText(new)
    assert "gekauft. " in user.translation() and "Wo ist" in output.text()
    assert "suche" not in output.text()
    source.undo()
    assert user.translation() == f"{MERGED} Ich bin müde."
    user.press("Ctrl+L")
    assert user.translation() == ""
    source.undo()
    assert user.translation() == f"{MERGED} Ich bin müde."
    assert stored(user) == []


@pytest.mark.parametrize("way", ["cut all", "backspace", "add lines", "paste a mail"])
def test_what_is_no_translation_leaves_the_memory_as_it_was(user, output, way):
    user.select(output, "Bahnhof")
    user.type("Perron")
    assert stored(user) == ["Wo ist der Perron?"]
    output.moveCursor(QTextCursor.MoveOperation.End)
    if way == "cut all":
        output.selectAll()
        output.cut()
    elif way == "backspace":
        while output.text() != AUTO:
            user.press("Backspace")
            stored(user)
    elif way == "add lines":
        user.type("\r\r# IBAN")
    else:
        user.select(output, "Wo ist der Perron?")
        output.insertPlainText("Sehr geehrte Damen und Herren, " * 9)
    assert stored(user) == ["Wo ist der Perron?"]


def test_the_memorys_switches_and_erasing_other_entries_keep_the_corrections(user, output):
    memory().remember([TextPair("en", "de", "Hi.", "Moin.")])
    user.window.settings.memory = False
    user.select(output, "Bahnhof")
    user.type("Perron")
    dialog = user.window.open_memory()
    dialog.switch.click()
    user.settle()
    user.click(dialog.erase_all_button)
    user.answer("Erase")
    dialog.reject()  # at once
    user.settle()
    assert (user.translation(), stored(user)) == (f"{AUTO} Wo ist der Perron?", [])


def test_erasing_a_correction_from_the_memory_takes_it_off_the_screen(user, output):
    user.select(output, "Bahnhof")
    user.type("Perron")
    dialog = user.window.open_memory()
    user.settle()
    dialog.table.selectRow(0)
    user.click(dialog.erase_button)
    user.settle()
    assert user.translation() == f"{AUTO} {BAHNHOF}"


def test_random_edits_keep_pane_and_copy_alike_and_undo_takes_them_all_back(user):
    user.paste(f"• 😀 {CAR} {STATION}\n\n12\n{STATION}  Good morning.\n")
    output, original, chance = user.window.output, user.translation(), random.Random(3)
    output.setFocus()
    for _ in range(80):
        cursor = output.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Start)
        onward, steps = QTextCursor.MoveOperation.NextCharacter, len(output.text()) + 1
        cursor.movePosition(onward, n=chance.randrange(steps))
        cursor.movePosition(onward, QTextCursor.MoveMode.KeepAnchor, chance.choice([0, 0, 1, 9]))
        output.setTextCursor(cursor)
        cursor.insertText(chance.choice(["", "e", " ", "\n", "🎉 ja", "\xa0."]))
        assert "".join(part.whole for part in output.parts) == output.text()
        assert user.window.live.text.text() == output.text()
    edited = output.text()
    user.window.live.translate()
    assert user.translation().count("🎉") >= edited.count("🎉") > 0
    for _ in range(80):
        user.press("Ctrl+Z")
    assert user.translation() == original
    user.window.live.memory.save()
    user.settle()
    assert memory().count(StoredList.MEMORY) == 0
