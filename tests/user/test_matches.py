import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.stored import memory, recalled
from tulkki.errors import UsageError
from tulkki.storage.home import find_home
from tulkki.user.memory import LEAST_SIMILARITY, Memory, StoredList, TextPair
from tulkki.user.similarity import ComparedSentence

RELEASED = Path(__file__).parent.parent / "session" / "e827a5a" / "memory.sqlite"
KILLED_AT_STATEMENT = """
import os, sqlite3, sys
from pathlib import Path
from tulkki.user.memory import Memory

left, connect = int(sys.argv[2]), sqlite3.connect

def count(statement):
    global left
    if statement.startswith(("ALTER", "CREATE", "INSERT", "REPLACE", "COMMIT")):
        left -= 1
        left or os._exit(9)

def traced(*arguments, **named):
    database = connect(*arguments, **named)
    database.execute("PRAGMA cache_size = 1")  # so that unfinished changes reach the file
    database.set_trace_callback(count)
    return database

sqlite3.connect = traced
Memory(Path(sys.argv[1])).near("en", "de", ["Where is the bank?"])
"""


def remember(*sources, pair=("en", "de")):
    memory().remember(TextPair(*pair, text, f"<{text}>") for text in sources)


@pytest.mark.parametrize(
    ("stored", "sought", "similarity"),
    [
        ("I bought a new car.", "I bought a new bike.", 0.8),
        ("Open the file.", "Open the files.", 1 - 0.5 / 3),
        ("Pay 1,250.50 euros.", "Pay 7 euros.", 1 - 0.5 / 3),
        ("Open the file.", "open the file!", 0.98),
        ("a b c d e f g h i j", "a b c d e f g x y z", 0.7),
        ("a b c d e f g h i", "a b c d e f x y z", None),
        ("我昨天买了一辆新车。", "我今天买了一辆新车。", 8 / 9),
        ("The in\xadvoice is due to\u200bday.", "The invoice is due today.", 0.97),
        ("İşlemi iptal için tıklayın.", "İŞLEMİ İPTAL İÇİN TIKLAYIN.", 0.97),
        ("Αποθηκεύστε το αρχείο.", "ΑΠΟΘΗΚΕΥΣΤΕ ΤΟ ΑΡΧΕΙΟ.", 0.97),
        ("يرجى حفظ الملف", "يُرجى حفظ الملف", 0.99),
        ("It's here.", "It’s here.", None),
        ("?", "!", None),
    ],
)
def test_similarity_counts_words(stored, sought, similarity):
    remember(stored)
    remember(sought + " ", pair=("en", "fr"))
    found = memory().near("en", "de", [sought]).get(sought)
    assert (found and found[:3]) == (
        similarity and (stored, f"<{stored}>", pytest.approx(similarity, abs=1e-5))
    )


def test_the_index_finds_what_comparing_with_every_entry_finds():
    chance = random.Random(1)
    words = [stem + end for stem in ("hous", "a", "12") for end in ("", "e")]

    def sentence():
        return " ".join(chance.choices(words, k=chance.randint(3, 7))) + chance.choice(".!")

    remember(*(sentence() for _ in range(700)))
    store, sought = memory(), [sentence() for _ in range(8)]
    for _ in range(2):  # the second time with the index in memory, and partly out of date
        entries = store.search(StoredList.MEMORY)
        best = {
            text: max(map(ComparedSentence(text).similarity, {e.unit[2] for e in entries} - {text}))
            for text in sought
        }
        found = {text: each.similarity for text, each in store.near("en", "de", sought).items()}
        assert found == {text: share for text, share in best.items() if share >= LEAST_SIMILARITY}
        assert len(found) > 3
        memory().erase(StoredList.MEMORY, [each.id for each in entries[:100]])
        remember(sought[0] + "?")


def test_the_kind_of_quote_makes_no_other_sentence():
    remember('It\'s a "test".', "It is 5' long.")
    alike = ["It’s a “test”.", "It`s a «\xa0test\xa0».", "Itʼs a ‚test‘.", "It is 5’ long."]
    assert list(recalled("en", "de", [*alike, "Its a test.", 'It is 5" long.'])) == alike
    remember(alike[0])
    assert memory().count(StoredList.MEMORY) == 2
    assert recalled("en", "de", alike[1:2]) == {alike[1]: f"<{alike[0]}>"}
    memory().forget([("en", "de", alike[2])])
    assert memory().count(StoredList.MEMORY) == 1


def test_an_edit_never_overwrites_another_entry():
    remember("One.", "Two.")
    two, _ = memory().search(StoredList.MEMORY)
    for texts, cause in ((("One.", "Zwei."), "another entry"), (("Two.", " "), "needs both")):
        with pytest.raises(UsageError, match=cause):
            memory().edit(two, *texts)
    memory().edit(two, "Three.", "Drei.")
    assert recalled("en", "de", ["One.", "Two.", "Three."]) == {"One.": "<One.>", "Three.": "Drei."}


def test_the_released_file_is_extended_whole_or_not_at_all(tmp_path):
    entries = [Memory(RELEASED).search(table) for table in StoredList]
    for statement in (3, 11, 15):  # amid the new columns, and at each of the two commits
        path = Path(shutil.copy(RELEASED, tmp_path / f"{statement}.sqlite"))
        command = [sys.executable, "-c", KILLED_AT_STATEMENT, path, str(statement)]
        assert subprocess.run(command, check=False).returncode == 9
        assert [Memory(path).search(table) for table in StoredList] == entries
        (match,) = Memory(path).near("en", "de", ["Where is the bank?"]).values()
        assert match[:3] == ("Where is the station?", "Wo geht’s zum Zug?", 0.75)
        assert [Memory(path).search(table) for table in StoredList] == entries


def test_what_the_release_writes_into_an_extended_file_is_found():
    remember("Where is the station?")
    store, sought = memory(), "Who’s at the gate?"
    assert store.near("en", "de", [sought]) == {}
    with closing(sqlite3.connect(find_home().memory_file)) as database, database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        database.execute(
            "INSERT OR REPLACE INTO memory (source_language, target_language, source, target,"
            " changed) VALUES ('en', 'de', 'Who''s at the door?', 'Wer da?', 0)"
        )
    assert store.near("en", "de", [sought])[sought].text == "Wer da?"
    assert recalled("en", "de", ["Who’s at the door?"]) == {"Who’s at the door?": "Wer da?"}


def test_a_file_that_cant_be_written_is_searched_as_it_is(tmp_path, monkeypatch):
    path = Path(shutil.copy(RELEASED, tmp_path))
    connect = sqlite3.connect  # permissions don't bind every user
    monkeypatch.setattr(
        sqlite3, "connect", lambda p, **_: connect(f"{p.as_uri()}?mode=ro", uri=True)
    )
    assert list(Memory(path).near("en", "de", ["Where is the bank?"])) == ["Where is the bank?"]
    assert path.read_bytes() == RELEASED.read_bytes()
