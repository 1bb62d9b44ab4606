"""Time and memory for large workbooks and presentations, apart from the model.

    python -m benchmarks.workbooks

Each case runs in a process of its own: the file is read, every sentence gets a stand-in for a
translation, and the result is rendered. The peer is openpyxl, which loads the same workbook,
changes every text cell and saves it.
"""

import io
import multiprocessing
import random
import re
import time
import zipfile
from pathlib import Path

import numpy as np

from tulkki.formats.opening import open_document
from tulkki.text.document import ReadOptions

SAMPLES = Path(__file__).parent.parent / "tests" / "formats" / "samples"
COLUMNS = "ABCDE"
WORDS = (  # noqa: SIM905
    "order invoice customer delivery late broken window table green small report office paid "
    "the for with from was is new old morning station water price letter garden kitchen"
).split()
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def cell_texts(count: int) -> list[str]:
    """All different. Of ten, six are labels, three a sentence, and one is two sentences."""
    chance = random.Random(0)

    def words(length: int) -> str:
        return " ".join(chance.choices(WORDS, k=length)).capitalize()

    shapes = ["{short} {n}"] * 6 + ["{long} {n} times."] * 3 + ["{long}. {short} {n} times."]
    return [shapes[n % 10].format(short=words(3), long=words(9), n=n) for n in range(count)]


def rewritten(sample: str, changes) -> bytes:
    """`changes` takes the sample's parts, and gives those to add or replace."""
    with zipfile.ZipFile(SAMPLES / sample) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in (parts | changes(parts)).items():
            new.writestr(name, content)
    return out.getvalue()


def xlsx(count: int) -> bytes:
    """Each row has five texts, a number and a formula."""
    strings = "".join(f"<si><t>{text}</t></si>" for text in cell_texts(count))
    rows = "".join(
        f'<row r="{row}">'
        + "".join(
            f'<c r="{name}{row}" s="1" t="s"><v>{5 * row - 5 + n}</v></c>'
            for n, name in enumerate(COLUMNS)
        )
        + f'<c r="F{row}"><v>{row}</v></c><c r="G{row}"><f>F{row}*2</f><v>0</v></c></row>'
        for row in range(1, count // 5 + 1)
    )
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'
    parts = {
        "xl/sharedStrings.xml": f'<sst xmlns="{MAIN}">{strings}</sst>',
        "xl/worksheets/sheet2.xml": sheet,
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{MAIN}"><sheetData/></worksheet>',
    }
    return rewritten("budget.xlsx", lambda _: parts)


def ods(count: int) -> bytes:
    texts = cell_texts(count)
    cell = (
        '<table:table-cell table:style-name="ce1" office:value-type="{0}" calcext:value-type="{0}" '
        "{1}><text:p>{2}</text:p></table:table-cell>"
    )
    rows = "".join(
        "<table:table-row>"
        + "".join(cell.format("string", "", text) for text in texts[5 * row - 5 : 5 * row])
        + cell.format("float", f'office:value="{row}"', row)
        + cell.format("float", f'table:formula="of:=[.F{row}]*2" office:value="0"', 0)
        + "</table:table-row>"
        for row in range(1, count // 5 + 1)
    )
    table = f'<table:table table:name="Large">{rows}</table:table><table:named-expressions>'

    def changes(parts):
        return {
            "content.xml": parts["content.xml"].replace(
                b"<table:named-expressions>", table.encode()
            )
        }

    return rewritten("budget.ods", changes)


def odp(count: int) -> bytes:
    def changes(parts):
        xml = parts["content.xml"].decode()
        page = re.search("<draw:page .*?</draw:page>", xml, re.DOTALL)[0]
        return {"content.xml": xml.replace(page, "".join(_slides(page, count)))}

    return rewritten("talk.odp", changes)


def pptx(count: int) -> bytes:
    def changes(parts):
        new, types = {}, ""
        for n, slide in enumerate(_slides(parts["ppt/slides/slide1.xml"].decode(), count), 3):
            new[f"ppt/slides/slide{n}.xml"] = slide
            new[f"ppt/slides/_rels/slide{n}.xml.rels"] = parts["ppt/slides/_rels/slide1.xml.rels"]
            types += f'<Override PartName="/ppt/slides/slide{n}.xml" ContentType="a.slide+xml"/>'
        listing = parts["[Content_Types].xml"].decode().replace("</Types>", types + "</Types>")
        return new | {"[Content_Types].xml": listing}

    return rewritten("talk.pptx", changes)


def _slides(xml: str, count: int) -> list[str]:
    return [re.sub("(house|car|today|box)(?=[.<])", rf"\1 {n}", xml) for n in range(count)]


def with_tulkki(name: str, data: bytes) -> None:
    document = open_document(Path(name), data, ReadOptions("en", "de"))
    sources = [each.text for each in document.segments]
    new = [f"Zu {each}" for each in sources]
    document.notes(new)
    document.render(new, lambda n: np.eye(len(new[n]), len(sources[n]), -3, dtype=np.float32))


def with_openpyxl(name: str, data: bytes) -> None:
    import openpyxl

    workbook = openpyxl.load_workbook(io.BytesIO(data))
    for cell in (cell for sheet in workbook for row in sheet for cell in row):
        if cell.data_type == "s":
            cell.value = f"Zu {cell.value}"
    workbook.save(io.BytesIO())


def measured(job, name: str, data: bytes) -> tuple[float, float]:
    """Seconds of processor time, and the process's peak in MB."""
    start = time.process_time()
    job(name, data)
    status = Path("/proc/self/status").read_text()
    return time.process_time() - start, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def main() -> None:
    cases = [
        *((with_tulkki, make, n, "text cells") for make in (xlsx, ods) for n in (10_000, 100_000)),
        (with_openpyxl, xlsx, 100_000, "text cells, by openpyxl"),
        *((with_tulkki, make, n, "slides") for make in (pptx, odp) for n in (100, 1000)),
    ]
    print("| File | Time | Peak memory |\n| --- | --- | --- |")
    for job, make, count, what in cases:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds, peak = pool.apply(measured, (job, f"a.{make.__name__}", make(count)))
        print(f"| {make.__name__.upper()}, {count:,} {what} | {seconds:.1f} s | {peak:.0f} MB |")


if __name__ == "__main__":
    main()
