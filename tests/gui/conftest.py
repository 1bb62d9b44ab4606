import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tulkki.gui.theme import Theme
from tulkki.gui.window import MainWindow


class User:
    """Drives a real window and its real threads."""

    def __init__(self, qtbot):
        self.bot = qtbot
        self.window = MainWindow()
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
        self.bot.keySequence(self.window.source, keys)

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
    for user in users:
        user.window.close()
        user.window.deleteLater()


@pytest.fixture
def user(start, add_model):
    add_model("en-de")
    return start()
