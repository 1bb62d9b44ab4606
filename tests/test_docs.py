import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import tulkki_engine
from tests.support.models import MODELS

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def examples_in(name):
    return re.findall(r"```python\n(.*?)```", page(name), re.DOTALL)


def test_the_toy_format_works_as_one_file_and_one_line(tmp_path):
    module, line = examples_in("architecture.md")
    app = Path(shutil.copytree(ROOT / "app", tmp_path / "app"))
    (app / "tulkki/formats/captions.py").write_text(module)
    table = app / "tulkki/formats/table.py"
    table.write_text(table.read_text().replace("FORMATS = (\n", f"FORMATS = (\n{line}", 1))
    (path := tmp_path / "a.cap").write_text("station: Where is the station?\n")
    command = [
        sys.executable,
        "-m",
        "tulkki",
        "translate",
        "--input",
        path,
        "--model",
        MODELS / "en-de",
    ]
    subprocess.run(command, cwd=app, check=True)
    assert (tmp_path / "a.de.cap").read_text() == "station: Wo ist der Bahnhof?\n"


def test_the_python_examples_run(monkeypatch, add_model, tmp_path):
    add_model("en-de")
    monkeypatch.chdir(ROOT)
    examples, names = examples_in("python.md"), {"folder": tmp_path}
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
