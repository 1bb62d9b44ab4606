"""The examples of the CommonMark spec keep their structure when their words change.

The spec is not ours to ship. TULKKI_COMMONMARK_SPEC names its spec.txt, which is in the npm package
commonmark-spec.
"""

import os
import re
from pathlib import Path

import pytest

from tests.support.markup import chinese, reordered, same_length, structure, translated
from tulkki_engine import InputError


@pytest.fixture(scope="module")
def examples():
    if not (path := os.environ.get("TULKKI_COMMONMARK_SPEC")):
        pytest.skip("TULKKI_COMMONMARK_SPEC does not name the CommonMark spec's spec.txt")
    spec = Path(path).read_text("utf-8").replace("→", "\t")
    return re.findall(r"(?ms)^`{32} example\n(.*?)^\.$", spec)


@pytest.mark.parametrize("model", [same_length, reordered, chinese])
def test_every_example_keeps_its_structure(examples, model):
    changed, broken = 0, {}
    for number, source in enumerate(examples, 1):
        try:
            result = translated("a.md", source, model)
        except InputError as error:
            assert re.search("no text to translate|all of its text", str(error))
            continue
        changed += result != source
        if structure(result) != structure(source):
            broken[number] = source, result
    assert not broken
    assert changed > 480
