import shutil
import subprocess
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextDocument
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.gui.editing import AUTO, BAHNHOF, CAR, STATION
from tulkki.gui.common.theme import Theme
from tulkki.gui.window.main_window import MainWindow
from tulkki.session import Session
from tulkki_engine.models.batch_decoder import BatchDecoder


class User:
    """Drives a real window and its real threads."""

    def __init__(self, qtbot):
        self.bot = qtbot
        self.window = MainWindow(Session())
        self.window.show()
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def wait(self, condition):
        self.bot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def paste(self, text):
        QGuiApplication.clipboard().setText(text)
        self.window.source.selectAll()
        self.window.source.paste()

    def press(self, keys):
        self.wait(self.window.isActiveWindow)
        self.bot.keySequence(QApplication.focusWidget(), keys)

    def type(self, text):
        self.bot.keyClicks(QApplication.focusWidget(), text)

    def select(self, pane, text, after=False):
        """The first such text; or with `after`, only put the cursor at its end."""
        pane.setFocus()
        cursor = pane.document().find(text, 0, QTextDocument.FindFlag.FindCaseSensitively)
        assert not cursor.isNull(), f"{text!r} is not in {pane.text()!r}"
        if after:
            cursor.clearSelection()
        pane.setTextCursor(cursor)

    def click_word(self, pane, word):
        cursor = pane.document().find(word, 0, QTextDocument.FindFlag.FindCaseSensitively)
        cursor.setPosition(cursor.selectionStart() + 1)
        point = pane.cursorRect(cursor).center()
        self.bot.mouseClick(pane.viewport(), Qt.MouseButton.LeftButton, pos=point)

    def settle(self):
        """Until the editing tools have answered, and what was to be stored is."""
        context, matcher = self.window.context, self.window.tools.matcher
        self.wait(lambda: not (context.helper.is_busy or context.writer.is_busy or matcher.is_busy))

    def start_file(self, path):
        row = self.window.open_file(path)
        self.approve(row)
        return row

    def approve(self, row):
        self.wait(lambda: row.action_button.isVisibleTo(row) and row.is_detected)
        row.action_button.click()

    def answer(self, verb):
        box = next(
            w
            for w in QApplication.topLevelWidgets()
            if isinstance(w, QMessageBox) and w.isVisible()
        )
        self.click(next(each for each in box.buttons() if each.text() == verb))

    def leave(self, dialog):
        dialog.accept()
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def click(self, button):
        assert button.isVisible()
        self.bot.mouseClick(button, Qt.MouseButton.LeftButton)

    def choose(self, button, query):
        self.click(button)
        self.bot.keyClicks(button.search, query)
        self.bot.keyClick(button.search, Qt.Key.Key_Return)
        self.window.activateWindow()

    def translation(self):
        self.wait(lambda: self.window.live.is_complete and not self.window.live.is_busy)
        return self.window.output.text()

    def banner(self, heading):
        banner = self.window.banner
        self.wait(lambda: banner.isVisible() and heading in banner.heading.text())
        return banner


@pytest.fixture(scope="session")
def theme(qapp):
    return Theme(qapp)


@pytest.fixture
def start(qtbot, theme):
    users = []

    def open_window():
        users.append(User(qtbot))
        return users[-1]

    yield open_window
    faults = [user.window.error_dialog.details.toPlainText() for user in users]
    for user in users:
        user.window.quit()
        user.window.deleteLater()
    assert not any(faults), faults


@pytest.fixture
def user(start, add_model):
    add_model("en-de")
    return start()


@pytest.fixture
def steps(monkeypatch):
    """Holds the real decoder at each step until released, whatever the machine's speed."""
    gate, advance = threading.Semaphore(0), BatchDecoder.advance
    gate.entered, gate.is_shut = threading.Event(), True

    def held(*arguments):
        if gate.is_shut:
            gate.entered.set()
            gate.acquire(timeout=10)
        return advance(*arguments)

    monkeypatch.setattr(BatchDecoder, "advance", held)
    yield gate
    gate.release(10**6)


@pytest.fixture
def output(user):
    user.paste(f"{CAR} {STATION}")
    assert user.translation() == f"{AUTO} {BAHNHOF}"
    return user.window.output


@pytest.fixture
def bus(monkeypatch, tmp_path):
    if not shutil.which("dbus-daemon"):
        pytest.skip("needs dbus-daemon")
    (config := tmp_path / "bus.conf").write_text(
        f"<busconfig><listen>unix:dir={tmp_path}</listen><policy context='default'><allow own='*'/>"
        "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>"
    )
    command = ["dbus-daemon", f"--config-file={config}", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield
        daemon.terminate()
