import os
import shutil
from pathlib import Path

import pikepdf
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QPlainTextEdit

from tests.support.files import SAMPLES
from tests.support.pdf import line, made, words_on
from tulkki.gui.desktop.single_instance import StartRequest
from tulkki.gui.window.start_handler import StartHandler


def drop(widget, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(5, 5), *rest))
    QApplication.sendEvent(widget, QDropEvent(QPointF(5, 5), *rest))


def test_a_file_that_is_opened_by_keys_has_the_focus(user, tmp_path, monkeypatch):
    (path := tmp_path / "bill.txt").write_text("Where is the station?")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
    user.press("Ctrl+O")
    user.wait(lambda: user.window.files.rows and user.window.files.rows[0].action_button.hasFocus())
    user.press("Shift+Tab")
    assert user.window.files.rows[0].review_button.hasFocus()


@pytest.mark.parametrize("onto_the_pane", [True, False])
def test_a_dropped_file_is_saved_beside_itself_with_a_summary(user, tmp_path, onto_the_pane):
    window, path = user.window, tmp_path / "bill.txt"
    path.write_text("Where is the station? Please pay 7700311 dollars.")
    drop(window.source.viewport() if onto_the_pane else window, path)
    (entry,) = window.files.rows
    user.approve(entry)
    user.wait(lambda: "Saved as bill.de.txt. 1 of 2 sentences to check" in entry.status.text())
    assert (tmp_path / "bill.de.txt").read_text().startswith("Wo ist der Bahnhof?")
    summary = entry.show_summary().findChild(QPlainTextEdit).toPlainText()
    assert "A number differs from the original\nPlease pay 7700311 dollars." in summary
    assert window.source.text() == ""
    user.click(entry.close_button)
    assert not window.files.isVisible()


def test_files_queue_typing_goes_first_and_cancelling_leaves_no_output(user, tmp_path):
    (tmp_path / "long.txt").write_text("\n".join(f"Tom has {n} books." for n in range(20_000)))
    long = user.start_file(tmp_path / "long.txt")
    short = user.start_file(Path(shutil.copy(SAMPLES / "film.srt", tmp_path)))
    user.wait(lambda: "left" in long.status.text())
    user.paste("Where is the station?")
    assert user.translation() == "Wo ist der Bahnhof?"
    assert (short.status.text(), long.close_button.text()) == ("Waiting…", "Cancel")
    user.click(long.close_button)
    user.wait(lambda: "Saved" in short.status.text())
    assert (long.status.text(), long.action_button.text()) == ("Cancelled.", "Go on")
    assert [path.name for path in tmp_path.glob("*.de.*")] == ["film.de.srt"]


def test_a_file_stands_still_while_the_typing_thread_is_busy(user, tmp_path):
    user.translation()
    user.wait(user.window.context.typist.idle.is_set)
    entry = user.window.open_file(Path(shutil.copy(SAMPLES / "letter.txt", tmp_path)))
    user.wait(lambda: entry.is_detected)
    user.window.context.typist.idle.clear()
    user.approve(entry)
    user.bot.wait(300)
    assert entry.status.text() == "Waiting…"
    user.window.context.typist.idle.set()
    user.wait(lambda: "Saved" in entry.status.text())


def test_a_files_language_is_detected_and_its_model_offered(start, hub, tmp_path):
    hub.publish("Helsinki-NLP/opus-mt-en-de", "en-de")
    user = start()
    user.choose(user.window.bar.source, "detect")
    entry = user.window.open_file(Path(shutil.copy(SAMPLES / "report.odt", tmp_path)))
    user.wait(lambda: "English → German needs a model" in entry.status.text())
    user.click(entry.action_button)
    user.wait(lambda: "Not translated: tracked deletions" in entry.status.text())


def test_a_file_in_a_read_only_folder_is_saved_elsewhere(user, tmp_path, monkeypatch):
    (folder := tmp_path / "disc").mkdir()
    (folder / "a.txt").write_text("Where is the station?")
    access, offered = os.access, []  # the superuser could write whatever the folder's mode
    monkeypatch.setattr(os, "access", lambda path, *rest: path != folder and access(path, *rest))
    typed = iter([tmp_path / "a.docx", tmp_path / "mine"])

    def choose(_parent, _title, usual, _kinds):
        offered.append(Path(usual))
        return str(next(typed)), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    entry = user.start_file(folder / "a.txt")
    for cause in ("it is read-only", "not a .docx file"):
        user.wait(lambda cause=cause: cause in entry.status.text())
        assert entry.action_button.text() == "Save as…"
        user.click(entry.action_button)
    user.wait(lambda: entry.status.text() == "Saved as mine.txt.")
    assert (tmp_path / "mine.txt").read_text() == "Wo ist der Bahnhof?"
    assert offered[0] == Path.home() / "a.de.txt"


def test_a_translation_that_the_system_hands_back_is_not_queued(user, tmp_path, monkeypatch):
    (tmp_path / "a.md").write_text("Where is the station?")
    handler, opened = StartHandler(user.window), []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    entry = user.start_file(tmp_path / "a.md")
    user.wait(lambda: entry.report)
    user.click(entry.action_button)
    handler.fulfil(StartRequest(opened[0]))
    assert [*map(Path, opened)] == [tmp_path / "a.de.md", tmp_path]
    assert user.window.notice.heading.text() == "No other program opens a.de.md"
    assert user.window.files.rows == [entry]
    handler.fulfil(StartRequest(opened[0]))  # now by the user's own wish
    assert len(user.window.files.rows) == 2


def test_a_pdfs_row_fits_the_narrowest_window(user, tmp_path):
    (tmp_path / "a.pdf").write_bytes(made(line(50, 500, "Where is the station?")))
    user.window.resize(400, 640)
    files, entry = user.window.files, user.window.open_file(tmp_path / "a.pdf")
    user.wait(entry.review_button.isVisible)
    QApplication.processEvents()
    assert files.horizontalScrollBar().maximum() == files.verticalScrollBar().maximum() == 0


def test_a_bad_file_says_why(user, tmp_path):
    (tmp_path / "a.docx").write_text("Hello")
    entry = user.window.open_file(tmp_path / "a.docx")
    user.wait(lambda: "a.docx can't be translated: it is damaged" in entry.status.text())
    assert list(tmp_path.glob("*.de.*")) == []


def test_a_file_shows_its_own_languages_and_waits_until_they_are_right(user, add_model, tmp_path):
    for name in ("de-en", "en-mul"):
        add_model(name)
    user.window.selection.rescan()
    (path := tmp_path / "mail.txt").write_text("Die Kinder spielen heute mit Freunden im Garten.")
    entry = user.window.open_file(path)
    user.wait(entry.languages.isVisible)
    buttons = entry.languages.source, entry.languages.target
    assert [each.accessibleDescription() for each in buttons] == ["German", "English"]
    user.choose(entry.languages.target, "French")
    assert not list(tmp_path.glob("mail.*.txt"))
    user.approve(entry)
    user.wait(lambda: "Saved as mail.fr.txt" in entry.status.text())
    assert user.window.selection.target == "de"


def test_a_dropped_folder_is_queued(user, tmp_path):
    (tmp_path / "in" / "more").mkdir(parents=True)
    for name in ("a.txt", "more/b.md", "c.bin"):
        (tmp_path / "in" / name).write_text("Where is the station?")
    drop(user.window, tmp_path / "in")
    user.wait(user.window.files.all_button.isVisible)
    assert "over 1 file" in user.window.notice.detail.text()
    user.click(user.window.files.all_button)
    user.wait(lambda: all(row.own_output for row in user.window.files.rows))
    assert sorted(path.name for path in tmp_path.rglob("*.de.*")) == ["a.de.txt", "b.de.md"]


def test_a_locked_pdf_asks_for_its_password_and_is_saved_side_by_side(user, tmp_path):
    lock = pikepdf.Encryption(user="sesame", owner="other")
    path = tmp_path / "a.pdf"
    path.write_bytes(made(line(50, 500, "Where is the station?"), encryption=lock))
    entry = user.window.open_file(path)
    for status, password in (("It is locked.", "wrong"), ("does not open", "sesame")):
        user.wait(lambda status=status: status in entry.status.text())
        assert entry.password.isVisible()
        entry.password.setText(password)
        user.click(entry.action_button)
    entry.side_by_side.setChecked(True)
    user.approve(entry)
    user.wait(lambda: "Saved as a.de.pdf" in entry.status.text())
    words = words_on((tmp_path / "a.de.pdf").read_bytes(), password="sesame")
    assert words == "Where is the station? Wo ist der Bahnhof?"
