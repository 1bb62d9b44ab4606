"""The pop-up and its settings within one program. test_popup_on_x11.py has it among others."""

import os
import shlex
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QClipboard, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QSystemTrayIcon

from tests.gui.editing import AUTO, BAHNHOF, CAR, STATION
from tulkki.editing.parts import Part
from tulkki.gui.common import autostart
from tulkki.gui.desktop import platforms
from tulkki.gui.desktop.single_instance import ACTIVATION_TOKEN
from tulkki.session.direction import direction_of


@pytest.fixture
def pop_up(user, monkeypatch):
    """As on Wayland, where no other window can be reached."""
    monkeypatch.setattr(platforms, "other_windows", lambda: None)
    board = QGuiApplication.clipboard()
    mode = QClipboard.Mode.Selection if board.supportsSelection() else QClipboard.Mode.Clipboard

    def show(text, html=""):
        popup = user.window.anywhere.popup
        popup.window.close()
        user.window.activateWindow()
        user.wait(user.window.isActiveWindow)
        data = QMimeData()
        data.setText(text)
        data.setHtml(html)
        board.setMimeData(data, mode)
        popup.translate_selection()
        user.wait(lambda: popup.window.isActiveWindow() and not popup.steps.is_busy)
        return popup.window

    yield show
    board.clear(mode)
    board.clear()


def test_nothing_is_copied_until_it_is_finished_and_then_with_its_formatting(user, steps, pop_up):
    window = pop_up(CAR, "I bought a new <b>car</b>.")
    assert steps.entered.wait(30) and not window.copy_button.isEnabled()
    assert not window.replace_button.isVisible()
    steps.is_shut = False
    steps.release()
    user.wait(window.copy_button.isEnabled)
    user.click(window.copy_button)
    user.wait(window.isHidden)
    data = QGuiApplication.clipboard().mimeData()
    assert data.text() == AUTO and "<b>Auto</b>" in data.html()


def test_lines_that_end_in_crlf_are_shown_whole(user, pop_up):
    window = pop_up(f"{CAR}\r\n\r\n{STATION}\r\n\r\n{CAR}")
    user.wait(window.copy_button.isEnabled)
    assert window.pane.text() == f"{AUTO}\n\n{BAHNHOF}\n\n{AUTO}"
    window.pane.set_parts([Part("", "a\r\nb"), Part("\r\n", "c"), Part()])
    window.pane.update_parts({1: Part("\r\n", "d")})
    assert window.pane.text().split() == ["a", "b", "d"]


def test_flags_and_what_stands_in_the_way_are_said(user, pop_up, hub):
    window = pop_up("Please pay 7700311 dollars.")
    user.wait(window.copy_button.isEnabled)
    assert window.note.text() == window.pane.parts[0].warning != ""
    for text, note in (("12", "Select some"), ("word " * 5000, "too long"), (AUTO, "need a model")):
        pop_up(text)
        user.wait(lambda note=note: note in window.note.text())
        assert not window.copy_button.isEnabled()
    user.click(window.open_button)
    assert (user.window.source.text(), user.window.selection.target) == (AUTO, "en")
    assert not hub.requests


def test_the_mark_for_a_picture_is_left_out(user, pop_up):
    window = pop_up(CAR.replace(" new ", " \ufffc new "))
    user.wait(window.copy_button.isEnabled)
    assert window.pane.text() == AUTO


@pytest.mark.parametrize(
    ("text", "source", "pair"),
    [
        (STATION, "en", ("en", "de")),
        (AUTO, "en", ("de", "fi")),
        (AUTO, None, ("de", "fi")),
        ("Où est la gare la plus proche, s'il vous plaît ?", "en", ("fr", "de")),
        ("weather", None, ("en", "de")),
    ],
)
def test_the_direction(text, source, pair):
    assert direction_of(text, source, "de", "fi", ("en",)) == pair


def test_preferences_refuse_unfit_keys_and_offer_no_absent_tray(user, monkeypatch):
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda *_: False)
    dialog = user.window.open_preferences()
    dialog.pages.setCurrentWidget((page := dialog.desktop).parent())
    assert page.watch.isVisible() and not page.tray.isVisible()
    page.shortcuts.setChecked(True)
    for keys, is_fit in (("K", 0), ("Shift+K", 0), ("Ctrl+Alt+P", 0), ("F9", 1), ("", 1)):
        page.popup_keys.setKeySequence(QKeySequence(keys))
        assert page.problem.isHidden() == dialog.save_button.isEnabled() == is_fit, keys
    dialog.reject()
    assert not user.window.settings.shortcuts and not user.window.desktop.shortcuts.are_working


@pytest.mark.skipif(sys.platform != "linux", reason="it would change the real desktop")
def test_starting_with_the_desktop(user, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my 100%/python")
    for is_on in (True, False):
        dialog = user.window.open_preferences()
        dialog.desktop.autostart.setChecked(is_on)
        user.leave(dialog)
        assert autostart.is_on() == is_on
        if is_on:
            command = (tmp_path / "autostart/tulkki.desktop").read_text().partition("Exec=")[2]
            assert shlex.split(command) == ["/my 100%%/python", "-m", "tulkki", "--background"]


def test_on_wayland_the_portal_is_asked_for_the_shortcuts(user, bus, monkeypatch):
    from jeepney import DBusAddress, HeaderFields, message_bus, new_method_return, new_signal
    from jeepney.io.blocking import open_dbus_connection

    monkeypatch.setattr(platforms, "is_wayland", lambda: True)
    monkeypatch.setenv(ACTIVATION_TOKEN, "")
    window, root, asked = user.window, "/org/freedesktop/portal/desktop", []
    shortcuts, pressed = window.desktop.shortcuts, []
    shortcuts.pressed.disconnect()
    shortcuts.pressed.connect(pressed.append)
    window.settings.shortcuts = True
    shortcuts.follow_settings()
    user.wait(lambda: "tulkki --popup" in window.notice.detail.text())
    assert not shortcuts.are_working

    def answer(portal, method, results):
        while (call := portal.receive(timeout=30)).header.fields.get(HeaderFields.member) != method:
            pass
        sender = call.header.fields[HeaderFields.sender][1:].replace(".", "_")
        path = f"{root}/request/{sender}/{call.body[-1]['handle_token'][1]}"
        request = DBusAddress(path, interface="org.freedesktop.portal.Request")
        portal.send(new_signal(request, "Response", "ua{sv}", (0, results)))
        portal.send(new_method_return(call, "o", (path,)))
        return call.body

    def serve(portal):
        answer(portal, "CreateSession", {"session_handle": ("s", session := f"{root}/session/1")})
        granted = {"shortcuts": ("a(sa{sv})", [("popup", {})])}
        asked.extend(answer(portal, "BindShortcuts", granted)[1])
        address = DBusAddress(root, interface="org.freedesktop.portal.GlobalShortcuts")
        for own, name in ((f"{root}/session/2", "capture"), (session, "popup")):
            body = own, name, 0, {"activation_token": ("s", "token")}
            portal.send(new_signal(address, "Activated", "osta{sv}", body))

    with open_dbus_connection() as portal:
        portal.send_and_get_reply(message_bus.RequestName("org.freedesktop.portal.Desktop"))
        threading.Thread(target=serve, args=(portal,)).start()
        shortcuts.follow_settings()
        user.wait(lambda: pressed)
    assert [each["preferred_trigger"][1] for _, each in asked] == ["CTRL+ALT+k", "CTRL+ALT+p"]
    assert (pressed, os.environ[ACTIVATION_TOKEN]) == (["popup"], "token")
    assert "--capture" in shortcuts.problem and "--popup" not in shortcuts.problem
