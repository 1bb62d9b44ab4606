import json
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QClipboard, QGuiApplication
from PySide6.QtWidgets import QSystemTrayIcon

from tulkki.gui.desktop.single_instance import SingleInstance, StartRequest
from tulkki.storage.home import find_home

STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"
REPORTING = """
import json, sys
from tulkki.cli.main import main
from tulkki.gui.window.main_window import MainWindow

def reporting(window, session, build=MainWindow.__init__):
    build(window, session)
    print("window", flush=True)
    def report():
        if window.live.is_complete and window.output.text():
            print(json.dumps(window.output.text()), flush=True)
    window.live.progressed.connect(report)

MainWindow.__init__ = reporting
sys.exit(main())
"""
OFFERING = """
import sys
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

application, data = QGuiApplication([]), QMimeData()
data.setText(sys.argv[1])
for kind in sys.argv[2:]:
    data.setData(kind, b"secret")
application.clipboard().setMimeData(data)
print("ready", flush=True)
application.exec()
"""
needs_display = pytest.mark.skipif(
    os.environ.get("QT_QPA_PLATFORM") == "offscreen", reason="programs share no clipboard offscreen"
)


@pytest.fixture
def spawn():
    processes = []

    def run(code, *arguments, **more):
        command = [sys.executable, "-c", code, *arguments]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **more))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def copy_elsewhere(spawn, qtbot):
    def copy(text, *marks):
        with qtbot.waitSignal(QGuiApplication.clipboard().dataChanged, timeout=30_000):
            assert spawn(OFFERING, text, *marks).stdout.readline() == "ready\n"

    return copy


@needs_display
def test_a_second_start_hands_over_the_clipboard_and_files(spawn, add_model, tmp_path, qtbot):
    add_model("en-de")
    first = spawn(REPORTING)
    assert first.stdout.readline() == "window\n"
    assert spawn(OFFERING, STATION).stdout.readline() == "ready\n"
    second = spawn(REPORTING, "--clipboard")
    assert (second.stdout.read(), second.wait()) == ("", 0)
    assert json.loads(first.stdout.readline()) == BAHNHOF
    (tmp_path / "ä b.txt").write_text(STATION)
    assert spawn(REPORTING, "ä b.txt", cwd=tmp_path).wait() == 0
    qtbot.waitUntil((tmp_path / "ä b.de.txt").exists, timeout=30_000)


def test_of_two_at_once_one_stays_and_after_a_kill_the_next_one_starts(spawn):
    rivals = [spawn(REPORTING), spawn(REPORTING)]
    assert sorted(each.stdout.readline() for each in rivals) == ["", "window\n"]
    for each in rivals:
        each.kill()
        each.wait()
    after = spawn(REPORTING)
    assert after.stdout.readline() == "window\n"


def test_another_home_has_its_own_instance(qapp, monkeypatch, tmp_path):
    instances = [SingleInstance(find_home())]
    monkeypatch.setenv("TULKKI_HOME", str(tmp_path / "other"))
    instances.append(SingleInstance(find_home()))
    assert [each.claim(StartRequest()) for each in instances] == [True, True]
    for each in instances:
        each.release()


@needs_display
def test_copies_are_translated_only_when_asked_and_never_secrets_or_our_own(user, copy_elsewhere):
    window = user.window
    copy_elsewhere("Good morning.")
    assert window.source.text() == ""
    dialog = window.open_preferences()
    dialog.desktop.watch.setChecked(True)
    user.leave(dialog)
    copy_elsewhere(STATION)
    assert user.translation() == BAHNHOF
    user.press("Ctrl+Shift+C")
    copy_elsewhere(BAHNHOF)  # as a clipboard manager does
    copy_elsewhere("correct horse", "x-kde-passwordManagerHint")
    assert window.source.text() == STATION


def test_a_secret_or_empty_clipboard_leaves_the_text_and_says_why(user):
    user.paste(STATION)
    secret = QMimeData()
    secret.setText("correct horse")
    secret.setData("x-kde-passwordManagerHint", b"secret")
    clipboard = QGuiApplication.clipboard()
    clipboard.setMimeData(secret)
    user.window.desktop.translate_clipboard()
    assert "secret" in user.window.notice.detail.text()
    clipboard.clear(QClipboard.Mode.Clipboard)
    user.window.desktop.translate_clipboard()
    assert "no text" in user.window.notice.detail.text()
    assert user.window.source.text() == STATION


@pytest.mark.parametrize("has_tray", [True, False])
def test_closing_leaves_it_in_the_tray_only_if_there_is_one(user, monkeypatch, has_tray):
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda *_: has_tray)
    window, quits = user.window, []
    window.closed.connect(lambda: quits.append(True))
    assert window.desktop.tray is None
    dialog = window.open_preferences()
    dialog.desktop.tray.setChecked(True)
    user.leave(dialog)
    window.close()
    assert (window.isVisible(), bool(quits)) == (False, not has_tray)
    if has_tray:
        QGuiApplication.clipboard().setText(STATION)
        _, translate, leave = window.desktop.tray.contextMenu().actions()
        translate.trigger()
        assert user.translation() == BAHNHOF
        assert window.isVisible()
        window.hide()
        leave.trigger()
        assert quits
