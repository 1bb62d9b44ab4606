import sqlite3
import sys
from contextlib import closing

import pytest

from tests.support.stored import glossaries, memory, recalled, terms
from tulkki.errors import StoreError
from tulkki.storage.home import find_home
from tulkki.storage.records import NewerFormat
from tulkki.user.entries import DatedPair, Origin
from tulkki.user.glossary import GlossaryEntry
from tulkki.user.memory import StoredList, TextPair
from tulkki_engine import CancelToken

MEMORY_FORMAT_1 = """
CREATE TABLE memory (id INTEGER PRIMARY KEY, source_language TEXT NOT NULL,
    target_language TEXT NOT NULL, source TEXT NOT NULL, target TEXT NOT NULL,
    changed INTEGER NOT NULL, UNIQUE (source_language, target_language, source));
CREATE TABLE history (id INTEGER PRIMARY KEY AUTOINCREMENT, source_language TEXT NOT NULL,
    target_language TEXT NOT NULL, source TEXT NOT NULL, target TEXT NOT NULL,
    changed INTEGER NOT NULL);
INSERT INTO memory VALUES (1, 'en', 'de', 'Hi.', 'Moin.', 1798000000);
INSERT INTO history VALUES (1, 'en', 'fi', 'Hi.', 'Moi.', 1798000000);
PRAGMA application_id = 1416981611; PRAGMA user_version = 1;
"""


@pytest.fixture(autouse=True)
def _home(hub):
    find_home().memory_file.parent.mkdir()


def execute(script):
    with closing(sqlite3.connect(find_home().memory_file)) as database:
        database.executescript(script)


def test_a_format_1_memory_opens():
    execute(MEMORY_FORMAT_1)
    assert recalled("en", "de", ["Hi.", "Ho."]) == {"Hi.": "Moin."}
    assert [each.unit.target for each in memory().search(StoredList.HISTORY)] == ["Moi."]


def test_text_is_never_sql_and_the_file_is_private():
    text = "'); DROP TABLE memory; -- 100% \0 _"
    memory().remember([TextPair("en", "de", text, "first"), TextPair("en", "de", text, text)])
    assert recalled("en", "de", [text]) == {text: text}
    assert [len(memory().search(StoredList.MEMORY, query)) for query in ("% \0 _", "%%")] == [1, 0]
    assert sys.platform == "win32" or find_home().memory_file.stat().st_mode & 0o077 == 0


def test_reading_and_forgetting_create_no_file():
    memory().forget([("en", "de", "Hi.")])
    assert (recalled("en", "de", ["Hi."]), memory().count(StoredList.HISTORY)) == ({}, 0)
    assert not find_home().memory_file.exists()


@pytest.mark.parametrize("damage", ["cut", "foreign", "overwritten"])
def test_a_damaged_memory_is_set_aside(damage):
    path = find_home().memory_file
    if damage == "foreign":
        execute("CREATE TABLE mine (x)")
    else:
        memory().remember(TextPair("en", "de", f"Line {n}", "Zeile") for n in range(500))
        data = path.read_bytes()
        path.write_bytes(data[:5000] + b"\xff" * (len(data) - 5000) * (damage == "overwritten"))
    before = path.read_bytes()
    with pytest.raises(StoreError, match="set aside"):
        memory().remember([TextPair("en", "de", "Hi.", "Moin.")])
    assert [each.read_bytes() for each in path.parent.glob("memory.damaged-*")] == [before]
    memory().remember([TextPair("en", "de", "Hi.", "Moin.")])
    assert memory().count(StoredList.MEMORY) == 1


def test_the_history_keeps_its_newest_entries(monkeypatch):
    monkeypatch.setattr("tulkki.user.memory.HISTORY_ENTRIES", 2)
    for text in "abc":
        entry = memory().note_in_history(TextPair("en", "de", text, text), None)
    memory().note_in_history(TextPair("en", "de", "cd", "cd"), entry)
    assert [each.unit.source for each in memory().search(StoredList.HISTORY)] == ["cd", "b"]


def test_format_1_glossaries_open_and_saving_one_pair_keeps_the_others():
    find_home().glossaries_file.write_text(
        '{"format": 1, "pairs": {"en>de": [["car", ["Wagen", "Wagens"]], ["Tulkki", []]]}}'
    )
    glossaries().change("en", "fi", [GlossaryEntry("car", ("auto",), is_exact=True)])
    assert terms("en", "de") == [("car", ("Wagen", "Wagens"), False), ("Tulkki", (), False)]
    assert terms("en", "fi") == [("car", ("auto",), True)]
    assert '"format": 2' in find_home().glossaries_file.read_text()
    assert terms("de", "en") == []


@pytest.mark.parametrize(
    "text", ["", '{"format": 1}', '{"format": 1, "pairs": {"a": [["b", [1]]]}}']
)
def test_damaged_glossaries_are_set_aside(text):
    find_home().glossaries_file.write_text(text)
    with pytest.raises(StoreError, match="set aside"):
        glossaries().change("en", "de", [])
    assert [p.read_text() for p in find_home().glossaries_file.parent.glob("*.damaged-*")] == [text]


def test_newer_formats_are_refused_by_name_and_left_alone():
    execute(MEMORY_FORMAT_1 + "PRAGMA user_version = 7")
    find_home().glossaries_file.write_text('{"format": 7}')
    files = find_home().memory_file, find_home().glossaries_file
    before = [path.read_bytes() for path in files]
    for change in (
        lambda: memory().erase(StoredList.MEMORY),
        lambda: glossaries().change("en", "de", []),
    ):
        with pytest.raises(NewerFormat, match="has format 7"):
            change()
    assert [path.read_bytes() for path in files] == before


def test_an_import_keeps_what_is_there_and_a_regional_variant_stands_in():
    memory().remember([TextPair("en", "pt", "Hi.", "Olá.")])
    imported = [TextPair("en", "pt", "Hi.", "Oi."), TextPair("en", "pt-BR", "Bus", "Ô\n\n nibus")]
    outcomes = memory().take_in(map(DatedPair, imported), Origin(), False, CancelToken())
    assert outcomes == ["kept", "added"]
    assert recalled("en", "pt", ["Hi.", "Bus"]) == {"Hi.": "Olá.", "Bus": "Ô nibus"}
    memory().forget([("en", "pt", "Bus")])
    assert memory().count(StoredList.MEMORY) == 1
