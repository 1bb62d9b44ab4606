import json

from tests.support.stored import glossaries, memory
from tulkki import Session
from tulkki.storage.home import find_home
from tulkki.user.glossary import GlossaryEntry
from tulkki.user.memory import TextPair

TEXT = """I bought a new car. Where is the station?

My brother works at the bank and
he is always very tired in the evening.

The government announced a new plan to protect the old forest near the village.
"""
SETTINGS = {"beam_size": 1, "unwrap": False, "keep": ["bank"]}


def test_every_door_gives_one_answer(start, add_model, tulkki, tmp_path):
    add_model("en-de")
    glossaries().change("en", "de", [GlossaryEntry("car", ("Wagen",))])
    memory().remember([TextPair("en", "de", "Where is the station?", "Wo geht es zum Zug?")])

    def answer_under(settings):
        find_home().settings_file.write_text(json.dumps({"format": 1} | settings))
        return Session().translate(TEXT, "de").text

    lacking_one = [answer_under({k: v for k, v in SETTINGS.items() if k != n}) for n in SETTINGS]
    answer = answer_under(SETTINGS)
    assert answer not in lacking_one  # so each setting shows in the answer
    assert "Wagen" in answer and "zum Zug" in answer

    (path := tmp_path / "text.txt").write_text(TEXT)
    user = start()
    user.paste(TEXT)
    row = user.start_file(path)
    user.wait(lambda: row.own_output)
    answers = {
        "window": user.translation(),
        "window's file": row.own_output.read_text("utf-8"),
        "argument": tulkki("translate", TEXT, "--to", "de")[1],
        "standard input": tulkki("translate", "--to", "de", stdin=TEXT.encode())[1],
        "--input": tulkki("translate", "--input", path, "--output", "-", "--to", "de")[1],
        "session's file": Session().translate_file(path, "de").path.read_text("utf-8"),
    }
    assert answers == dict.fromkeys(answers, answer)
    assert len(user.window.context.session.loaded) == 1
