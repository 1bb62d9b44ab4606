import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QTextCursor
from PySide6.QtWidgets import QApplication

from tulkki.store import memory, paths

CAR, AUTO = "I bought a new car.", "Ich habe mir ein neues Auto gekauft."
WAGEN = "Ich habe mir einen neuen Wagen gekauft."
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


@pytest.fixture
def output(user):
    user.paste(f"{CAR} {STATION}")
    assert user.translation() == f"{AUTO} {BAHNHOF}"
    return user.window.output


def copied(user):
    user.window.cards.copy()
    return QGuiApplication.clipboard().text()


def menu_rows(user):
    user.settle()
    assert user.window.tools.menu.isVisible()
    return user.window.tools.menu.list.rows


def pick(user, number):
    rows = user.window.tools.menu.list
    point = rows.visualItemRect(rows.item(number)).center()
    user.bot.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.settle()


def test_a_click_offers_other_words_and_choosing_one_rewrites_the_rest(user, output):
    user.click_word(output, "ein ")
    rows = menu_rows(user)
    words = [row.bold for row in rows[: [row.action for row in rows].index(None)]]
    assert len(set(words)) == len(words) >= 4
    assert "ein" not in words
    assert all(word.isalpha() for word in words)
    assert rows[words.index("einen")].after.startswith(" neuen Wagen")
    pick(user, words.index("einen"))
    assert output.text() == copied(user) == f"{WAGEN} {BAHNHOF}"
    user.press("Ctrl+Z")
    assert output.text() == f"{AUTO} {BAHNHOF}"


def test_the_menu_works_by_keyboard_and_lists_whole_sentences(user, output):
    user.press("F6")
    output.moveCursor(QTextCursor.MoveOperation.End)
    user.press("Alt+Down")
    rows = menu_rows(user)
    sentences = [row.text for row in rows[[row.action for row in rows].index(None) + 1 :]]
    assert sentences
    assert BAHNHOF not in sentences
    user.press("Esc")
    assert QApplication.focusWidget() is output
    user.press("Alt+Down")
    for _ in menu_rows(user):
        user.press("Down")
    user.press("Return")
    assert output.text() == f"{AUTO} {sentences[-1]}"


def test_a_lone_word_shows_its_meanings(user):
    user.paste("right")
    user.click_word(user.window.output, current := user.translation().split()[0])
    heading, *meanings = [row.text for row in menu_rows(user)]
    assert heading == "Other meanings"
    assert len({each.casefold() for each in meanings}) == len(meanings) >= 2
    assert any("richtig" in each.lower() or "recht" in each.lower() for each in meanings)
    pick(user, 1)
    assert user.window.output.text() == meanings[0] != current


def test_selecting_or_clicking_beside_the_text_opens_nothing_and_stores_nothing(user, output):
    user.bot.mouseClick(output.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(100, 300))
    user.settle()
    assert not user.window.tools.menu.isVisible()
    user.bot.mouseDClick(output.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(14, 14))
    user.settle()
    assert output.selected() == "Ich"
    assert not user.window.tools.menu.isVisible()
    user.window.close()
    assert not paths.memory_file().exists()


def test_typing_from_mid_word_shows_a_ghost_that_tab_accepts(user, output):
    user.select(output, "mir ein", after=True)
    user.type("e")
    user.settle()
    user.type("n")
    user.settle()
    assert output.suggestion[1:] == (" neuen Wagen", " neues Auto")
    assert output.text() == copied(user) == f"Ich habe mir einen neues Auto gekauft. {BAHNHOF}"
    user.press("Ctrl+Right")
    assert output.text().startswith("Ich habe mir einen neuen neues")
    assert output.suggestion.text == " Wagen"
    user.press("Tab")
    assert output.text() == f"{WAGEN} {BAHNHOF}"
    assert (output.suggestion, QApplication.focusWidget()) == (None, output)
    user.press("Tab")
    assert QApplication.focusWidget() is not output


@pytest.mark.parametrize("keys", ["Esc", "Left", "F6"])
def test_a_ghost_that_is_not_accepted_changes_nothing(user, output, keys):
    user.select(output, "mir ein", after=True)
    user.type("en")
    user.settle()
    user.press("Shift")
    assert output.suggestion
    user.press(keys)
    assert output.suggestion is None
    assert output.document().firstBlock().layout().preeditAreaText() == ""
    assert output.text() == f"Ich habe mir einen neues Auto gekauft. {BAHNHOF}"


def test_a_completion_streams_and_a_cancelled_rewrite_loses_nothing(steps, start, add_model):
    add_model("en-de")
    steps.is_shut, user = False, start()
    output = user.window.output
    user.paste(CAR)
    user.translation()
    user.select(output, " habe mir ein neues Auto gekauft.")
    steps.is_shut = True
    user.type(" k")
    seen = []
    for _ in range(2):
        steps.release(2)
        user.wait(lambda: output.suggestion and output.suggestion.text not in seen)
        seen.append(output.suggestion.text)
    user.press("Esc")
    steps.is_shut = False
    steps.release()
    user.settle()
    assert (output.text(), output.suggestion) == ("Ich k", None)

    while output.text() != AUTO:
        user.press("Ctrl+Z")
    user.click_word(output, "habe")
    menu_rows(user)
    steps.is_shut = True
    user.press("Down")
    user.press("Return")
    user.press("Esc")
    steps.release(1000)
    user.settle()
    assert output.text() == AUTO


def test_a_correction_survives_edits_elsewhere_and_can_be_undone_after_them(user, output):
    user.window.choice.settings.memory = False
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
    assert not paths.memory_file().exists()


def test_text_typed_across_sentences_is_kept_but_not_remembered(user, output):
    user.select(output, "gekauft. Wo")
    user.type("bestellt, aber wo")
    wanted = "Ich habe mir ein neues Auto bestellt, aber wo ist der Bahnhof?"
    user.window.live.translate()
    assert user.translation() == copied(user) == wanted
    assert memory.count(memory.Table.MEMORY) == 0


def test_a_deleted_sentence_is_not_missing_from_a_later_text(user, output):
    user.select(output, BAHNHOF)
    user.press("Delete")
    assert copied(user) == f"{AUTO} "
    user.paste(CAR)
    user.translation()
    user.paste(STATION)
    assert user.translation() == BAHNHOF


def test_a_draft_cannot_be_edited(steps, user):
    output = user.window.output
    user.paste(CAR)
    steps.release(3)
    user.wait(output.text)
    output.setFocus()
    user.type("x")
    assert "x" not in output.text()
    steps.release(1000)
    assert user.translation() == AUTO


def test_an_input_method_can_write_in_the_translation(user, output):
    user.select(output, "mir ein", after=True)
    user.type("en")
    user.settle()
    QApplication.sendEvent(output, QInputMethodEvent("ni", []))
    assert output.document().firstBlock().layout().preeditAreaText() == "ni"
    user.settle()
    commit = QInputMethodEvent()
    commit.setCommitString("你😀")
    QApplication.sendEvent(output, commit)
    assert copied(user) == output.text() == f"Ich habe mir einen你😀 neues Auto gekauft. {BAHNHOF}"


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
        assert user.window.live.sheet.text() == output.text()
    edited = output.text()
    user.window.live.translate()
    assert user.translation().count("🎉") >= edited.count("🎉") > 0
    for _ in range(80):
        user.press("Ctrl+Z")
    assert user.translation() == original
    user.window.live.corrections.save()
    assert memory.count(memory.Table.MEMORY) == 0
