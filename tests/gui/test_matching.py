import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractSlider

from tests.support.stored import memory
from tulkki.gui.common import qt_text
from tulkki.user.memory import TextPair


def marks(user, pane):
    user.settle()
    return [qt_text.selected_text(each.cursor) for each in pane.extraSelections()]


def test_the_cursor_marks_the_sentence_and_words_in_the_other_pane(user):
    source, output = user.window.source, user.window.output
    user.paste("😀😀 I am tired 🎉.\n\n- 👍🏽 My father bought a house. Where is the station?")
    user.translation()
    assert marks(user, output) == []
    user.select(source, "fath", after=True)
    sentence, *words = marks(user, output)
    assert "Vater" in sentence and "Bahnhof" not in sentence and "müde" not in sentence
    assert words == ["Vater"]
    user.select(output, "Bahn", after=True)
    assert marks(user, source) == ["Where is the station?", "station"]
    assert marks(user, output) == []
    user.select(source, "station", after=True)
    user.type("s")
    assert marks(user, output) == []


def test_wrapped_lines_and_lines_broken_for_display(user):
    wrapped = "She has never seen the sea, but she wants to go there with her\nbrother next summer."
    user.paste("I am tired. " * 400 + "\n\n" + wrapped)
    user.translation()
    user.select(user.window.output, "Brud", after=True)
    assert marks(user, user.window.source) == [wrapped, "brother"]


def test_right_to_left_text(user):
    hebrew = ["אני עייף 😀.", "איפה התחנה?"]
    english = ["I am tired.", "Where is the station?"]
    memory().remember(TextPair("en", "de", *pair) for pair in zip(english, hebrew, strict=True))
    source, output = user.window.source, user.window.output
    user.paste(" ".join(english))
    user.translation()
    output.set_language("he")
    user.select(source, "sta", after=True)
    assert marks(user, output)[0] == hebrew[1]
    user.click_word(output, "עייף")
    assert marks(user, source)[0] == english[0]


def test_through_a_pivot(start, add_model):
    for name in ("de-en", "en-mul"):
        add_model(name)
    user = start()
    user.window.selection.choose("de", "fr")
    user.paste("Ich bin müde. Mein Vater hat ein Haus.")
    user.translation()
    user.select(user.window.source, "Vat", after=True)
    assert marks(user, user.window.output) == [user.window.output.parts[1].text, "père"]


@pytest.mark.parametrize("leader", ["source", "output"])
def test_the_panes_scroll_together(user, leader):
    source, output = user.window.source, user.window.output
    memory().remember(
        TextPair("en", "de", f"Line {n}.", f"Zeile {n} " + "lang " * 30) for n in range(40)
    )
    user.paste("\n\n".join(f"Line {n}." for n in range(40)) + "\n\nI am tired." * 60)
    user.translation()
    first, second = (source, output) if leader == "source" else (output, source)
    bar, action = first.verticalScrollBar(), QAbstractSlider.SliderAction

    def in_view(pane):
        corners = QPoint(0, 0), pane.viewport().rect().bottomRight()
        top, bottom = (pane.cursorForPosition(each).blockNumber() for each in corners)
        return set(range(top, bottom + 1))

    bar.triggerAction(action.SliderToMinimum)
    for _ in range(8):
        bar.triggerAction(action.SliderPageStepAdd)
        user.settle()
        assert (
            len(in_view(first) & in_view(second))
            >= min(len(in_view(first)), len(in_view(second))) / 2
        )
    assert 0 not in in_view(second)
    bar.triggerAction(action.SliderToMinimum)
    user.settle()
    assert second.verticalScrollBar().value() == 0
    user.select(first, " 30", after=True)
    user.settle()
    assert 60 in in_view(second)
