"""What holds for every format."""

import re

import pytest

from tests.support.files import SAMPLES, opened, parts_of, rendered, rewritten, texts
from tests.support.planted import FIRST_PLACES, ORDINARY, PLACES, SENTENCE, planted
from tulkki.formats.table import BY_ENDING, FORMATS
from tulkki_engine import InputError

EVERY_SAMPLE = sorted(path.name for path in SAMPLES.iterdir() if path.suffix in BY_ENDING)
every_place = pytest.mark.parametrize(
    ("ending", "place", "kind"),
    PLACES,
    ids=[f"{ending}-{number}" for number, (ending, _, _) in enumerate(PLACES)],
)


def is_translated(document):
    return SENTENCE in " ".join(texts(document))


def test_every_format_is_held_to_these_tests():
    endings = {each.endings[0][1:] for each in FORMATS}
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


@pytest.mark.parametrize(
    ("name", "part"),
    [("report.docx", "_xmlsignatures/sig1.xml"), ("report.odt", "META-INF/documentsignatures.xml")],
)
def test_a_signature_that_will_no_longer_hold_is_named(name, part):
    assert "signature" in " ".join(opened(name, rewritten(name, {part: "<a/>"})).skipped)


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
    if name.endswith(".pdf"):  # it becomes plain text
        assert unchanged == rendered(opened(name), str)
    elif data.startswith(b"PK"):
        assert parts_of(unchanged) == parts_of(data)
    else:
        assert unchanged == data
