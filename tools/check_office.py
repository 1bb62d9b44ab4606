"""Has LibreOffice open, recalculate and render office files and their translations, and compares.

    python -m tools.check_office FOLDER [--to de] [--keep OUT]

Every sentence gets a longer stand-in for a translation, so no model is needed. It takes
`soffice` on the path. With --keep, the translations and the PDFs of both sides stay in OUT.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pypdf
from lxml import etree

from tulkki.formats.opening import open_document
from tulkki.text.document import ReadOptions
from tulkki_engine import InputError

SHEETS = (".xlsx", ".ods")
SLIDES = (".pptx", ".odp")
ENDINGS = (".docx", ".odt", *SLIDES, *SHEETS)
MARK = "Zq"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
CHANGING = ("RAND", "NOW(", "TODAY(", "CELL(", "INFO(")
ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop>
<prop oor:name="ODFRecalcMode"><value>0</value></prop>
</item></oor:items>"""


def marked(path: Path, target: str) -> bytes:
    document = open_document(path, path.read_bytes(), ReadOptions("en", target))
    sources = [each.text for each in document.segments]
    new = [f"{MARK} {each}" for each in sources]

    def links(index):
        return np.eye(len(new[index]), len(sources[index]), -len(MARK) - 1, dtype=np.float32)

    return document.render(new, links)


def convert(paths: list[Path], ending: str, out: Path) -> None:
    """All in one run, since LibreOffice takes longer to start than to convert."""
    with tempfile.TemporaryDirectory() as profile:
        Path(profile, "user").mkdir()
        Path(profile, "user", "registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
        options = [f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        command = ["soffice", *options, "--convert-to", ending, "--outdir", out, *paths]
        subprocess.run(command, check=True, capture_output=True)


def values(path: Path) -> list[tuple[str, str]]:
    """The formula and the value of each cell that is no constant text."""
    found = []
    for cell in etree.parse(path).iterfind(f"*/{OFFICE}spreadsheet//{TABLE}table-cell"):
        formula, kind = cell.get(TABLE + "formula", ""), cell.get(OFFICE + "value-type")
        if (formula or kind not in (None, "string")) and not any(e in formula for e in CHANGING):
            shown = "\n".join("".join(each.itertext()) for each in cell.iterchildren("{*}p"))
            if formula.count("[") == 1 and formula.startswith("of:=[") and formula.endswith("]"):
                shown = shown.replace(MARK + " ", "")  # it repeats a cell, and follows it
            found.append((formula, f"{cell.get(OFFICE + 'value', '')} {shown}"))
    return found


def compare(before: Path, after: Path) -> tuple[bool, str]:
    if not before.with_suffix(".pdf").exists():
        return True, "LibreOffice does not open the original"
    if not after.with_suffix(".pdf").exists():
        return False, "LibreOffice does not open the translation"
    old, new = (pypdf.PdfReader(each.with_suffix(".pdf")).pages for each in (before, after))
    marks = sum(page.extract_text().count(MARK) for page in new)
    summary = f"pages {len(old)} -> {len(new)}, {marks} translated sentences shown"
    if before.suffix not in SHEETS:
        return len(old) == len(new) or before.suffix not in SLIDES, summary
    cells, new_cells = (values(each.with_suffix(".fods")) for each in (before, after))
    wrong = [pair for pair in zip(cells, new_cells, strict=False) if pair[0] != pair[1]]
    summary += f", {sum(bool(each) for each, _ in cells)} formulas, {len(wrong)} values differ"
    return cells == new_cells, "\n    ".join([summary, *map(str, wrong[:5])])


def check(folder: Path, target: str, out: Path) -> bool:
    pairs = {}
    for path in sorted(each for each in folder.rglob("*") if each.suffix in ENDINGS):
        before, after = (
            out / f"{path.stem}-{path.suffix[1:]}-{side}{path.suffix}" for side in ("old", "new")
        )
        try:
            after.write_bytes(marked(path, target))
        except InputError as error:
            print(f"refused {error}")
            continue
        pairs[path.name] = Path(shutil.copyfile(path, before)), after
    paths = [each for pair in pairs.values() for each in pair]
    convert(paths, "pdf", out)
    if sheets := [each for each in paths if each.suffix in SHEETS]:
        convert(sheets, "fods", out)
    results = {name: compare(*pair) for name, pair in pairs.items()}
    for name, (is_sound, summary) in results.items():
        print(f"{'ok' if is_sound else 'FAILED':7} {name}: {summary}")
    return bool(results) and all(is_sound for is_sound, _ in results.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--to", default="de")
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.keep or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        return 0 if check(arguments.folder, arguments.to, out) else 1


if __name__ == "__main__":
    sys.exit(main())
