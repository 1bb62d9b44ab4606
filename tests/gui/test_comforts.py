import json
import shutil
import stat
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication

from tests.gui.editing import AUTO, BAHNHOF, CAR, STATION
from tulkki.gui.common.clipboard import Copied
from tulkki.gui.panes import voices
from tulkki.gui.window.key_list import key_groups
from tulkki.storage.home import find_home


def test_f1_lists_every_key_of_the_window(user):
    window = user.window
    listed = {QKeySequence(k) for group in key_groups(window.settings).values() for _, k in group}
    bound = [
        each.key() for each in window.findChildren(QShortcut) if each.parent().window() is window
    ]
    bound += [each.shortcut() for each in window.findChildren(QAction) if each.shortcuts()]
    assert {each.toString() for each in set(bound) - listed} == {"F1"}
    menu = window.tools.open_context_menu(window.source, QPoint())
    offered = {each.text().partition("\t")[0]: each.isEnabled() for each in menu.actions()}
    assert offered["Paste as plain text"] and not offered["Add selection to glossary…"]
    menu.close()


def test_the_hint_the_divider_and_the_colours_are_remembered(user, start, theme):
    window, cards = user.window, user.window.cards
    assert cards.hint.isHidden()
    user.paste(CAR)
    user.translation()
    assert cards.hint.isVisible()
    user.click_word(window.output, "Auto")
    user.wait(window.tools.menu.isVisible)
    user.paste(STATION)
    user.translation()
    assert cards.hint.isHidden()
    handle, left = cards.divider.handle(1), Qt.MouseButton.LeftButton
    user.bot.mousePress(handle, left, pos=QPoint(5, 50))
    user.bot.mouseMove(handle, QPoint(-150, 50))
    user.bot.mouseRelease(handle, left, pos=QPoint(5, 50))
    dragged = window.source.width()
    assert window.output.width() - dragged > 250
    cards.zoom(1)
    size = window.source.font().pointSizeF()
    for index, is_dark in ((2, True), (1, False)):
        dialog = window.open_preferences()
        dialog.appearance.setCurrentIndex(index)
        user.leave(dialog)
        assert (QApplication.palette().window().color().lightness() < 128) == is_dark
        assert window.source.font().pointSizeF() == size
    theme.choose("system")
    window.close()
    later = start()
    later.paste(CAR)
    later.translation()
    assert later.window.cards.hint.isHidden() and later.window.settings.appearance == "light"
    assert later.window.source.width() == pytest.approx(dragged, abs=8)


@pytest.fixture
def speech(monkeypatch, tmp_path):
    """The real espeak-ng, which is told to write its phonemes down for want of a loudspeaker."""
    if sys.platform != "linux" or not (real := shutil.which("espeak-ng")):
        pytest.skip("needs espeak-ng")
    (program := tmp_path / "espeak-ng").write_text(
        f'#!/bin/sh\n[ "$1" = --voices ] && exec {real} "$@"\n'
        f'exec {real} -q -x "$@" > {tmp_path}/spoken\n'
    )
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    voices.find_voices.cache_clear()
    yield tmp_path / "spoken"
    voices.find_voices.cache_clear()


def test_either_pane_is_read_in_its_language_if_there_is_a_voice(speech, user):
    cards = user.window.cards
    assert cards.speak_source.isHidden() and not voices.find_voices.cache_info().misses
    user.paste(STATION)
    user.translation()
    user.wait(cards.speak_output.isVisible)
    for key, sounds in (("F3", "st'eIS@n"), ("F4", "b'A:nho:f")):
        user.press(key)
        user.wait(lambda: not cards.speaker.speaking)
        assert sounds in speech.read_text()
    user.window.selection.choose("zu", "de")
    assert cards.speak_source.isHidden()


@pytest.mark.parametrize(
    ("system", "listing", "found"),
    [
        (
            "darwin",
            "Anna     de_DE    # Hallo\nEddy (French (France)) fr_FR # Salut\n",
            {"de": "Anna", "fr": "Eddy (French (France))"},
        ),
        ("win32", "fr-BE\r\nfr-FR\r\nzh-CN\r\n", {"fr": "fr-FR", "zh": "zh-CN"}),
        (
            "linux",
            " NAME LANGUAGE VARIANT\n German+Adam  de  Adam\n Chinese (Mandarin)  cmn  none\n",
            {"de": "de", "zh": "cmn"},
        ),
    ],
)
def test_listings_of_voices(system, listing, found):
    assert voices.voices_in(listing, voices._SYSTEMS[system][-1]) == found


def test_text_is_never_a_command_to_the_voice():
    assert voices.as_spoken("!-!SET\n\x01[[volm 0]] go") == b" !-!SET. volm 0 go.\n"


def correct_without_remembering(user):
    user.window.source.replace_text(Copied("", f"{CAR} <b>{STATION}</b>").formatted())
    user.translation()
    user.select(user.window.output, AUTO)
    user.press("Backspace")


def test_closing_asks_only_if_corrections_would_be_lost(user):
    window, quits = user.window, []
    window.closed.connect(lambda: quits.append(True))
    user.paste(STATION)
    user.translation()
    user.select(window.output, "der ")
    user.press("Backspace")
    assert not window.keeper.would_lose_corrections  # it is remembered
    correct_without_remembering(user)
    window.close()
    user.answer("Cancel")
    assert window.isVisible() and not quits
    window.ask_to_quit()
    user.answer("Quit")
    assert quits and not find_home().kept_text_file.exists()


def test_the_text_is_kept_privately_only_while_that_is_on(user, start):
    path, dialog = find_home().kept_text_file, user.window.open_preferences()
    dialog.keep_text.setChecked(True)
    user.leave(dialog)
    correct_without_remembering(user)
    user.wait(lambda: path.exists() and json.loads(path.read_text())["corrections"])
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert user.window.close()
    later = start()
    assert later.translation().strip() == BAHNHOF
    assert later.window.source.formatted().as_html().endswith(f"{CAR} <b>{STATION}</b>")
    dialog = later.window.open_preferences()
    dialog.keep_text.setChecked(False)
    later.leave(dialog)
    later.wait(lambda: not path.exists())


@pytest.mark.parametrize(
    ("stored", "word", "stays"),
    [
        ('{"format": 2}', "newer", True),
        ('{"format": 1, "text": "a", "html": "", "corrections": [[1]]}', "set aside", False),
    ],
)
def test_a_kept_text_that_cannot_be_read_is_not_lost(start, stored, word, stays):
    home = find_home()
    home.data.mkdir()
    home.settings_file.write_text('{"format": 1, "keep_text": true}')
    home.kept_text_file.write_text(stored)
    user = start()
    assert word in user.window.notice.detail.text()
    user.paste(CAR)
    user.window.close()
    assert (home.kept_text_file.read_text() == stored) == stays
    assert stored in [each.read_text() for each in home.data.glob("text*.json")]
