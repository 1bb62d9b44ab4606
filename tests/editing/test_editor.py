"""The editing model, driven as the output pane drives it, with no Qt."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.models import MODELS
from tulkki import Session
from tulkki.editing.corrections import save
from tulkki.editing.editor import Editor
from tulkki.editing.parts import Spot, edited
from tulkki.session.request import TranslationRequest
from tulkki.translation.events import Translation
from tulkki.user.memory import StoredList
from tulkki_engine import CancelToken

TEXT = "I am tired. Where is the station?\n\n- I have 12 books. I am tired.\n"
REQUEST = TranslationRequest("en", "de", (str(MODELS / "en-de"),))


class Desk:
    """Holds what a pane would show."""

    def __init__(self, session, text=TEXT):
        session.memory.erase(StoredList.MEMORY)
        self.session, self.editor, self.source = session, Editor(session.settings), text
        self.translate()

    @property
    def shown(self):
        return "".join(part.whole for part in self.parts)

    def translate(self):
        save(self.session.memory, self.editor.corrections.take_unsaved())
        plan, cancel = self.session.plan(REQUEST, str), CancelToken()
        document, job = self.session.text_job(self.source, REQUEST, plan, cancel)
        events = [each for each in job.events(cancel) if isinstance(each, Translation)]
        self.parts = self.editor.open(document, plan, 0).first_parts(events, None, [])

    def apply(self, change):
        for index, part in change.parts.items() if change else ():
            self.parts[index] = part
        if change and change.needs_model:
            self.translate()
        return change

    def type(self, start, length, words):
        """Returns what the pane must then read."""
        text, old = self.shown[:start] + words + self.shown[start + length :], self.parts
        cursor = start + len(words)
        self.parts, index = edited(old, text, cursor, True), 0
        while index < len(old) - 2 and cursor > len(self.parts[index].whole):
            cursor, index = cursor - len(self.parts[index].whole), index + 1
        offset = min(max(0, cursor - len(self.parts[index].gap)), len(self.parts[index].text))
        if earlier := {n: part for n, part in enumerate(old) if part != self.parts[n]}:
            self.apply(self.editor.note_edit(earlier, self.parts, Spot(index, offset)))
        return text


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    return Session(tmp_path_factory.mktemp("home"))


WORDS = st.sampled_from(["", "e", " ", "sehr ", "\n", "🎉", ". Ja.", "9"])
EDIT = st.tuples(st.integers(0, 90), st.sampled_from([0, 0, 1, 5, 30]), WORDS)
COMMAND = st.sampled_from(["undo", "redo", "translate", "confirm", "dismiss_flags", "add below"])


def type_in(desk, edit):
    return desk.type(edit[0] % (len(desk.shown) + 1), *edit[1:])


@pytest.mark.parametrize("remembers", [False, True])
@settings(max_examples=100)
@given(actions=st.lists(EDIT | COMMAND, max_size=14))
def test_any_run_of_edits_undos_and_retranslations_keeps_the_users_words(
    session, remembers, actions
):
    session.settings.memory = remembers
    # The memory rightly carries a correction over to a repeated sentence, so that one is left out.
    desk = Desk(session, TEXT.replace(" I am tired.\n", "\n") if remembers else TEXT)
    seen = {desk.shown}
    for action in actions:
        before = desk.shown
        if isinstance(action, tuple):
            assert type_in(desk, action) == desk.shown
        elif action in ("undo", "redo"):
            desk.apply(getattr(desk.editor, action)())
            assert desk.shown in seen
        elif action == "translate":
            desk.translate()
            assert desk.shown == before
        elif action == "add below":
            original, desk.source = desk.source, desk.source + "\nThank you."
            desk.translate()
            desk.source = original
            desk.translate()
            assert desk.shown == before
        else:
            desk.apply(getattr(desk.editor, action)(1))
            assert desk.shown == before
        assert desk.editor.text.text() == desk.shown
        seen.add(desk.shown)


@given(edits=st.lists(EDIT, min_size=1, max_size=8))
def test_undoing_all_gives_the_models_text_and_redoing_all_the_users(session, edits):
    desk = Desk(session)
    models, users = desk.shown, [type_in(desk, edit) for edit in edits][-1]
    for command, expected in ((desk.editor.undo, models), (desk.editor.redo, users)):
        while desk.apply(command()):
            pass
        assert desk.shown == expected


@given(edits=st.lists(EDIT, min_size=1, max_size=8))
def test_a_kept_translation_reopens_as_it_was_and_stores_nothing(session, edits):
    session.settings.memory = True
    desk = Desk(session)
    kept = [type_in(desk, edit) for edit in edits][-1]
    desk = Desk(session)
    desk.apply(desk.editor.reopen(kept))
    desk.translate()
    assert (desk.shown, session.memory.count(StoredList.MEMORY)) == (kept, 0)


def test_it_needs_no_qt():
    code = "import sys, tulkki.editing.editor; assert 'PySide6' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
