"""Small files that translators often get wrong, each run through the command line.

A case of inputs.jsonl is a `text`, saved with its `ending` and `encoding`, and perhaps a
`glossary`. `must` says in words what is right, and these keys say it exactly:

whole     each lies within one segment's source
unseen    none does
keeps     each comes back as often as it went in
gone      none comes back
matches   the output fits each pattern
"""

import json
import re
from pathlib import Path

import pytest

from tests.support.models import MODELS
from tulkki.cli.main import main

LINES = Path(__file__).with_name("inputs.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["name"])
def test_reported_input(case, tmp_path, capsys):
    text, must = case["text"], case["must"]
    source, result = (tmp_path / f"{name}.{case['ending']}" for name in ("source", "result"))
    source.write_bytes(text.encode(case.get("encoding", "utf-8")))
    command = ["translate", "--model", str(MODELS / "en-de"), "--input", str(source)]
    if "glossary" in case:
        (tmp_path / "terms.csv").write_text(case["glossary"], "utf-8")
        command += ["--glossary", str(tmp_path / "terms.csv")]

    assert main([*command, "--json"]) == 0
    segments = [json.loads(line)["source"] for line in capsys.readouterr().out.splitlines()]
    assert main([*command, "--output", str(result)]) == 0
    output = result.read_bytes().decode("utf-8")

    for piece in case.get("whole", ()):
        assert any(piece in segment for segment in segments), must
    for piece in case.get("unseen", ()):
        assert not any(piece in segment for segment in segments), must
    for piece in case.get("keeps", ()):
        assert output.count(piece) == text.count(piece), must
    for piece in case.get("gone", ()):
        assert piece not in output, must
    for pattern in case.get("matches", ()):
        assert re.search(pattern, output, re.DOTALL), must
