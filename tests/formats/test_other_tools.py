"""Other people's programs accept a translation as they did its original.

They are not among the project's dependencies, so each test skips without its own.
"""

import io
import json
import os
import re
import subprocess
from collections import Counter

import pytest

from tests.support.books import WORDS, book
from tests.support.files import SAMPLES, opened
from tests.support.markup import reordered, translate


def with_other_words(name, data, target="de"):
    document = opened(name, data, target)
    results = [translate(reordered, each.text) for each in document.segments]
    return document.render([text for text, _ in results], lambda index: results[index][1])


def epubcheck(path, data):
    """How often it gives each of its messages."""
    if not (jar := os.environ.get("TULKKI_EPUBCHECK")):
        pytest.skip("TULKKI_EPUBCHECK does not name epubcheck.jar")
    path.write_bytes(data)
    report = path.with_suffix(".json")
    subprocess.run(["java", "-jar", jar, path, "--json", report], capture_output=True, check=False)
    return Counter(each["ID"] for each in json.loads(report.read_bytes())["messages"])


@pytest.mark.parametrize(("version", "target"), [(2, "de"), (3, "ar")])
def test_epubcheck_finds_nothing_in_a_book(tmp_path, version, target):
    data = with_other_words("a.epub", book(version, **WORDS), target)
    assert not epubcheck(tmp_path / "a.epub", data)


@pytest.mark.parametrize("name", ["childrens-literature", "epub_purvis_poetry", "wasteland"])
def test_epubcheck_finds_nothing_new_in_a_real_book(tmp_path, data, name):
    original = (data / f"documents/epub/{name}.epub").read_bytes()
    before = epubcheck(tmp_path / "a.epub", original)
    assert not epubcheck(tmp_path / "b.epub", with_other_words("a.epub", original)) - before


@pytest.mark.parametrize(
    ("name", "module", "reader", "count"),
    [
        ("program.po", "pypo", "pofile", 4),
        ("job.xlf", "xliff", "xlifffile", 3),
        ("job.xliff", "xliff2", "Xliff2File", 3),
    ],
)
def test_translate_toolkit_reads_the_same_sources_and_new_targets(name, module, reader, count):
    read = getattr(pytest.importorskip(f"translate.storage.{module}"), reader)
    original = (SAMPLES / name).read_bytes()
    before, after = (
        [unit for unit in read(io.BytesIO(each)).units if not unit.isheader()]
        for each in (original, with_other_words(name, original))
    )
    assert [unit.source for unit in after] == [unit.source for unit in before]
    assert sum(bool(unit.target) for unit in after) == count


@pytest.mark.parametrize(
    ("name", "target", "module", "reader"),
    [
        ("xliff/RB-12-Test02.xlf", "fr", "xliff", "xlifffile"),
        ("xliff/Test_Context_and_PH.xlf", "pt", "xliff", "xlifffile"),
        ("xliff/everything-core.xlf", "fr", "xliff2", "Xliff2File"),
        ("po/fi-sphinx.po", "fi", "pypo", "pofile"),
    ],
)
def test_translate_toolkit_finds_real_files_completed(data, name, target, module, reader):
    read = getattr(pytest.importorskip(f"translate.storage.{module}"), reader)
    original = (data / "documents" / name).read_bytes()
    before, after = (
        [unit for unit in read(io.BytesIO(each)).units if not unit.isheader()]
        for each in (original, with_other_words(name, original, target))
    )
    for old, new in zip(before, after, strict=True):
        assert new.source == old.source
        if old.target:
            assert new.target == old.target
        else:
            assert new.target or not re.search("[a-z]{3} ", str(old.source))
