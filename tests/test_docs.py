import re
from dataclasses import fields
from pathlib import Path

import tulkki_engine

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_python_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    examples, names = re.findall(r"```python\n(.*?)```", page("python.md"), re.DOTALL), {}
    assert len(examples) >= 6
    for example in examples:
        exec(example, names)


def test_every_option_is_documented():
    reference = page("decoding.md")
    assert [
        each.name for each in fields(tulkki_engine.Options) if f"`{each.name}`" not in reference
    ] == []


def test_links_between_pages_lead_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text("utf-8")):
            assert (path.parent / link).exists(), f"{path.name}: {link}"
