import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import docx
import pytest
from PIL import Image, ImageDraw
from PySide6.QtGui import QAccessible, QFont
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.gui.editing import AUTO, BAHNHOF, CAR, STATION, WAGEN
from tests.gui.reviewing import LAST_WORDS, Reviewer, review, review_window
from tests.gui.test_access import controls_of
from tests.support.files import SAMPLES, parts_of
from tests.support.pdf import line, made, words_on
from tulkki.gui.review.row_table import PLACE, TRANSLATION
from tulkki.session.reviewed_file import ReviewedFile
from tulkki.user.glossary import GlossaryEntry
from tulkki.user.memory import TextPair

BILL = "Please pay 7700311 dollars."


@pytest.fixture
def letter(tmp_path):
    (tmp_path / "letter.txt").write_text(f"{CAR} {STATION}\n\n{BILL}\n\n{CAR}\n")
    return tmp_path / "letter.txt"


def test_a_file_is_reviewed_and_saved_by_keyboard(user, letter):
    reviewer = review(user, letter, after_translating=True)
    window, table = reviewer.window, reviewer.window.table
    assert (window.source.text(), window.output.text()) == (CAR, AUTO)
    reviewer.retype(WAGEN)
    reviewer.press("Return")
    assert (table.current, window.output.text()) == (1, BAHNHOF)
    assert [reviewer.rows[n] for n in (0, 3)] == [(WAGEN, "confirmed"), (WAGEN, "memory")]
    reviewer.press("F8")
    assert "Machine · Paragraph 2 · A number differs" in window.about_row.text()
    assert "A number differs" in table.model().index(2, TRANSLATION).data()
    reviewer.retype("Bitte zahlen Sie 7700311 Dollar.")
    reviewer.settle()
    reviewer.press("F8")
    assert window.message.text() == "None of the rows that are shown has a warning."
    user.wait(
        lambda: "1 of 4 rows confirmed · 18 words · 1 repeat · 1 from" in window.counts.text()
    )

    reviewer.press("Ctrl+L")
    kinds = window.finder.kind.view()
    assert kinds.isVisible()
    for key in ("Down", "Return"):
        user.bot.keySequence(kinds, key)
    reviewer.activate()
    assert table.shown == [1, 2, 3]
    reviewer.press("Esc")
    copy = reviewer.save()
    assert copy.name == "letter.de.txt"
    assert copy.read_text() == f"{WAGEN} {BAHNHOF}\n\nBitte zahlen Sie 7700311 Dollar.\n\n{WAGEN}\n"
    assert user.window.files.rows[0].status.text() == "Reviewed, and saved as letter.de.txt."
    reviewer.settle()
    assert user.window.context.session.translate(CAR, "de", source="en").text == WAGEN

    copy.write_text("changed elsewhere")
    assert reviewer.save().name == "letter.de.2.txt"
    assert copy.read_text() == "changed elsewhere"
    assert "letter.de.txt was changed elsewhere" in window.notices.detail.text()
    reviewer.press("Esc", "Return", "Ctrl+W")  # confirming alone leaves nothing to save
    assert not user.window.reviews.windows


def test_the_editing_tools_replacing_and_new_terms_work_with_one_undo_each(user, letter):
    reviewer = review(user, letter)
    window, first = reviewer.window, reviewer.rows
    user.select(window.output, "Auto")
    reviewer.settle()
    assert window.tools.selected_term() == ("car", "Auto")
    reviewer.retype("Ich habe mir einen")
    user.wait(lambda: window.output.suggestion)
    reviewer.settle()
    reviewer.press("Tab")
    assert reviewer.rows[0] == (WAGEN, "edited")
    reviewer.press("Ctrl+Down", "Alt+Down")
    reviewer.settle()
    reviewer.press("Return")
    user.wait(lambda: reviewer.rows[1][1] == "edited")
    assert reviewer.rows[1][0] != BAHNHOF
    while reviewer.rows != first:
        assert reviewer.work.review._done
        reviewer.press("Ctrl+Z")

    reviewer.press("Ctrl+F")
    user.type("gekauft")
    reviewer.press("Tab")
    user.type("geholt")
    reviewer.press("Tab", "Tab", "Space")
    reviewer.settle()
    assert (window.table.shown, window.message.text()) == ([0, 3], "Replaced in 2 rows.")
    assert reviewer.rows[3] == (AUTO.replace("gekauft", "geholt"), "edited")
    window.finder.new.setFocus()
    reviewer.press("Ctrl+Z")
    assert (reviewer.rows, window.finder.new.text()) == (first, "geholt")
    reviewer.press("Ctrl+Shift+Z", "End", "X", "Ctrl+Z")  # after typing, the box has its own undo
    assert reviewer.rows != first
    reviewer.press("Esc", "Ctrl+Z")
    assert reviewer.rows == first

    reviewer.press("Return")
    dialog = window.open_glossary()
    dialog.term.setText("car")
    dialog.forms.setText("Wagen")
    dialog.add_button.click()
    dialog.accept()
    user.wait(window.notices.isVisible)
    assert window.notices.detail.text() == "1 row that is not confirmed has a new term."
    window.notices.button.click()
    reviewer.settle()
    assert (reviewer.rows[0][0], "Wagen" in reviewer.rows[3][0]) == (AUTO, True)


def test_formatting_follows_an_edit_and_a_join_into_the_saved_document(user, tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("I bought a new ")
    paragraph.add_run("car").bold = True
    paragraph.add_run(". Where is the ")
    paragraph.add_run("station").italic = True
    paragraph.add_run("?")
    document.save(tmp_path / "a.docx")
    reviewer = review(user, tmp_path / "a.docx")
    reviewer.press("Ctrl+J")
    reviewer.settle()
    assert (reviewer.window.source.text(), reviewer.window.table.shown) == (f"{CAR} {STATION}", [0])
    reviewer.retype("Ich kaufte einen neuen Wagen, aber wo ist der Bahnhof?")
    reviewer.settle()
    weights = [
        reviewer.window.output.document().find(word).charFormat().fontWeight()
        for word in ("Wagen", "kaufte")
    ]
    assert weights == [QFont.Weight.Bold, QFont.Weight.Normal]
    (saved,) = docx.Document(reviewer.save()).paragraphs
    assert saved.text == "Ich kaufte einen neuen Wagen, aber wo ist der Bahnhof?"
    assert [run.text for run in saved.runs if run.bold] == ["Wagen"]
    assert [run.text for run in saved.runs if run.italic] == ["Bahnhof"]
    reviewer.press("Ctrl+Shift+J")
    assert reviewer.window.table.shown == [0, 1]


def test_saving_adds_the_ending_and_tells_of_a_changed_source(user, letter, monkeypatch):
    reviewer, offered = review(user, letter), []
    letter.with_name("taken.txt").write_text("mine")
    typed = iter(["taken", "letter.new"])

    def choose(_parent, _title, usual, _kinds):
        offered.append(Path(usual).name)
        return str(letter.with_name(next(typed))), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    letter.write_text(f"{STATION}\n")
    with user.bot.waitSignal(reviewer.window.saver.saved, timeout=30_000):
        reviewer.press("Ctrl+Shift+S")
    assert offered == ["letter.de.txt", "taken.txt"]
    assert letter.with_name("taken.txt").read_text() == "mine"
    assert letter.with_name("letter.new.txt").read_text() == f"{BAHNHOF}\n"
    assert reviewer.window.notices.detail.text().startswith("The source file has changed. Your")
    reviewer.save()
    assert "has changed" not in reviewer.window.notices.detail.text()


def test_saving_on_closing_stays_open_to_tell_of_a_changed_copy(user, letter):
    reviewer, copy = review(user, letter, after_translating=True), letter.with_suffix(".de.txt")
    copy.write_text("mine")
    reviewer.retype(WAGEN)
    with user.bot.waitSignal(reviewer.window.saver.saved, timeout=30_000):
        reviewer.press("Ctrl+W")
        user.answer("Save")
    assert (copy.read_text(), len(user.window.reviews.windows)) == ("mine", 1)
    assert "letter.de.txt was changed elsewhere" in reviewer.window.notices.detail.text()
    reviewer.activate()
    reviewer.retype(AUTO)
    saved = reviewer.save()
    assert user.window.reviews.windows
    reviewer.retype(WAGEN)
    reviewer.press("Ctrl+W")
    user.answer("Save")
    user.wait(lambda: not user.window.reviews.windows)
    assert saved.read_text().startswith(WAGEN)


def test_a_name_that_was_chosen_holds_until_the_rows_are_translated(user, letter, steps):
    window = review_window(user, letter)
    user.wait(steps.entered.is_set)
    window.save(letter.with_name("chosen.txt"))
    window.close()
    user.answer("Save")
    steps.release(10**6)
    user.wait(lambda: not user.window.reviews.windows)
    assert {each.name for each in letter.parent.glob("*.txt")} == {"letter.txt", "chosen.txt"}


def test_a_row_that_the_memory_refused_is_stored_on_trying_again(user, letter):
    reviewer, session = review(user, letter), user.window.context.session
    session.home.memory_file.mkdir()
    reviewer.retype(WAGEN)
    with user.bot.waitSignal(reviewer.work.keeper.failed, timeout=30_000):
        reviewer.press("Return")
    reviewer.settle()
    session.home.memory_file.rmdir()
    reviewer.window.notices.button.click()
    reviewer.settle()
    assert session.memory.recall("en", "de", [CAR])[CAR].text == WAGEN


def test_a_review_outlives_its_profile_and_uses_no_other(user, letter):
    context = user.window.context
    session = context.session
    session.glossaries.change("en", "de", [GlossaryEntry("car", ("Wagen",))])
    session.memory.remember([TextPair("en", "de", STATION, "Wo ist der Zug?")])
    context.use_profile(key := session.profiles.create("Acme"))
    user.wait(lambda: session.profile_key == key)
    earlier = review(user, letter).window
    record = earlier.work.keeper.record
    earlier.close()
    context.use_profile("", lambda: session.profiles.delete(key))
    user.wait(lambda: not session.profiles.exists(key))
    letter.write_text(f"{BILL}\n\n{CAR} {STATION}\n\n{CAR} {STATION}\n")
    reviewer = Reviewer(user, user.window.reviews.open(record))
    assert reviewer.work.file
    reviewer.press("Return")
    assert reviewer.save().read_text().endswith(f"{AUTO} {BAHNHOF}\n")
    reviewer.settle()
    assert reviewer.window.notices.heading.text().startswith("Saved as")
    assert not session.memory.recall("en", "de", [BILL])


def test_the_current_row_stays_in_sight_and_has_its_commands(user, tmp_path):
    (path := tmp_path / "a.txt").write_text(f"{CAR}\n\n" * 40)
    window = review(user, path).window
    table = window.table
    table.go_to(30)
    window.resize(420, 480)
    QApplication.processEvents()
    table.repaint()
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()))
    next(each for each in table.actions() if each.text().startswith("Join")).trigger()
    assert window.message.text() == "Only rows of one paragraph can be joined."
    table.step(1)
    assert window.message.text() == ""


def test_a_row_can_be_edited_while_the_rest_is_translated(user, letter, steps):
    window = review_window(user, letter)
    user.wait(steps.entered.is_set)
    user.bot.keyClicks(window.output, WAGEN)
    window.save()
    assert "once all the rows are translated" in window.message.text()
    steps.release(10**6)
    user.wait(lambda: "Reviewed" in user.window.files.rows[0].status.text())
    assert letter.with_suffix(".de.txt").read_text().startswith(f"{WAGEN} {BAHNHOF}")


def test_a_review_survives_a_kill_and_a_changed_source_and_can_be_deleted(start, add_model, letter):
    add_model("en-de")
    program = [sys.executable, "-m", "tests.gui.reviewing", letter]
    ended = subprocess.run(program, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, timeout=90)
    assert ended.returncode == -signal.SIGKILL
    letter.write_text(f"Good morning.\n\n{CAR} {BILL}\n")
    user = start()
    user.wait(lambda: user.window.notice.detail.text() == "letter.txt")
    user.click(user.window.notice.button)
    reviewer = Reviewer(user, *user.window.reviews.windows.values())
    assert reviewer.rows[1] == (LAST_WORDS, "edited")
    assert reviewer.window.table.current == 1
    assert "1 correction has no sentence now" in reviewer.window.notices.detail.text()
    reviewer.press("Ctrl+W")
    user.answer("Close without saving")
    dialog = user.window.reviews.show_list()
    user.wait(lambda: dialog.records)
    assert dialog.table.rows[0][::3] == ("letter.txt", "0 / 3")
    dialog.delete_button.click()
    user.answer("Delete")
    user.wait(lambda: not dialog.records)
    assert not list(user.window.context.session.home.reviews.iterdir())


def test_a_long_document_can_be_corrected_while_it_is_read(user, tmp_path, monkeypatch):
    (path := tmp_path / "long.txt").write_text(f"{STATION}\n\n" + f"{CAR}\n\n" * 400)
    may_read, read = threading.Event(), ReviewedFile.__init__
    monkeypatch.setattr(
        ReviewedFile, "__init__", lambda *given: (may_read.wait(30) and read(*given)) or None
    )
    window = review_window(user, path)
    user.wait(lambda: window.output.text() == BAHNHOF)
    assert (len(window.table.shown), window.work.is_reading) == (100, True)
    window.output.selectAll()
    user.bot.keyClicks(window.output, "Wo ist der Zug?")
    may_read.set()
    reviewer = Reviewer(user, window)
    assert reviewer.rows == [("Wo ist der Zug?", "edited"), *[(AUTO, "machine")] * 400]
    assert window.notices.isHidden()
    window.work.keeper.keep()
    reviewer.settle()
    assert (
        window.work.keeper.store.read(window.work.keeper.record.name)[1].rows
        == window.work.review.rows
    )
    reviewer.press("Ctrl+Z")
    assert reviewer.rows[0] != ("Wo ist der Zug?", "edited")


def test_a_pdf_shows_its_page_with_the_correction_and_every_control_has_a_name(user, tmp_path):
    (tmp_path / "a.pdf").write_bytes(made(line(72, 700, STATION), line(72, 500, CAR)))
    reviewer = review(user, tmp_path / "a.pdf")
    window = reviewer.window
    reviewer.press("Ctrl+Down")
    reviewer.settle()
    before = window.preview.image.copy()
    assert (window.table.model().index(1, PLACE).data(), before.isNull()) == ("Page 2", False)
    reviewer.retype(WAGEN)
    reviewer.settle()
    assert window.preview.image != before
    user.wait(lambda: window.windowTitle().startswith("•"))
    assert WAGEN in words_on(reviewer.save().read_bytes(), 1)
    assert window.windowTitle().startswith("a.pdf")

    window.finder.words.setText("e")
    window.tools.completer.dismiss()
    controls, reached = controls_of(window), set()
    for _ in range(len(controls) + 3):
        reviewer.press("Tab")
        reached.add(QApplication.focusWidget())
    assert set(controls) <= reached
    assert all(
        QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name) for each in controls
    )


def test_other_families_of_formats_take_a_correction(user, tmp_path):
    for name in ("talk.pptx", "budget.ods", "film.srt", "job.xlf"):
        reviewer = review(user, Path(shutil.copy(SAMPLES / name, tmp_path)))
        reviewer.retype("Zebrastreifen")
        assert b"Zebrastreifen" in b"".join(parts(reviewer.save())), name
        reviewer.press("Ctrl+W")


def parts(path):
    data = path.read_bytes()
    return parts_of(data).values() if data.startswith(b"PK") else [data]


def test_a_picture_is_saved_as_a_picture_beside_its_text(user, tmp_path):
    pytest.importorskip("onnxruntime")
    image = Image.new("RGB", (360, 60), "white")
    ImageDraw.Draw(image).text((10, 15), STATION, "black", font_size=24)
    image.save(tmp_path / "sign.png")
    row = user.window.files.add(tmp_path / "sign.png")
    user.approve(row)
    user.wait(lambda: row.report)
    row.review_button.click()
    reviewer = Reviewer(user, *user.window.reviews.windows.values())
    assert reviewer.window.preview.image.size().toTuple() == (360, 60)
    assert Image.open(reviewer.save()).format == "PNG"
    assert (tmp_path / "sign.de.txt").read_text() == f"{BAHNHOF}\n"
