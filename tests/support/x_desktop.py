"""An X server of its own, with a window manager, a real editor and a running Tulkki."""

import json
import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

PROGRAMS = ("Xvfb", "openbox", "mousepad", "xdotool", "xclip")
PATIENCE = 30
# Tulkki as its command starts it. It says what the pop-up shows whenever that has been painted.
REPORTING = """
import json, sys, time
from PySide6.QtCore import QTimer
from tulkki.cli.main import main
from tulkki.gui.window.main_window import MainWindow
from tulkki.gui.popup.popup_window import ReadingPane

def painting(pane, event, paint=ReadingPane.paintEvent):
    paint(pane, event)
    if pane.text().strip() and not painted:
        painted.append(time.monotonic())

def reporting(window, session, build=MainWindow.__init__):
    build(window, session)
    def report():
        state = {"main": window.isVisible(), "source": window.source.text()}
        state["notice"] = window.notice.detail.text()
        if popup := window.anywhere._popup:
            shown = popup.window
            if shown.isHidden():
                painted.clear()
            state |= {
                "shown": shown.isVisible(), "active": shown.isActiveWindow(),
                "text": shown.pane.text(), "note": shown.note.text(),
                "heading": shown.heading.text(), "finished": shown.copy_button.isEnabled(),
                "idle": not (popup.steps.is_busy or popup.translation._worker.is_busy),
                "place": shown.pos().toTuple(), "painted": painted[:],
            }
        if [state] != last:
            last[:] = [state]
            print(json.dumps(state), flush=True)
    QTimer(window, interval=10, timeout=report).start()

last, painted = [], []
MainWindow.__init__, ReadingPane.paintEvent = reporting, painting
sys.exit(main())
"""


def missing_programs():
    return [each for each in PROGRAMS if not shutil.which(each)]


def wait_for(condition, what=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.02)
    return outcome


class XDesktop(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name not in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "XAUTHORITY")
        } | {"GSETTINGS_BACKEND": "memory", "NO_AT_BRIDGE": "1", "LC_ALL": "C.UTF-8"}
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
            self.environment[name] = str(folder)
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={folder}/no-bus"
        server = self.start("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset")
        self.environment["DISPLAY"] = ":" + server.stdout.readline().strip()
        self.start("openbox", "--startup", "echo ready").stdout.readline()

    def start(self, *command, **environment):
        process = subprocess.Popen(
            command,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=None if command[0] == sys.executable else subprocess.DEVNULL,
            text=True,
        )
        self.callback(process.wait)
        self.callback(process.terminate)
        return process

    def run(self, *command):
        done = subprocess.run(command, env=self.environment, capture_output=True, timeout=PATIENCE)
        return done.stdout.decode(errors="replace")

    def press(self, *keys):
        self.run("xdotool", "key", *keys)

    def front_title(self):
        return self.run("xdotool", "getactivewindow", "getwindowname").strip()

    def edit(self, name, text):
        (path := self.folder / name).write_text(text)
        editor = self.start("mousepad", "--disable-server", str(path))
        wait_for(lambda: name in self.front_title(), self.front_title)
        return path, editor

    def pasted(self, kind="UTF8_STRING", selection="clipboard"):
        return self.run("xclip", "-o", "-selection", selection, "-t", kind)

    def select(self, *keys, text):
        self.press(*keys)
        wait_for(lambda: self.pasted(selection="primary") == text)

    def start_tulkki(self, home, *arguments):
        process = self.start(sys.executable, "-c", REPORTING, *arguments, TULKKI_HOME=str(home))
        return RunningTulkki(process)


class RunningTulkki:
    def __init__(self, process):
        self.process, self.state, self._lines = process, {}, queue.SimpleQueue()
        threading.Thread(
            target=lambda: list(map(self._lines.put, process.stdout)), daemon=True
        ).start()

    def wait(self, **wanted):
        """Until each is so. A function stands for any value that it accepts."""

        def is_so():
            while not self._lines.empty():
                self.state = json.loads(self._lines.get())
            return all(
                name in self.state
                and (value(self.state[name]) if callable(value) else value == self.state[name])
                for name, value in wanted.items()
            )

        wait_for(is_so, lambda: self.state)
        return self.state
