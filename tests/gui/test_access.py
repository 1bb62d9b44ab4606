import sys
import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QInputMethodEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from tulkki.models.installing import install
from tulkki.storage.home import find_home
from tulkki.translation import route
from tulkki_engine import CancelToken

STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"
CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)


def controls_of(window):
    """Without the inner parts of a control."""
    return [
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, CONTROLS)
        and each.isVisible()
        and each.isEnabled()
        and each.window() is window
        and not isinstance(each.parent(), CONTROLS)
        and not isinstance(each, QHeaderView)
    ]


@pytest.mark.parametrize("keys", ["", "Ctrl+G", "Ctrl+Shift+M", "Ctrl+,", "Ctrl+M", "F1"])
def test_every_control_has_a_name_and_is_reached_by_tab(user, keys, tmp_path):
    user.paste("Please pay 7700311 dollars.")
    user.translation()
    window = user.window
    if keys:
        user.press(keys)
        window = next(each for each in window.findChildren(QDialog) if each.isVisible())
        if keys == "Ctrl+,":
            window.advanced_button.click()
    else:
        row = window.open_file(tmp_path / "absent.txt")
        user.wait(row.action_button.isVisible)
    window.activateWindow()
    user.wait(window.isActiveWindow)
    controls, reached = controls_of(window), set()
    for _ in range(2 * len(controls) + 4):
        reached.add(focused := QApplication.focusWidget())
        if isinstance(focused, QAbstractButton) and focused.group():  # arrows move within it
            reached.update(focused.group().buttons())
        user.bot.keyClick(focused, Qt.Key.Key_Tab)
    assert controls
    for each in controls:
        name = QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name)
        assert name.strip(), each
        assert each in reached, name


def test_zoom_by_keys_and_wheel_is_remembered(user, start):
    output = user.window.output
    usual = output.font().pointSizeF()
    user.press("Ctrl+=")
    assert user.window.source.font().pointSizeF() == output.font().pointSizeF() > usual
    user.press("Ctrl+0")
    assert output.font().pointSizeF() == usual
    held, phase = Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase
    turn = QPoint(), QPoint(0, -240), Qt.MouseButton.NoButton, held, phase, False
    QApplication.sendEvent(output.viewport(), QWheelEvent(QPointF(9, 9), QPointF(9, 9), *turn))
    user.window.close()
    assert start().window.source.font().pointSizeF() == pytest.approx(0.8 * usual)


def test_a_narrow_window_stacks_the_panes_and_keeps_every_command(user):
    window = user.window
    window.selection.choose("zh-Hant", "zh-Hans")
    window.resize(400, 600)
    user.wait(lambda: not window.bar.models_button.isVisible())
    user.bot.wait(20)
    source, output = (pane.mapTo(window, QPoint()) for pane in (window.source, window.output))
    assert (window.width(), source.x()) == (400, output.x())
    assert source.y() < output.y()
    for button in (window.bar.source, window.bar.target):
        assert button.width() >= button.sizeHint().width()
    user.press("Ctrl+M")
    assert any(
        each.isVisible() and "Models" in each.windowTitle() for each in window.findChildren(QDialog)
    )


def test_text_from_an_input_method_is_translated_once_committed(user):
    source = user.window.source
    QApplication.sendEvent(source, QInputMethodEvent("Where", []))
    assert user.translation() == ""
    commit = QInputMethodEvent()
    commit.setCommitString(STATION)
    QApplication.sendEvent(source, commit)
    assert user.translation() == BAHNHOF


def test_the_about_box_credits_the_model_in_use(hub, start):
    hub.publish(repo := "Helsinki-NLP/opus-mt-en-de", "en-de")
    install(find_home(), repo, lambda *_: None, CancelToken())
    credits = start().window.open_about().credits.text()
    assert all(each in credits for each in (repo, "University of Helsinki", "Licence: "))


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("place", ["slot", "worker", "thread"])
def test_an_unexpected_error_shows_a_dialog_and_keeps_the_text(user, monkeypatch, place):
    window, dialog = user.window, user.window.error_dialog

    def fail(*_):
        raise KeyError(window.source.text())

    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    dialog.catch_all()
    with monkeypatch.context() as fault:
        if place == "worker":
            fault.setattr(route, "translate_leg", fail)
        user.paste(STATION)
        if place == "slot":
            window.bar.add_command("Fail", fail).trigger()
        elif place == "thread":
            threading.Thread(target=fail).start()
        user.wait(dialog.isVisible)
    assert "KeyError" in dialog.details.toPlainText()
    assert "station" not in dialog.details.toPlainText()
    dialog.details.clear()
    user.leave(dialog)
    user.press("Ctrl+Return")
    assert (window.source.text(), user.translation()) == (STATION, BAHNHOF)
