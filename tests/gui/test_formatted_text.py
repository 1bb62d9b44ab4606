from random import Random

import pytest
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QFont, QGuiApplication

from tests.gui.editing import AUTO, BAHNHOF, CAR, STATION
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.common.qt_text import Positions, selecting
from tulkki.gui.panes.source_pane import SourcePane

LINK = '<a href="https://example.org/">'
PASTED = (
    f"<p>I bought a new <b>car</b>.</p><ul><li>Where is the {LINK}station</a>?</li></ul>"
    f"<table><tr><td><i>{STATION}</i></td><td>12</td></tr></table>"
)
TABLE = '<table border="1" cellpadding="4" style="border-collapse:collapse">'
REST = (
    f"<ul><li>Wo ist der {LINK}Bahnhof</a>?</li></ul>"
    f"{TABLE}<tr><td><i>{BAHNHOF}</i></td><td>12</td></tr></table>"
)


@pytest.fixture(autouse=True)
def _leave_no_data_of_ours(qapp):
    yield
    QGuiApplication.clipboard().clear()


def offer(html, text="plain"):
    data = QMimeData()
    data.setText(text)
    data.setHtml(html)
    QGuiApplication.clipboard().setMimeData(data)


def on_clipboard():
    data = QGuiApplication.clipboard().mimeData()
    return data.text(), data.html().removeprefix('<meta charset="utf-8">')


def copied(user):
    user.translation()
    QGuiApplication.clipboard().clear()
    user.press("Ctrl+Shift+C")
    user.wait(QGuiApplication.clipboard().text)
    return on_clipboard()


def is_bold(pane, word):
    return pane.document().find(word).charFormat().fontWeight() == QFont.Weight.Bold


def test_formatting_is_shown_and_copied_and_follows_edits_on_both_sides(user):
    window = user.window
    offer(PASTED)
    user.press("Ctrl+V")
    assert window.source.text() == f"{CAR}\n\n• {STATION}\n\n{STATION}\t12"
    assert copied(user) == (
        f"{AUTO}\n\n• {BAHNHOF}\n\n{BAHNHOF}\t12",
        f"<p>Ich habe mir ein neues <b>Auto</b> gekauft.</p>{REST}",
    )
    assert is_bold(window.source, "car") and is_bold(window.output, "Auto")
    assert not is_bold(window.output, "neues") and not window.live.editor.corrections

    user.select(window.output, "mir ")
    user.press("Backspace")
    assert copied(user)[1] == f"<p>Ich habe ein neues <b>Auto</b> gekauft.</p>{REST}"
    assert is_bold(window.output, "Auto")
    user.select(window.output, "neues Auto")
    user.press("Ctrl+C")
    assert on_clipboard() == ("neues Auto", "neues <b>Auto</b>")

    user.select(window.source, "new ")
    user.press("Backspace")
    html = copied(user)[1]
    assert "neues" not in html and "<b>Auto</b>" in html and html.endswith(REST)

    user.click(window.cards.plain_button)
    user.wait(window.cards.plain_button.isHidden)
    assert copied(user)[1] == "" and not is_bold(window.output, "Auto")
    user.press("Ctrl+Z")
    assert copied(user)[1] == html


def test_plain_paste_and_a_new_text_take_on_no_formatting(user):
    source = user.window.source
    offer(f"<b>{CAR}</b>", STATION)
    user.press("Ctrl+Shift+V")
    assert (source.text(), source.formatted()) == (STATION, None)
    for replace in (
        lambda: user.type("Go"),
        lambda: (user.press("Backspace"), user.type("Go")),
        lambda: user.press("Ctrl+Shift+V"),
    ):
        source.selectAll()
        user.press("Ctrl+V")
        assert source.formatted().text == CAR
        source.selectAll()
        replace()
        assert source.text() in ("Go", STATION) and source.formatted() is None


def test_swapping_keeps_it_and_nothing_is_fetched(user, hub, add_model):
    add_model("de-en")
    user.window.selection.rescan()
    remote = f'<link rel=stylesheet href="{hub.url}/a.css"><img src="{hub.url}/a.png">'
    offer(f"{remote}I bought a new <b>car</b>.")
    user.press("Ctrl+V")
    assert hub.url not in copied(user)[1]
    user.press("Ctrl+Shift+S")
    assert "<b>car</b>" in copied(user)[1] and not hub.requests


def test_what_is_read_line_by_line_agrees_with_the_pane_after_any_edits(qapp):
    pane, chance = SourcePane(), Random(1)
    formatted = Copied("", PASTED + "<b>😀</b>").formatted()
    pane.replace_text(formatted)
    for _ in range(200):
        ends = [chance.randint(0, len(pane.text())) for _ in range(2)]
        positions = map(Positions(pane.document()).position, ends)
        pane.setTextCursor(selecting(pane.textCursor(), *positions))
        edits = [pane.undo, pane.redo, pane.remove_formatting, lambda: pane._paste(formatted)]
        chance.choice([*edits, lambda: pane._paste("a\nb"), pane.textCursor().deleteChar])()
        kept = pane.formatted()
        pane.looks._lines = []
        assert kept == pane.looks.read() and (not kept or kept.text == pane.text())
