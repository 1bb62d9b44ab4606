"""The promises that every format keeps.

A new format needs a file in samples/ and its places in tests/support/planted/.
"""

import csv
import io
import random
import re
import zipfile
from contextlib import suppress

import pytest
from babel.messages.pofile import read_po
from lxml import etree

from tests.support.files import SAMPLES, opened, parts_of, rendered, rewritten, texts
from tests.support.markup import structure
from tests.support.planted import FIRST_PLACES, ORDINARY, PLACES, SENTENCE, planted
from tulkki.formats import encoding, opening, package
from tulkki.formats.table import BY_ENDING, FORMATS, PICTURE
from tulkki_engine import InputError

EVERY_SAMPLE = sorted(path.name for path in SAMPLES.iterdir() if path.suffix in BY_ENDING)
TEXT_SAMPLES = [name for name in EVERY_SAMPLE if BY_ENDING[(SAMPLES / name).suffix].is_text]
ZIP_SAMPLES = [name for name in EVERY_SAMPLE if zipfile.is_zipfile(SAMPLES / name)]
HOSTILE = [
    '=1+1 <b>A</b> </p></source> &amp; ]]> <!-- "B", C; D',
    "@E {\\an8} \\N --> *F* [G](H) %s {0} \\",
    "I\tJ\x01\x0b K\uffff",
]
every_place = pytest.mark.parametrize(
    ("ending", "place", "kind"),
    PLACES,
    ids=[f"{ending}-{number}" for number, (ending, _, _) in enumerate(PLACES)],
)


def is_translated(document):
    return SENTENCE in " ".join(texts(document))


def outline(name, data):
    """The kinds of element in a file, or its records, as a reader other than ours finds them."""
    if zipfile.is_zipfile(io.BytesIO(data)):
        parts = parts_of(data).items()
        return {part: outline(part, each) for part, each in parts if each.startswith(b"<?xml")}
    if data.startswith(b"<?xml"):
        return {each.tag for each in etree.fromstring(data).iter("{*}*")}
    text = data.decode("utf-8", "replace")
    if name.endswith(".html"):
        return sorted(each.tag for each in etree.HTML(data).iter("*"))
    if name.endswith(".md"):
        return structure(text)
    if name.endswith((".csv", ".tsv")):
        dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if name.endswith(".tsv") else {}
        rows = csv.reader(io.StringIO(text), **dialect)
        return [[cell.startswith(("=", "@")) for cell in row] for row in rows]
    if name.endswith(".po"):
        return [(each.id, each.flags) for each in read_po(io.BytesIO(data), abort_invalid=True)]
    if name.endswith((".srt", ".vtt")):
        return sorted(re.findall(r"-->|\{\\.*?\}|\\N|</?\w+|\n\n", text))
    if name.endswith((".ass", ".ssa")):
        return [sorted(re.findall(r"\{.*?\}|\\N", line)) for line in text.split("\n")]
    return None  # plain text has nothing to break


def test_every_format_is_held_to_these_tests():
    endings = {each.endings[0][1:] for each in FORMATS if each is not PICTURE}  # see test_pictures
    assert set(FIRST_PLACES) == endings
    assert {name.rpartition(".")[2] for name in EVERY_SAMPLE} >= endings


@every_place
def test_prose_is_translated_or_listed_by_its_kind(ending, place, kind):
    document = opened(f"a.{ending}", planted(ending, place, beside=ORDINARY))
    assert ORDINARY in " ".join(texts(document))
    is_listed = kind and re.search(kind, "; ".join(document.skipped))
    assert is_translated(document) or is_listed, (place, document.skipped)


@every_place
def test_a_file_is_refused_for_the_kind_of_text_that_it_has(ending, place, kind):
    try:
        document = opened(f"a.{ending}", planted(ending, place))
    except InputError as error:
        reason = str(error).partition(":")[2]
    else:
        reason = "; ".join(document.skipped)
        if is_translated(document):
            return
    assert kind, place
    assert re.search(kind, reason), place
    assert not re.search("no text|only pictures", reason)


@pytest.mark.parametrize("ending", FIRST_PLACES)
def test_nothing_is_listed_when_all_is_translated(ending):
    assert not opened(f"a.{ending}", planted(ending, FIRST_PLACES[ending], ORDINARY)).skipped


def test_damaged_properties_do_not_stop_a_translation():
    data = rewritten("report.docx", {"docProps/core.xml": "<a"})
    assert texts(opened("a.docx", data)) == texts(opened("report.docx"))


@pytest.mark.parametrize("target", ["de", "ar"])
@pytest.mark.parametrize("name", EVERY_SAMPLE)
def test_rendering_changes_nothing(name, target):
    def longer(text):
        return f"Well, {text}" if len(text) % 2 else text

    document = opened(name, target=target)
    sources, first = texts(document), rendered(document, str.upper)
    second = rendered(document, longer)
    assert first != second == rendered(opened(name, target=target), longer)
    assert rendered(document, str.upper) == first
    assert texts(document) == sources
    unchanged, data = rendered(document, str), (SAMPLES / name).read_bytes()
    if data.startswith(b"PK"):
        assert parts_of(unchanged) == parts_of(data)
    else:
        assert unchanged == data


@pytest.mark.parametrize("name", TEXT_SAMPLES)
@pytest.mark.parametrize(
    ("form", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\n")]
)
def test_any_encoding_and_line_end_reads_alike_and_is_kept(name, form, end):
    text = (SAMPLES / name).read_text("utf-8").replace('encoding="UTF-8"', "")
    data = text.replace("\n", end).encode(form)
    document = opened(name, data)
    assert texts(document) == texts(opened(name))
    assert rendered(document, str) == data
    new = rendered(document, lambda text: f"Ж {text}").decode(
        "utf-16" if form == "utf-16" else "utf-8"
    )
    assert "Ж" in new
    assert set(re.findall(r"\r\n|\r|\n", new)) == {end}


@pytest.mark.parametrize("name", ZIP_SAMPLES)
def test_untouched_parts_keep_their_bytes_and_place(name):
    stranger = {"extra/a.xml": b"<a  b='c' />", "extra/b.png": bytes(range(256))}
    data = rewritten(name, stranger)
    before, after = parts_of(data), parts_of(rendered(opened(name, data), str.upper))
    assert list(after) == list(before)
    changed = {part for part in before if before[part] != after[part]}
    assert changed
    assert not changed & stranger.keys()
    assert all(before[part].lstrip().startswith((b"<", b"PK")) for part in changed)


@pytest.mark.parametrize("name", [name for name in EVERY_SAMPLE if not name.endswith(".pdf")])
@pytest.mark.parametrize("written", HOSTILE)
def test_hostile_text_stays_text(name, written):
    document = opened(name)
    harmless = rendered(document, lambda text: f"Zz zz {text}")
    hostile = rendered(document, lambda text: f"{written} Zz {text}")
    assert hostile != harmless
    assert outline(name, hostile) == outline(name, harmless)


@pytest.mark.parametrize("name", EVERY_SAMPLE)
def test_a_file_over_a_limit_is_refused_with_the_limit(name, monkeypatch):
    limits = [(opening, "MAX_FILE_BYTES")]
    if name in ZIP_SAMPLES:
        limits += [
            (package, each) for each in ("MAX_UNPACKED_BYTES", "MAX_XML_BYTES", "MAX_MEMBERS")
        ]
    elif name in TEXT_SAMPLES:
        limits.append((encoding, "MAX_TEXT_BYTES"))
    for module, limit in limits:
        with monkeypatch.context() as patch, pytest.raises(InputError, match=r"limit of \d"):
            patch.setattr(module, limit, 1)
            opened(name, opening.read_bytes(SAMPLES / name))


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_a_mangled_file_is_refused_or_comes_back_whole(name):
    chance, whole, read = random.Random(0), (SAMPLES / name).read_text("utf-8"), 0
    for _ in range(30):
        cut, other = chance.randrange(len(whole)), chance.randrange(len(whole))
        piece = whole[other : other + chance.randrange(9)]
        data = (whole[:cut] + piece + whole[cut + chance.randrange(5) :]).encode()
        with suppress(InputError):
            document = opened(name, data)
            assert rendered(document, str) == data
            changed = rendered(document, lambda text: f"{text} Жж")
            assert changed.decode().count("ж") >= len(document.segments)
            read += 1
    assert read
