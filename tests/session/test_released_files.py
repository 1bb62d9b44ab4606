"""The files in e827a5a/ were written by that release."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.models import MODELS
from tulkki import Session
from tulkki.models import installed
from tulkki.user.memory import StoredList, TextPair
from tulkki_engine import CancelToken


@pytest.fixture
def session(tmp_path):
    home = Path(shutil.copytree(Path(__file__).with_name("e827a5a"), tmp_path / "released"))
    model = Path(shutil.copytree(MODELS / "en-de", home / "models" / "local--en-de"))
    (home / "tulkki.json").rename(model / "tulkki.json")
    with Session(home) as opened:
        opened.warn = pytest.fail
        yield opened


def test_everything_opens_whole(session):
    settings = session.settings
    assert (settings.source, settings.keep, settings.beam_size) == ("auto", ["Acme"], 8)
    assert (settings.unwrap, settings.zoom, session.settings_file.problem) == (False, 115, "")
    assert {pair: each.entries for pair, each in session.glossaries.all().items()} == {
        "en>de": (("car", ("Wagen", "Wagens"), False), ("Tulkki", (), False)),
        "en>fi": (("car", ("auto",), False),),
    }
    (entry,) = session.memory.search(StoredList.HISTORY)
    assert entry.unit == ("en", "de", "Hi.\nThanks.", "Moin.\nDanke.")
    (model,) = session.models.installed
    installed.verify(model, CancelToken())
    text = "Where is the station? I bought a new car. It costs 1250 euros."
    station, car, price = session.translate(text, "de").segments
    assert (station.text, station.from_memory) == ("Wo geht’s zum Zug?", True)
    assert "Wagen" in car.text
    assert (price.text, price.flags) == ("Es kostet 1259 Euro.", ("digits",))


def test_a_dismissed_flag_leaves_the_memory_as_that_release_uses_it(session):
    pair = TextPair("en", "de", "It costs 1250 euros.", "Es kostet 1259 Euro.")
    session.memory.remember([pair], is_accepted=True)
    assert session.translate(pair.source, "de").segments[0].flags == ()
    columns = "source_language, target_language, source, target, changed"
    with closing(sqlite3.connect(session.home.memory_file)) as database, database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        row = (*pair[:3], "Es kostet 7 Euro.")
        database.execute(f"INSERT OR REPLACE INTO memory ({columns}) VALUES (?,?,?,?,0)", row)
    assert session.translate(pair.source, "de").segments[0].flags == ("digits",)
