"""Making PDFs for tests, and looking at them with PDFium, which shares no code with our reader."""

import io
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2

from tests.support.files import rendered
from tulkki.formats.opening import open_document
from tulkki.text.document import ReadOptions

FONTS = {"R": "Helvetica", "B": "Helvetica-Bold", "T": "Times-Roman", "C": "Courier", "S": "Symbol"}


def line(x, y, text, font="R", size=10):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def column(x, y, lines, font="R", size=10):
    return "".join(line(x, y - 1.2 * size * n, text, font, size) for n, text in enumerate(lines))


def made(*contents, change=lambda pdf: None, **saving):
    """A page of 600 by 800 for each content."""
    pdf, out = pikepdf.new(), io.BytesIO()
    fonts = {
        f"/{key}": {"/Type": pikepdf.Name.Font, "/Subtype": pikepdf.Name.Type1}
        | {"/BaseFont": pikepdf.Name(f"/{name}")}
        for key, name in FONTS.items()
    }
    for content in contents:
        page = pdf.add_blank_page(page_size=(600, 800))
        page.obj.Contents = pdf.make_stream(content.encode("latin-1"))
        page.obj.Resources = pikepdf.Dictionary(Font=fonts)
    change(pdf)
    pdf.save(out, **saving)
    return out.getvalue()


def read(data, source="en", target="de", **options):
    return open_document(Path("a.pdf"), data, ReadOptions(source, target, **options))


def translated(data, change=str.upper, **options):
    result = rendered(read(data, **options), change)
    with pikepdf.open(io.BytesIO(result), password=options.get("password", "")) as pdf:
        assert not pdf.check_pdf_syntax()
    return result


def words_on(data, page=0, password=None):
    with pypdfium2.PdfDocument(data, password) as pdf:
        return " ".join(pdf[page].get_textpage().get_text_range().split())


def place_of(data, text, page=0):
    """Left, bottom, right and top."""
    with pypdfium2.PdfDocument(data) as pdf:
        letters = pdf[page].get_textpage()
        start, count = letters.search(text, match_case=True).get_next()
        boxes = np.array([letters.get_charbox(n) for n in range(start, start + count)])
    return (*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0))


def picture_of(data, page=0, scale=1):
    with pypdfium2.PdfDocument(data) as pdf:
        return pdf[page].render(scale, draw_annots=False).to_pil().convert("RGB")
