from pathlib import Path

import pytest

from tests.support.files import opened, texts
from tulkki.formats.opening import open_document
from tulkki.formats.structured import STRUCTURED, StructuredTextError
from tulkki.formats.table import BY_ENDING
from tulkki.text.document import ReadOptions

PLAIN = ReadOptions("en", "de", plain_text=True)


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.JSON", "Hello", "JSON"),
        ("a.yml", "Hello", "YAML"),
        ("a.tex", "Hello", "TeX"),
        ("a.py", "Hello", "source code"),
        ("Makefile", "Hello", "source code"),
        ("run", "#!/bin/sh\nHello", "source code"),
        ("a.data", '[\n {"a": "Hello"}]', "JSON"),
        ("a.data", '<?xml version="1.0"?><a>Hello</a>', "XML"),
    ],
)
@pytest.mark.parametrize("form", ["utf-8", "utf-16"])
def test_it_is_refused_by_name_unless_it_is_called_plain(name, text, kind, form):
    with pytest.raises(StructuredTextError, match=f"it is {kind}, .*--plain-text"):
        opened(name, text.encode(form))
    as_text = texts(opened("a.txt", text.encode()))
    assert texts(open_document(Path(name), text.encode(form), PLAIN)) == as_text


def test_one_of_our_own_formats_can_be_called_plain():
    assert texts(open_document(Path("a.csv"), b"Yes, it is.", PLAIN)) == ["Yes, it is."]


@pytest.mark.parametrize("name", ["README", "a.log", "a.text", "letter.2024"])
def test_an_unknown_ending_is_plain_text(name):
    assert texts(opened(name, b"[Draft] Hello")) == ["[Draft] Hello"]


def test_no_ending_is_both_read_and_refused():
    assert not STRUCTURED.keys() & BY_ENDING.keys()
