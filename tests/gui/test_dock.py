import pytest
from PySide6.QtCore import Qt

from tulkki.gui.window.start_handler import StartHandler


@pytest.mark.parametrize("has_dock", [True, False])
def test_a_click_on_the_dock_icon_brings_a_hidden_window_back(start, qapp, monkeypatch, has_dock):
    monkeypatch.setattr("tulkki.gui.window.start_handler._has_dock", lambda: has_dock)
    window = start().window
    servant = StartHandler(window)
    window.hide()
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
    assert not window.isVisible()
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    assert window.isVisible() == has_dock
    servant.setParent(None)
