import sqlite3
import stat
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tulkki.editing.carrying import sentences_of
from tulkki.editing.finding import RowFilter
from tulkki.editing.review import Review
from tulkki.editing.rows import Row, RowState
from tulkki.editing.sharing import shares
from tulkki.errors import StoreError
from tulkki.session.review_store import ReviewRecord, ReviewStore
from tulkki.text.document import Segment
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation
from tulkki.user.memory import Remembered

RECORD = ReviewRecord("/letters/a.txt", "en", "de")


def segments(text):
    """Paragraphs are parted by |, and each word is a sentence."""
    return [Segment(word, n) for n, each in enumerate(text.split("|")) for word in each.split()]


def translated(review):
    for index, row in enumerate(review.rows):
        if row and row.is_waiting:
            review.note_translation(index, row, Translation(index, row.source.upper()))
    return review


def review_of(text):
    return translated(Review([]).for_document(segments(text)))


def texts(review):
    return [row and row.text for row in review.rows]


def test_confirming_fills_repeats_but_not_those_that_the_user_worded():
    review = review_of("a b a a")
    review.edit(3, "own")
    review.edit(0, "new ")
    review.confirm([0])
    assert texts(review) == ["new ", "B", "new", "own"]
    assert [row.state for row in review.rows] == ["confirmed", "machine", "memory", "edited"]
    assert review.for_memory == {"a": Remembered("new", False)}
    review.confirm([3])
    review.undo()
    assert review.for_memory == {"a": Remembered("new", False)}
    review.undo()
    assert (texts(review), review.for_memory) == (["new ", "B", "A", "own"], {"a": None})


def test_repeats_are_found_in_the_part_of_a_document_that_is_read_later():
    review = review_of("a b")
    review.confirm([1])
    review.grow(segments("a b a c c"))
    translated(review).edit(0, "new")
    review.edit(3, "own")
    review.confirm([0, 3])
    assert texts(review) == ["new", "B", "new", "own", "own"]


def test_a_replacement_gives_way_to_an_edit_but_not_to_a_check_that_came_meanwhile():
    review = review_of("a b")
    review.edit(0, "x one")
    review.edit(1, "x two")
    earlier = list(review.rows)
    changes = RowFilter(words="x").replacements(earlier, [0, 1], "y")
    review.note_flags(0, review[0], (Flag.SHORT,))
    review.edit(1, "x three")
    review.take_over(earlier, changes)
    assert texts(review) == ["y one", "x three"]
    assert not review[0].is_checked


def test_a_translation_or_a_check_that_comes_after_an_edit_is_dropped():
    review = Review([]).for_document(segments("a"))
    asked = review[0]
    review.edit(0, "own")
    checked = review[0]
    review.edit(0, "own 2")
    assert not review.note_translation(0, asked, Translation(0, "late"))
    assert not review.note_flags(0, checked, (Flag.SHORT,))
    assert (review[0].text, review[0].flags, review[0].is_checked) == ("own 2", (), False)


def test_translating_again_spares_confirmed_rows_and_the_memory():
    review = review_of("a b a")
    review.confirm([0])
    review.for_memory.clear()
    assert list(review.translate_again(range(3))) == [1, 2]
    assert (translated(review)[2].state, review.for_memory) == ("machine", {})
    review.forget(0)
    assert (review[0].state, review.for_memory) == ("waiting", {"a": None})


def test_joining_stays_within_a_paragraph_and_splitting_keeps_the_wording():
    review = review_of("a b|c")
    review.edit(0, "Das ist der erste und sehr lange Satz.")
    review.edit(1, "Und der hier ist kurz.")
    assert not review.join(1)
    review.join(0)
    assert texts(review) == [
        "Das ist der erste und sehr lange Satz. Und der hier ist kurz.",
        None,
        "C",
    ]
    review.split(0)
    assert texts(review)[:2] == ["Das ist der erste und sehr lange Satz.", "Und der hier ist kurz."]


def test_a_joined_row_is_cut_where_its_words_change_their_source():
    row = Row(("ab", "cdefghij"), "one two three four")
    links = np.eye(11, dtype=np.float32)[[0] * 14 + [5] * 4]
    (first, own), (second, _) = shares(row, links)
    assert (first, second, own.shape) == ("one two three", "four", (13, 2))


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        (RowFilter(words="auto"), r"\1x, Der \1x, \1xbahn"),
        (RowFilter(words="Auto", whole_words=True), r"\1x, Der \1x, Autobahn"),
        (RowFilter(words="auto", matches_case=True), r"\1x, Der Auto, Autobahn"),
        (RowFilter(words="a.*"), "auto, Der Auto, Autobahn"),
    ],
)
def test_what_is_found_and_what_replaces_it_are_plain_text(wanted, expected):
    assert wanted.replaced("auto, Der Auto, Autobahn", r"\1x") == expected
    assert RowFilter(words="rot").replaced("Rot ist rot.", "blau") == "Blau ist blau."


def test_corrections_carry_over_to_the_right_one_of_equal_sentences():
    review = review_of("x yes y|z yes w|p q|gone")
    for index, text in {1: "ja", 4: "doch", 8: "weg"}.items():
        review.edit(index, text)
    review.join(6)
    new = translated(review).for_document(segments("z yes w|new|p q|x yes"))
    assert texts(new) == ["Z", "doch", "W", "", "P Q", None, "X", "ja"]
    assert [row.text for row in new.unplaced] == ["weg"]
    again = new.for_document(segments("gone|p|q"))
    assert texts(again) == ["weg", "", ""]


COMMANDS = st.tuples(
    st.sampled_from(["edit", "confirm", "forget", "join", "split", "take_over", "undo", "redo"]),
    st.integers(0, 5),
)


@given(commands=st.lists(COMMANDS, max_size=12))
def test_any_work_is_kept_whole_and_can_be_undone(commands, tmp_path_factory):
    review, store = review_of("a b a|b c a"), ReviewStore(tmp_path_factory.mktemp("reviews"))
    first = list(review.rows)
    store.write(RECORD, dict(enumerate(first)), [])
    for name, index in commands:
        arguments = {
            "edit": (index, f"word {index} and more"),
            "confirm": ([index],),
            "take_over": (
                review.rows,
                RowFilter(words="a").replacements(review.rows, [index], "o"),
            ),
            "undo": (),
            "redo": (),
        }
        if review.rows[index]:
            getattr(review, name)(*arguments.get(name, (index,)))
        assert sentences_of(translated(review).rows) == list("ababca")
    store.write(RECORD, {index: review.rows[index] for index in review.unkept})
    assert store.read(RECORD.name)[1].rows == review.rows
    while review.undo():
        pass
    assert review.rows == first
    assert not any(review.for_memory.values())


def test_the_stored_form_is_private_and_stays_as_it_is(tmp_path):
    store = ReviewStore(tmp_path / "reviews")
    row = Row(
        ("a", "b"), "c", RowState.EDITED, (Flag.SHORT,), ("d",), False, True, Remembered("e", True)
    )
    store.write(RECORD, {0: row, 1: None}, [])
    (path,) = (tmp_path / "reviews").iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path.parent, path)] == [0o700, 0o600]
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT * FROM rows").fetchall() == [
            (0, '[["a", "b"], "c", "edited", ["short"], ["d"], false, true, ["e", true]]')
        ]
        connection.execute("PRAGMA user_version = 2")
    newer = path.read_bytes()
    with pytest.raises(StoreError, match="newer Tulkki"):
        store.write(RECORD, {0: row})
    assert path.read_bytes() == newer
    path.write_bytes(b"not a database" * 100)
    assert store.records() == []
    with pytest.raises(StoreError, match="damaged, and has been set aside"):
        store.read(RECORD.name)
    assert store.read(RECORD.name) is None
    store.delete(RECORD.name)
    assert not list(path.parent.iterdir())
