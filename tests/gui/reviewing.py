"""Drives a review window. Run as a program, it corrects a file's first row and is then killed."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tulkki.gui.window.main_window import MainWindow
from tulkki.session import Session

LAST_WORDS = "Das schrieb ich zuletzt."


class Reviewer:
    def __init__(self, user, window):
        self.user, self.window, self.work = user, window, window.work
        self.activate()
        self.settle()

    @property
    def rows(self):
        return [(row.text, row.state) for row in self.work.review.rows if row]

    def activate(self):
        self.window.activateWindow()
        self.user.wait(self.window.isActiveWindow)

    def press(self, *keys):
        for each in keys:
            self.user.bot.keySequence(QApplication.focusWidget(), each)

    def retype(self, text):
        self.press("Ctrl+A")
        self.user.type(text)

    def settle(self):
        work, context = self.work, self.work.context
        parts = work, context.helper, context.writer, self.window.preview, self.window.tools.matcher
        self.user.wait(lambda: not any(each.is_busy for each in parts))

    def save(self):
        with self.user.bot.waitSignal(self.window.saver.saved, timeout=30_000) as saved:
            self.press("Ctrl+S")
        return saved.args[0].path


def review_window(user, path, after_translating=False):
    """Just opened, and still at work."""
    row = user.start_file(path) if after_translating else user.window.files.add(path)
    user.wait(lambda: row.report if after_translating else row.review_button.isVisible())
    row.review_button.click()
    return [*user.window.reviews.windows.values()][-1]


def review(user, path, after_translating=False):
    return Reviewer(user, review_window(user, path, after_translating))


def _correct_and_be_killed(path):
    main = MainWindow(Session())
    row = main.files.add(path)
    while row.review_button.isHidden():
        yield
    row.review_button.click()
    (window,) = main.reviews.windows.values()
    while window.work.is_busy:
        yield
    window.output.selectAll()
    QTest.keyClicks(window.output, LAST_WORDS)
    QTimer.singleShot(2000, lambda: os.kill(os.getpid(), signal.SIGKILL))
    while True:  # steady typing elsewhere must not put off the keeping
        window.table.go_to(1)
        QTest.keyClicks(window.output, "x")
        yield


if __name__ == "__main__":
    application, steps = QApplication([]), _correct_and_be_killed(Path(sys.argv[1]))
    timer = QTimer(interval=100, timeout=lambda: next(steps))
    timer.start()
    application.exec()
