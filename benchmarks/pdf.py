"""How well translations fit into real PDFs, and what a page costs in time and memory.

Overlaps and leftovers are judged on the saved file by PDFium, which did not write it. Without
`--model`, the translation is made up: each word grows by a third, and so the text by a quarter.
"""

import io
import re
import resource
import subprocess
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2

import tulkki
from benchmarks import material
from tulkki.formats.opening import open_document
from tulkki.text.document import ReadOptions


def lengthened(text: str) -> str:
    word = r"(?<![\w/.@])[A-Za-z]{3,}(?![\w/@]|:/|\.\w)"
    return re.sub(word, lambda match: match[0] + "ünge"[: round(len(match[0]) / 3)], text)


def opened(data: bytes):
    return open_document(Path("a.pdf"), data, ReadOptions("en", "de"))


def even_links(document, translations):
    def links(index):
        rows, columns = len(translations[index]), len(document.segments[index].text)
        return np.eye(columns, dtype=np.float32)[np.arange(rows) * columns // max(1, rows)]

    return links


def seen_by_pdfium(data: bytes) -> tuple[str, int]:
    """The text, and how many letters lie over another one or off their page."""
    text, faults = "", 0
    with pypdfium2.PdfDocument(data) as pdf:
        for page in pdf:
            letters = page.get_textpage()
            text += letters.get_text_range() + " "
            codes = [
                pypdfium2.raw.FPDFText_GetUnicode(letters, n) for n in range(letters.count_chars())
            ]
            inked = [letters.get_charbox(n) for n, code in enumerate(codes) if chr(code).isalnum()]
            boxes, sheet = np.array(inked).reshape(-1, 4), page.get_bbox()
            faults += int(
                ((boxes[:, :2] < sheet[:2]) | (boxes[:, 2:] > sheet[2:])).any(axis=1).sum()
            )
            boxes = np.unique(boxes, axis=0)  # a ligature's letters share one
            areas = np.prod(boxes[:, 2:] - boxes[:, :2], axis=1)
            for step in range(1, len(boxes)):
                first, second = boxes[:-step], boxes[step:]
                if not (second[:, 0] < first[:, 2]).any():
                    break
                sides = np.minimum(first, second)[:, 2:] - np.maximum(first, second)[:, :2]
                shared = np.prod(sides.clip(0), axis=1)
                faults += int((shared > 0.6 * np.minimum(areas[:-step], areas[step:])).sum())
    return text, faults


def phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W\d_]{3,}", text)
    return set(zip(words, words[1:], words[2:], strict=False))


def measure(path: Path, translate, work: Path) -> Counter:
    data, start = path.read_bytes(), time.process_time()
    document = opened(data)
    reading = time.process_time() - start
    translations = translate([each.text for each in document.segments])
    links, start = even_links(document, translations), time.process_time()
    (saved := work / path.name).write_bytes(result := document.render(translations, links))
    seconds = reading + time.process_time() - start
    placed = [each for page in document.fitted(translations, links) for each in page]
    (source, faults_before), (text, faults) = seen_by_pdfium(data), seen_by_pdfium(result)
    left = (phrases(source) & phrases(text)) - phrases(" ".join(translations))
    for phrase in sorted(left):
        print("left in", path.name, *phrase)
    return Counter(
        pages=len(document.pages),
        pictured=sum(any(each.is_pictured for each in page.passages) for page in document.pages),
        paragraphs=len(placed),
        large=sum(each.setting.scale >= 0.8 and not each.overflow for each in placed),
        overlaps=max(0, faults - faults_before),
        left=len(left),
        unsound=subprocess.run(["qpdf", "--check", saved], capture_output=True).returncode != 0,
        seconds=seconds,
    )


def show(name: str, row: Counter) -> None:
    print(
        f"| {name} | {row['pages']} | {row['pictured']} | {row['large']} of {row['paragraphs']} "
        f"| {row['overlaps']} | {row['left']} | {row['unsound']} "
        f"| {row['seconds'] / row['pages']:.2f} s |",
        flush=True,
    )


def measure_long(path: Path, pages: int) -> None:
    with pikepdf.open(path) as source, pikepdf.new() as pdf:
        plain = [page for page in source.pages if not page.get_images()]
        for number in range(pages):
            pdf.pages.append(plain[number % len(plain)])
        pdf.save(data := io.BytesIO())
    start, document = time.process_time(), opened(data.getvalue())
    translations = [lengthened(each.text) for each in document.segments]
    document.render(translations, even_links(document, translations))
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{pages} pages: {seconds / pages:.2f} s a page, {peak / 1000:.0f} MB at most")


def main() -> None:
    parser = material.arguments(__doc__)
    parser.add_argument("--model", help="one for English to German, such as google-t5/t5-small")
    parser.add_argument("--folder", default="pdf", help="of documents/: pdf or scan")
    parser.add_argument(
        "--pages", type=int, help="only the cost of a file with this many, all text"
    )
    given = parser.parse_args()
    paths = sorted((given.data / "documents" / given.folder).glob("*.pdf"))
    if given.pages:
        return measure_long(max(paths, key=lambda path: path.stat().st_size), given.pages)
    given.work.mkdir(parents=True, exist_ok=True)
    session, total = tulkki.Session(), Counter()

    def translate(texts):
        if not given.model:
            return [*map(lengthened, texts)]
        return [session.translate(t, "de", source="en", model=given.model).text for t in texts]

    first = opened(paths[0].read_bytes())  # imports, and the search for fonts, come only once
    first.notes([lengthened(each.text) for each in first.segments])
    print(
        "| File | Pages | As pictures | At 80% or more | Overlaps | Left | qpdf faults | A page |"
    )
    for path in paths:
        total.update(row := measure(path, translate, given.work))
        show(path.stem, row)
    return show("All", total)


if __name__ == "__main__":
    main()
