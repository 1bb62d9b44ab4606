import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QLabel

from tests.support.models import MODELS
from tulkki.editing.parts import Part
from tulkki.gui.common.theme import DRAFT
from tulkki.gui.panes.output_pane import OutputPane
from tulkki.translation import route

LONG = "She has never seen the sea, but she wants to go there next summer."
MANY = "\n\n".join(f"Tom bought {n} books for Mary yesterday." for n in range(3000))
STATION, BAHNHOF = "Where is the station?", "Wo ist der Bahnhof?"


def format_at(pane, position):
    cursor = QTextCursor(pane.document())
    cursor.setPosition(position + 1)
    return cursor.charFormat()


def is_dimmed(pane, position):
    return format_at(pane, position).foreground().color().name() == DRAFT


def test_it_starts_ready_to_type_and_copies_by_keyboard(user):
    assert "Tulkki" in user.window.windowTitle()
    assert QApplication.focusWidget() is user.window.source
    user.bot.keyClicks(user.window.source, STATION)
    assert user.translation() == BAHNHOF
    user.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().text() == BAHNHOF


def test_drafts_grow_with_the_unsettled_part_dimmed(user, steps):
    output, seen = user.window.output, []
    user.paste(LONG)
    for _ in range(7):
        steps.release()
        user.wait(lambda: output.text() and output.text() not in seen)
        seen.append(output.text())
        assert is_dimmed(output, len(output.text()) - 1) == (output.parts[0].stable < len(seen[-1]))
    settled = output.text()[: output.parts[0].stable]
    assert settled
    assert not is_dimmed(output, 0)
    steps.release(1000)
    assert user.translation().startswith(settled)
    assert not any(is_dimmed(output, n) for n in range(len(output.text())))


def test_new_input_cancels_the_job_and_its_results_never_show(user, steps):
    shown = []
    user.window.output.textChanged.connect(lambda: shown.append(user.window.output.text()))
    user.paste(LONG)
    user.wait(steps.entered.is_set)
    stale = user.window.live._cancel
    user.paste(STATION)
    user.wait(lambda: stale.cancelled)
    steps.release(1000)
    assert user.translation() == BAHNHOF
    assert all(text.startswith("Wo") for text in shown if text)


def test_escape_stops_and_a_partial_copy_loses_nothing(user):
    window = user.window
    user.paste(MANY)
    user.wait(lambda: "left" in window.cards.status.text() and window.cards.progress.isVisible())
    user.press("Esc")
    assert "Stopped" in window.cards.status.text()
    stopped = window.output.text()
    user.bot.wait(150)
    assert window.output.text() == stopped
    assert "as a file" in window.notice.detail.text()
    user.press("Ctrl+Shift+C")
    copied = QGuiApplication.clipboard().text().split("\n\n")
    assert (len(copied), copied[-1]) == (3000, "Tom bought 2999 books for Mary yesterday.")
    assert "not all" in window.cards.status.text()
    user.press("Ctrl+Return")
    user.wait(lambda: len(window.output.text()) > len(stopped) + 200)


def test_an_edit_redoes_one_sentence_and_leaves_scroll_and_selection(user, monkeypatch):
    output = user.window.output
    user.paste("🎉 I am tired.\n\n" + MANY[: MANY.index("\n\nTom bought 40")])
    user.translation()
    cursor = output.textCursor()
    cursor.setPosition(400)
    cursor.setPosition(420, QTextCursor.MoveMode.KeepAnchor)
    output.setTextCursor(cursor)
    output.verticalScrollBar().setValue(17)
    selected, asked, run = cursor.selectedText(), [], route.translate_leg
    monkeypatch.setattr(
        route, "translate_leg", lambda texts, *more: asked.extend(texts) or run(texts, *more)
    )
    edit = QTextCursor(user.window.source.document())
    edit.setPosition(len("12 I am tired."))
    edit.insertText(" " + STATION)
    assert user.translation().startswith(f"🎉 Ich bin müde. {BAHNHOF}\n\nTom")
    assert [source.text for source in asked] == [STATION]
    assert (output.textCursor().selectedText(), output.verticalScrollBar().value()) == (
        selected,
        17,
    )


def test_an_input_methods_preedit_starts_no_job(user):
    user.paste(STATION)
    user.translation()
    job = user.window.live._cancel
    QApplication.sendEvent(user.window.source, QInputMethodEvent("ka", []))
    user.translation()
    assert user.window.live._cancel is job


def test_text_stays_text(user):
    data = QMimeData()
    data.setHtml("<h1>&lt;b&gt;1&nbsp;000&lt;/b&gt;</h1>")
    data.setText("<b>1\xa0000</b>")
    user.window.source.insertFromMimeData(data)
    assert user.window.source.text() == user.translation() == "<b>1\xa0000</b>"
    user.window.open_models()
    assert {each.textFormat() for each in user.window.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }


def test_a_huge_line_is_broken_only_for_display(user):
    source, text = user.window.source, "and then we walked on " * 2000 + "雨" * 9000
    user.paste(text)
    assert source.blockCount() > 10
    source.selectAll()
    source.copy()
    assert source.text() == QGuiApplication.clipboard().text() == text


def test_a_doubtful_sentence_is_underlined_with_its_reason(user):
    output = user.window.output
    user.paste(f"{STATION} Please pay 7700311 dollars.")
    user.translation()
    styles = [format_at(output, n).underlineStyle() for n in (0, len(BAHNHOF) + 2)]
    assert styles == [
        QTextCharFormat.UnderlineStyle.NoUnderline,
        QTextCharFormat.UnderlineStyle.WaveUnderline,
    ]
    assert user.window.cards.warnings_button.text() == "1 to check"
    user.press("F8")
    assert output.textCursor().selectionStart() == len(BAHNHOF) + 1
    inside = QTextCursor(output.document())
    inside.setPosition(len(BAHNHOF) + 3)
    assert "A number differs" in output.warning_at(output.cursorRect(inside).center())


@pytest.mark.parametrize(("language", "starts_right"), [("ar", True), ("de", False)])
def test_direction_follows_the_language_not_the_first_word(qtbot, language, starts_right):
    pane, text = OutputPane(), "USB منفذ 3 معطل."
    qtbot.addWidget(pane)
    pane.resize(900, 200)  # so that the text is far from filling half of it
    pane.show()
    pane.set_language(language)
    pane.set_parts([Part("", text, len(text))])
    assert (pane.cursorRect(QTextCursor(pane.document())).x() > pane.width() / 2) == starts_right
    pane.selectAll()
    assert pane.createMimeDataFromSelection().text() == text


def test_swapping_makes_the_translation_the_text(start, add_model):
    add_model("en-de"), add_model("de-en")
    user = start()
    user.paste("I am tired.")
    user.translation()
    user.click(user.window.bar.swap_button)
    assert (user.window.source.text(), user.translation()) == ("Ich bin müde.", "I'm tired.")
    user.window.swap()
    user.window.swap()
    assert (user.window.source.text(), user.window.selection.source) == ("Ich bin müde.", "de")


def test_detection_offers_a_download_pivots_and_never_overrides_a_choice(start, add_model):
    add_model("de-en"), add_model("en-mul")
    user = start()
    window = user.window
    user.choose(window.bar.source, "detect")
    user.choose(window.bar.target, "francais")
    user.paste("Ich habe heute keine Zeit.")
    assert user.translation() == "Je n'ai pas le temps aujourd'hui."
    assert "German (detected)" in window.bar.source.text()
    assert "Through English" in window.cards.status.text()
    user.paste("Minulla ei ole tänään aikaa, mutta huomenna voimme tavata.")
    user.banner("Finnish → French needs a model")
    user.choose(window.bar.source, "eng")
    user.translation()
    assert window.selection.source == "en"


def test_languages_geometry_and_preferences_are_remembered(user, start):
    user.choose(user.window.bar.target, "suomi")
    user.window.resize(720, 480)
    dialog = user.window.open_preferences()
    dialog.qualities["Fast"].click()
    user.click(dialog.advanced_button)
    assert dialog.beam_size.value() == 1
    dialog.threads.setValue(1)
    dialog.keep.setPlainText("Tulkki\n\n")
    dialog.accept()
    user.window.close()
    window = start().window
    request = window.context.request()
    assert (window.selection.target, window.size().toTuple()) == ("fi", (720, 480))
    assert (
        request.options.beam_size,
        request.keep,
        request.runtime.threads,
    ) == (1, ("Tulkki",), 1)


def test_the_colours_follow_the_system(user, theme, qapp):
    for scheme, is_dark in ((Qt.ColorScheme.Dark, True), (Qt.ColorScheme.Light, False)):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        qapp.processEvents()
        assert (user.window.grab().toImage().pixelColor(3, 3).lightness() < 128) == is_dark


CLOSE_WHEN = """
import sys
from PySide6.QtCore import QTimer
from tulkki.cli.main import main
from tulkki.gui.window.main_window import MainWindow

def show(window, show=MainWindow.show):
    show(window)
    window.source.replace_text(open(sys.argv[1]).read())
    timer = QTimer(window, interval=1)
    timer.timeout.connect(lambda: (%s) and window.close())
    timer.start()

MainWindow.show = show
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("model", "condition"),
    [
        (MODELS / "en-de", "window.live.is_busy and not window.live.text"),
        (MODELS / "en-de", "window.live.text and window.live.text.finished"),
        ("someone/stalls", "any(task.share > 0 for task in window.installer.tasks.values())"),
    ],
    ids=["loading", "translating", "downloading"],
)
def test_closing_while_busy_exits_cleanly(hub, tmp_path, model, condition):
    hub.publish("someone/stalls", "en-de")
    hub.faults = ["stall"]
    (tmp_path / "text").write_text(MANY * 3)
    command = [sys.executable, "-c", CLOSE_WHEN % condition, tmp_path / "text", "--model", model]
    environment = os.environ | {"HF_HUB_DOWNLOAD_TIMEOUT": "300"}
    done = subprocess.run(command, capture_output=True, text=True, timeout=25, env=environment)
    assert done.returncode == 0
    assert "Thread" not in done.stderr
    assert "Traceback" not in done.stderr
