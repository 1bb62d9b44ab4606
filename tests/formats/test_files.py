"""Refusals, saving and resuming."""

import os
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pikepdf
import pytest

from tests.support.files import SAMPLES, rewritten, translate_file
from tests.support.office import zipped
from tests.support.pdf import made
from tulkki.formats import opening, package
from tulkki.storage.home import find_home
from tulkki.text.document import ReadOptions
from tulkki_engine import Cancelled, CancelToken, InputError


def pdf(locked):
    return made("", encryption=locked and pikepdf.Encryption(user="secret", owner="secret"))


def docx(xml):
    return rewritten("report.docx", {"word/document.xml": xml})


REFUSED = {
    "cut.docx": (lambda: (SAMPLES / "report.docx").read_bytes()[:3000], "not a whole zip"),
    "broken.docx": (lambda: docx("<a><b></a>"), "not well-formed"),
    "deep.docx": (lambda: docx("<a>" * 5000 + "</a>" * 5000), "nested deeper"),
    "entity.docx": (
        lambda: docx('<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><a>&e;</a>'),
        "document type",
    ),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
    "locked.odt": (
        lambda: rewritten("report.odt", {"META-INF/manifest.xml": "<m><encryption-data/></m>"}),
        "password",
    ),
    "things.zip": (lambda: zipped({"a.txt": "Hello"}), "the formats are"),
    "data.json": (lambda: b'{"a": "Hello"}', "it is JSON"),
    "picture.png": (lambda: b"\x89PNG\0\0\0\xff\xd8\xd8\xd8", "damaged"),
    "scan.pdf": (lambda: pdf(False), "no text"),
    "locked.pdf": (lambda: pdf(True), "password"),
    "cut.pdf": (lambda: (SAMPLES / "report.pdf").read_bytes()[:900], "damaged PDF"),
    "deep.html": (lambda: b"<b>" * 500 + b"Hello" + b"</b>" * 500, "nested deeper"),
    "deep.md": (lambda: b">" * 500 + b" Hello", "nested deeper"),
    "numbers.txt": (lambda: b"12\n34\n", "no text to translate"),
    "code.html": (lambda: b"<pre>Hello</pre>", "preformatted text"),
    "prose.srt": (lambda: b"Hello", "no subtitle cues"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_and_leaves_nothing(tmp_path, name):
    make, cause = REFUSED[name]
    (tmp_path / name).write_bytes(make())
    with pytest.raises(InputError, match=f"^{name} can't be translated: .*{cause}"):
        translate_file(tmp_path / name, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("module", "limit"),
    [(opening, "MAX_FILE_BYTES"), (package, "MAX_UNPACKED_BYTES"), (package, "MAX_XML_BYTES")],
)
def test_size_limits(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 3000)
    with pytest.raises(InputError, match="limit"):
        translate_file("report.docx", tmp_path)


@pytest.mark.parametrize("name", ["guide.md", "page.html", "film.srt", "film.vtt"])
def test_mangled_files_are_refused_or_render_back_exactly(name):
    chance, whole, read = random.Random(0), (SAMPLES / name).read_text("utf-8"), 0
    for _ in range(60):
        text = whole
        for _ in range(4):
            cut, other = chance.randrange(len(text)), chance.randrange(len(text))
            text = (
                text[:cut]
                + text[other : other + chance.randrange(9)]
                + text[cut + chance.randrange(5) :]
            )
        with suppress(InputError):
            document = opening.open_document(Path(name), text.encode(), ReadOptions("en", "de"))
            own = [segment.text for segment in document.segments]
            assert document.render(own, None).decode() == text
            changed = document.render(
                [f"Ja {each}" for each in own],
                lambda n, own=own: np.eye(len(own[n]) + 3, len(own[n]), -3),
            )
            assert changed.count(b"Ja") >= len(own)
            read += 1
    assert read > 50


def test_an_existing_file_is_never_replaced(tmp_path):
    (tmp_path / "letter.de.txt").write_text("mine")
    assert translate_file("letter.txt", tmp_path).name == "letter.de.2.txt"
    assert (tmp_path / "letter.de.txt").read_text() == "mine"


def interrupt(path):
    token = CancelToken()
    with pytest.raises(Cancelled):
        translate_file(
            path,
            path.parent,
            progress=lambda done, total: done > total / 2 and token.cancel(),
            cancel=token,
        )
    (journal,) = find_home().unfinished.iterdir()
    return journal


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book.txt").write_text("\n".join(f"I have {n} books." for n in range(24)))
    return tmp_path / "book.txt"


def test_an_interrupted_job_goes_on_and_then_forgets(tmp_path, book):
    journal, reports = interrupt(book), []
    assert not list(tmp_path.glob("*.de.*"))
    assert os.name == "nt" or journal.stat().st_mode & 0o077 == 0
    journal.write_bytes(journal.read_bytes()[:-5])  # as a kill might leave it
    resumed = translate_file(book, tmp_path, progress=lambda *report: reports.append(report))
    assert reports[0][0] > 0.4 * reports[0][1]
    assert list(find_home().unfinished.iterdir()) == []
    assert resumed.read_bytes() == translate_file(book, tmp_path).read_bytes()


def test_a_changed_file_starts_afresh_and_old_leftovers_are_deleted(tmp_path, book):
    os.utime(interrupt(book), (0, 0))
    book.write_text("I am tired.")
    assert translate_file(book, tmp_path).read_text("utf-8") == "Ich bin müde."
    assert list(find_home().unfinished.iterdir()) == []
