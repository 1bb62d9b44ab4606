import os
import sys
import threading

from PySide6.QtGui import QGuiApplication

from tests.gui.editing import AUTO, BAHNHOF, CAR, STATION, copied
from tests.support.models import MODELS
from tests.support.stored import memory, recalled
from tulkki.editing.parts import Spot
from tulkki.session.session import Session
from tulkki.user.entries import DatedPair, Origin, OriginKind
from tulkki.user.memory import StoredList, TextPair
from tulkki_engine import CancelToken

GERMAN = "Die Kinder spielen heute mit ihren Freunden im Garten."


def stored(user, sentence):
    user.window.live.memory.save()
    user.settle()
    return recalled("en", "de", [sentence]).get(sentence)


def test_confirming_never_throws_a_correction_away_and_forgetting_has_its_own_key(user, output):
    user.select(output, "Bahnhof")
    user.type("Hafen")
    for _ in range(2):
        user.press("Ctrl+R")
        assert (stored(user, STATION), output.text()) == (
            "Wo ist der Hafen?",
            f"{AUTO} Wo ist der Hafen?",
        )
    user.press("Ctrl+Shift+R")
    assert (stored(user, STATION), user.translation()) == (None, f"{AUTO} {BAHNHOF}")


def test_confirming_keeps_an_imported_match(user):
    entry = DatedPair(TextPair("en", "de", STATION, "Wo geht es zum Zug?"))
    memory().take_in([entry], Origin(OriginKind.IMPORTED), False, CancelToken())
    user.paste(STATION)
    user.translation()
    user.select(user.window.output, "Zug", after=True)
    user.press("Ctrl+R")
    assert stored(user, STATION) == user.translation() == "Wo geht es zum Zug?"


def test_an_alternative_is_remembered_only_once_confirmed(user, output):
    menu = user.window.tools.menu
    for row in (0, -1):  # another word, then another whole sentence
        before = output.text()
        user.select(output, before.split()[0], after=True)
        user.press("Alt+Down")
        user.settle()
        menu.list.setCurrentRow(row % len(menu.list.rows))
        user.press("Return")
        user.settle()
        assert output.text() != before and stored(user, CAR) is None
    user.press("Ctrl+R")
    assert stored(user, CAR) == output.parts[0].text


def test_a_slip_of_the_users_is_flagged_wherever_it_comes_until_dismissed(user):
    sentence, output = "I have 12 books.", user.window.output

    def warning_when_pasted_again():
        user.paste(STATION)
        user.translation()
        user.paste(sentence)
        assert "19" in user.translation()
        return output.parts[0].warning

    user.paste(sentence)
    assert user.translation() and not output.parts[0].warning
    output.setFocus()
    user.window.tools.editor.rewrite(Spot(0, 0), "Ich habe 12 Bücher.", is_tried=False)
    user.select(output, "2")
    user.type("9")
    user.press("Ctrl+R")
    assert "number differs" in output.parts[0].warning
    assert "number differs" in warning_when_pasted_again()
    user.select(output, "19", after=True)
    user.press("Ctrl+D")
    assert output.parts[0].warning == warning_when_pasted_again() == ""
    user.select(output, "19")
    user.type("18")
    assert "number differs" in output.parts[0].warning


def test_text_in_the_other_language_offers_a_swap(user, add_model):
    add_model("de-en")
    window = user.window
    window.selection.rescan()
    user.paste(GERMAN)
    user.wait(window.language_warning.isVisible)
    assert window.language_warning.heading.text() == "This looks like German"
    user.click(window.language_warning.button)
    assert (window.selection.source, window.selection.target) == ("de", "en")
    assert "children" in user.translation() and window.language_warning.isHidden()


def test_detecting_and_swapping_never_gives_one_language_twice(user):
    window = user.window
    window.selection.choose("auto", "de")
    user.paste(GERMAN)
    user.banner("German already")
    window.swap()
    assert (window.selection.source, window.selection.target) == ("de", "en")
    assert window.source.text() == GERMAN


def test_opening_from_the_history_keeps_the_users_edits(user, output):
    window = user.window
    window.settings.history, window.settings.memory = True, False
    user.select(output, "Bahnhof?")
    user.type("Hafen? Bitte!")
    edited = output.text()
    window.history.save()
    user.paste("Thank you.")
    user.translation()
    window.live.editor.corrections._earlier.clear()  # as after a restart
    dialog = window.open_memory()
    dialog.tabs.setCurrentIndex(1)
    user.settle()
    dialog.table.selectRow(1)
    user.click(dialog.open_button)
    assert (user.translation(), window.source.text()) == (edited, f"{CAR} {STATION}")
    assert memory().count(StoredList.MEMORY) == 0


def test_a_long_paste_shows_its_first_words_at_once_and_never_the_old_text(
    user, output, monkeypatch
):
    cutting, text_job = threading.Event(), Session.text_job

    def held(session, text, *more):
        if len(text) > 20_000:
            cutting.wait(30)
        return text_job(session, text, *more)

    monkeypatch.setattr(Session, "text_job", held)
    user.paste("I am tired. " * 3000)
    user.wait(lambda: output.text().startswith("Ich bin müde. Ich bin müde."))
    QGuiApplication.clipboard().setText("untouched")
    assert copied(user) == "untouched"
    user.press("Esc")
    assert output.text() == ""
    cutting.set()
    user.press("Ctrl+Return")
    assert user.translation() == "Ich bin müde. " * 3000


def test_a_wrong_guess_at_an_encoding_is_mended_on_the_files_row(user, tmp_path):
    (path := tmp_path / "old.txt").write_bytes("Thank you.\n\n½\n".encode("cp850"))
    row = user.start_file(path)
    user.wait(lambda: row.own_output)
    assert row.encoding.isVisible() and "½" not in row.own_output.read_text("utf-8")
    row.encoding.setCurrentIndex(row.encoding.findData("cp850"))
    row.encoding.activated.emit(0)
    user.wait(lambda: not row.cancel)
    assert [each.name for each in tmp_path.glob("old.de*")] == ["old.de.txt"]
    assert "½" in row.own_output.read_text("utf-8")


WRITES = []
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


def _note_writes(event, arguments):
    if WRITES and threading.current_thread() is threading.main_thread():
        is_write = event == "open" and arguments[2] & _WRITING
        if is_write or event in ("os.rename", "os.remove", "os.mkdir", "sqlite3.connect"):
            WRITES[0].append((event, str(arguments[0])))


def test_nothing_is_written_on_the_main_thread(user, output, tmp_path):
    window, home = user.window, user.window.context.session.home
    (letter := tmp_path / "letter.txt").write_text(STATION)
    sys.addaudithook(_note_writes)
    WRITES.append(writes := [])
    try:
        window.settings.history = True
        window.selection.refresh()
        user.select(output, "Bahnhof")
        user.type("Hafen")
        row = user.start_file(letter)
        dialog = window.open_glossary()
        dialog.term.setText("car")
        dialog.forms.setText("Wagen")
        user.click(dialog.add_button)
        dialog.export_file(tmp_path / "terms.csv")
        user.leave(dialog)
        dialog = window.open_memory()
        dialog.export_file(tmp_path / "memory.tmx")
        window.installer.add_folder(MODELS / "de-en", None, None)
        user.wait(lambda: row.own_output and not window.installer.tasks)
        window.open_models()._remove("local/de-en")
        window.error_dialog.report(KeyError("private words"))
        window.error_dialog.details.clear()
        window.quit()
    finally:
        WRITES.clear()
    assert [each for each in writes if "__pycache__" not in each[1]] == []
    written = home.settings_file, home.memory_file, home.glossaries_file, tmp_path / "memory.tmx"
    assert all(path.exists() for path in written) and not (home.models / "local--de-en").exists()
    assert "KeyError" in home.fault_log.read_text() and "private" not in home.fault_log.read_text()
