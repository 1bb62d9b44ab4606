import gc
import random
import threading
from functools import partial

from PySide6.QtCore import QEvent, QObject, QThread
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication

from tests.support.models import SENTENCES
from tulkki.models import installed
from tulkki.session import Session
from tulkki.storage.home import find_home

STEPS = 2000
PIECES = [*SENTENCES, "Ich bin müde.", "😀", "\n\n", " ", "e", "https://example.org", "- 12 "]
PAIRS = [("en", "de"), ("de", "en"), ("en", "fr"), ("de", "fr"), ("en", "fi")]


def edit(pane, chance):
    cursor = pane.textCursor()
    cursor.movePosition(QTextCursor.MoveOperation.Start)
    onward = QTextCursor.MoveOperation.NextCharacter
    cursor.movePosition(onward, n=chance.randrange(len(pane.text()) + 1))
    removed = chance.choice([0, 0, 3, 60]) + max(0, len(pane.text()) - 200)
    cursor.movePosition(onward, QTextCursor.MoveMode.KeepAnchor, removed)
    pane.setTextCursor(cursor)
    cursor.insertText(chance.choice(PIECES))


def use_the_tools(window, chance):
    """Then take the edit back, so that the model's translation is still the right one."""
    window.output.setFocus()
    edit(window.output, chance)
    window.tools.menu.open(by_keyboard=True)
    QApplication.processEvents()
    window.tools.editor.undo()
    window.source.setFocus()


def translated_afresh(window):
    with Session() as session:
        source, target, text = (
            window.selection.source,
            window.selection.target,
            window.source.text(),
        )
        return session.translate(text, target, source=source, options=window.settings.options).text


def living(window):
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return len(window.findChildren(QObject)), len(gc.get_objects())


def soak(user, steps, chance):
    window, models = user.window, installed.scan(find_home())[0]
    actions = {
        lambda: edit(window.source, chance): 10,
        window.swap: 2,
        window.live.stop: 2,
        window.live.translate: 2,
        lambda: window.selection.use(chance.choice(models)): 1,
        lambda: window.selection.choose(*chance.choice(PAIRS)): 2,
        lambda: use_the_tools(window, chance): 2,
    }
    for action in chance.choices(list(actions), list(actions.values()), k=steps):
        action()
        user.bot.wait(chance.choice([1, 1, 1, 5, 20]))
    window.selection.choose("de", "fr")
    window.live.translate()
    assert user.translation() == translated_afresh(window) != ""
    user.settle()


def test_two_thousand_random_actions_leave_the_right_text_and_nothing_else(start, add_model):
    for name in ("en-de", "de-en", "en-mul"):
        add_model(name)
    before, user, chance = set(threading.enumerate()), start(), random.Random(8)
    window = user.window
    soak(user, STEPS // 4, chance)
    objects, python_objects = living(window)
    soak(user, STEPS - STEPS // 4, chance)
    later_objects, later_python_objects = living(window)
    assert later_objects <= objects
    assert later_python_objects - python_objects < 5000  # the bounded caches are still filling
    window.close()
    assert not any(each.isRunning() for each in window.findChildren(QThread))
    assert not [t for t in set(threading.enumerate()) - before if not t.name.startswith("Dummy")]


def test_whatever_is_done_in_both_panes_the_copy_is_what_is_shown(user):
    window, output, chance = user.window, user.window.output, random.Random(1)
    user.paste("I am tired. Where is the station?\n\n- 😀 Thank you. Where is the station?\n")
    keys = ("Backspace", "Delete", "Return", "Tab", "Ctrl+Right", "Ctrl+Z", "Ctrl+Y", "Ctrl+R")
    keys += ("Ctrl+Shift+R", "Ctrl+D")
    actions = [partial(edit, pane, chance) for pane in (window.source, output, output)]
    actions += [window.source.undo, window.source.redo, user.settle]
    actions += [partial(user.press, each) for each in keys]
    for action in chance.choices(actions, k=200):
        user.translation()
        assert window.live.text.text() == output.text()
        output.setFocus()
        action()
