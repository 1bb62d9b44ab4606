import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent, QTextCursor
from PySide6.QtWidgets import QApplication

from tests.gui.editing import AUTO, BAHNHOF, CAR, WAGEN, copied
from tulkki.storage.home import find_home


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
    assert not find_home().memory_file.exists()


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


def test_taking_the_last_word_of_a_ghost_removes_what_it_replaces(user, output):
    user.select(output, "mir ein", after=True)
    user.type("en")
    user.settle()
    for _ in range(2):
        user.press("Ctrl+Right")
    assert output.text() == f"{WAGEN} {BAHNHOF}"


def test_a_sentence_too_long_for_the_model_just_gets_no_help(user, output):
    user.select(output, "mir", after=True)
    output.insertPlainText(" x y z" * 300)
    user.press("Alt+Down")
    user.settle()
    assert (output.suggestion, user.window.notice.isVisible()) == (None, False)
