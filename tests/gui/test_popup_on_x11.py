"""The pop-up as a user has it: over a real editor, with real keys and a window manager."""

import json
import sys

import pytest

from tests.gui.editing import AUTO, BAHNHOF, CAR, STATION
from tests.support.models import MODELS
from tests.support.x_desktop import XDesktop, missing_programs, wait_for
from tulkki.models.installing import add_folder
from tulkki.storage.home import find_home
from tulkki_engine import CancelToken

pytestmark = pytest.mark.skipif(bool(missing_programs()), reason=f"needs {missing_programs()}")
KEYS = "ctrl+alt+k"
OFFERING = """
import json, sys
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QClipboard, QGuiApplication

application = QGuiApplication([])
for mode, formats in json.loads(sys.argv[1]).items():
    data = QMimeData()
    for kind, value in formats.items():
        data.setData(kind, value.encode())
    application.clipboard().setMimeData(data, QClipboard.Mode[mode])
print("ready", flush=True)
application.exec()
"""
# Like Chromium, it offers its selection as plain text alone.
RICH_EDITOR = """
import sys
from PySide6.QtCore import Qt
from PySide6.QtGui import QClipboard
from PySide6.QtWidgets import QApplication, QTextEdit

application = QApplication([])
editor, board = QTextEdit(sys.argv[1], windowTitle="rich"), application.clipboard()

def offer_plain():
    if board.ownsSelection() and board.mimeData(QClipboard.Mode.Selection).hasHtml():
        board.setText(editor.toPlainText(), QClipboard.Mode.Selection)

board.selectionChanged.connect(offer_plain, Qt.ConnectionType.QueuedConnection)
editor.textChanged.connect(lambda: print(editor.toMarkdown(), flush=True))
editor.show()
application.exec()
"""


def home_in(folder, *models):
    for name in models:
        add_folder(find_home(folder), MODELS / name, None, None, lambda *_: None, CancelToken())
    folder.mkdir(exist_ok=True)
    (folder / "settings.json").write_text('{"format": 1, "shortcuts": true}')
    return folder


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with XDesktop(folder := tmp_path_factory.mktemp("desktop")) as desktop:
        desktop.home = home_in(folder / "home", "en-de", "de-en")
        desktop.tulkki = desktop.start_tulkki(desktop.home, "--background")
        desktop.tulkki.wait(idle=True, main=False)
        yield desktop


def offer(desktop, **modes):
    process = desktop.start(sys.executable, "-c", OFFERING, json.dumps(modes))
    assert process.stdout.readline() == "ready\n"


def pop_up(desktop, **wanted):
    desktop.press(KEYS)
    return desktop.tulkki.wait(active=True, idle=True, **wanted)


def saved(desktop, path):
    before = path.stat().st_mtime_ns
    desktop.press("ctrl+s")
    wait_for(lambda: path.stat().st_mtime_ns != before and "*" not in desktop.front_title())
    return path.read_text()


def test_a_selection_is_translated_and_replaced_and_the_clipboard_stays(desktop):
    earlier = {"text/plain": "earlier", "text/html": "<b>earlier</b>", "application/x-own": "1"}
    offer(desktop, Clipboard=earlier)
    path, _ = desktop.edit("letter.txt", f"{STATION}\n{AUTO}\n")
    desktop.select("ctrl+Home", "shift+End", text=STATION)
    desktop.run("xdotool", "mousemove", "300", "200")
    state = pop_up(desktop, finished=True)
    assert (state["text"], state["place"], state["main"]) == (BAHNHOF, [314, 214], False)
    desktop.press("ctrl+r")
    desktop.tulkki.wait(shown=False, idle=True, text="")

    desktop.select("Down", "Home", "shift+End", text=AUTO)
    desktop.press("Num_Lock", "Caps_Lock")
    state = pop_up(desktop, finished=True)
    desktop.press("Num_Lock", "Caps_Lock", "ctrl+r")
    desktop.tulkki.wait(shown=False, idle=True)
    assert state["heading"] == "German → English" and "car" in state["text"]
    assert saved(desktop, path) == f"{BAHNHOF}\n{state['text']}\n"
    assert {kind: desktop.pasted(kind) for kind in earlier} == earlier


def test_escape_copy_and_open_and_the_command(desktop):
    desktop.edit("note.txt", CAR)
    desktop.select("ctrl+a", text=CAR)
    for key in ("Escape", "ctrl+c"):
        pop_up(desktop, finished=True)
        desktop.press(key)
        desktop.tulkki.wait(shown=False)
        wait_for(lambda: "note.txt" in desktop.front_title())
    assert desktop.pasted() == AUTO
    assert desktop.start_tulkki(desktop.home, "--popup").process.wait() == 0
    desktop.tulkki.wait(active=True, text=AUTO, main=False)
    desktop.press("ctrl+o")
    desktop.tulkki.wait(shown=False, main=True, source=CAR)
    wait_for(lambda: desktop.front_title() == "Tulkki")
    desktop.press("alt+F4")  # and the shortcut goes on working, as the next tests show
    desktop.tulkki.wait(main=False)


def test_replace_refuses_another_window_and_one_that_is_gone(desktop):
    desktop.edit("selected.txt", STATION)
    desktop.select("ctrl+a", text=STATION)
    _, editor = desktop.edit("other.txt", "Untouched")
    pop_up(desktop, finished=True, text=BAHNHOF)
    desktop.press("ctrl+r")
    desktop.tulkki.wait(active=True, idle=True, note=lambda note: "no longer selected" in note)
    assert desktop.run("xdotool", "search", "--name", r"\*.*(other|selected).txt") == ""
    editor.terminate()
    editor.wait()
    desktop.press("ctrl+r")
    desktop.tulkki.wait(active=True, idle=True, note=lambda note: "is gone" in note)
    assert desktop.run("xdotool", "search", "--name", r"\*.*selected.txt") == ""
    desktop.press("Escape")
    desktop.tulkki.wait(shown=False)


def test_it_has_the_keys_when_it_is_called_again_at_once(desktop):
    desktop.edit("again.txt", f"{CAR}\n")
    desktop.select("ctrl+Home", "shift+End", text=CAR)
    pop_up(desktop, finished=True)
    desktop.press("--delay", "1", "ctrl+c", "sleep", "0.03", "key", "--delay", "1", KEYS)
    wait_for(lambda: desktop.pasted() == AUTO)
    desktop.tulkki.wait(active=True, idle=True, finished=True)
    desktop.press("Escape")
    desktop.tulkki.wait(shown=False)


def test_replace_keeps_formatting_that_only_a_copy_shows(desktop):
    editor = desktop.start(sys.executable, "-c", RICH_EDITOR, "I bought a new <b>car</b>.")
    wait_for(lambda: desktop.front_title() == "rich")
    desktop.select("ctrl+a", text=CAR)
    assert "text/html" not in desktop.pasted("TARGETS", "primary")
    pop_up(desktop, finished=True)
    desktop.press("ctrl+r")
    assert editor.stdout.readline().strip() == AUTO.replace("Auto", "**Auto**")
    desktop.tulkki.wait(shown=False, idle=True)


def test_a_secret_is_skipped(desktop):
    offer(desktop, Selection={"text/plain": "correct horse", "x-kde-passwordManagerHint": "secret"})
    state = pop_up(desktop)
    assert "secret" in state["note"] and (state["text"], state["finished"]) == ("", False)
    desktop.press("Escape")
    desktop.tulkki.wait(shown=False)


def test_keys_that_are_taken_are_reported_with_the_command(desktop, tmp_path):
    second = desktop.start_tulkki(home_in(tmp_path / "second"), "--background")
    notice = second.wait(main=True, notice=bool)["notice"]
    assert "Another program uses Ctrl+Alt+K" in notice and "tulkki --popup" in notice
