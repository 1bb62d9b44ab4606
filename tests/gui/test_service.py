import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from libretranslatepy import LibreTranslateAPI
from PySide6.QtGui import QGuiApplication

from tests.gui.editing import BAHNHOF, STATION
from tulkki.gui.desktop.service_switch import ServiceSwitch
from tulkki.session import Session


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        yield other_program


def test_the_switch_in_preferences(user, taken):
    window, port = user.window, taken.getsockname()[1]
    dialog = window.open_preferences()
    switch = dialog.findChild(ServiceSwitch)
    assert not switch.switch.isChecked() and not window.service.running
    switch.port.setValue(port)
    switch.switch.click()
    assert f"{port} is taken" in switch.problem.text() and not switch.key.isVisibleTo(dialog)

    taken.close()
    switch.switch.click()
    switch.switch.click()
    assert not switch.problem.isVisibleTo(dialog)
    copied = []
    for button in (switch.copy_address, switch.copy_key):
        button.click()
        copied.append(QGuiApplication.clipboard().text())
    dialog.accept()
    user.settle()
    assert (Session().settings.service, Session().settings.service_port) == (True, port)

    typing = threading.Event()
    window.context.typist.do(typing.wait)
    with ThreadPoolExecutor(1) as program:
        answer = program.submit(LibreTranslateAPI(*copied).translate, STATION, "en", "de")
        try:
            with pytest.raises(TimeoutError):
                answer.result(0.3)
        finally:
            typing.set()
        assert answer.result(30) == BAHNHOF

    dialog = window.open_preferences()
    dialog.findChild(ServiceSwitch).switch.click()
    assert not window.service.running
    dialog.reject()
    assert window.service.running.key == copied[1]
    window.quit()
    socket.create_server(("127.0.0.1", port)).close()


def test_a_port_that_is_taken_at_the_start_is_told(start, taken):
    session = Session()
    changes = {"service": True, "service_port": taken.getsockname()[1]}
    session.settings_file.save(changes)
    user = start()
    user.wait(user.window.notice.isVisible)
    assert "is taken" in user.window.service.problem
