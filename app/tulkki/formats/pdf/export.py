"""A PDF's text in reading order, as plain text or as a Word document."""

import io
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

import regex
from lxml import etree
from lxml.builder import ElementMaker

from tulkki import languages
from tulkki.formats.pdf.passage import Passage
from tulkki.formats.pdf.prose import text_of
from tulkki.formats.pdf.styling import style_of
from tulkki.formats.runs import Run

_SCHEMAS = "http://schemas.openxmlformats.org"
_WORD = f"{_SCHEMAS}/wordprocessingml/2006/main"
_PACKAGE = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" ContentType="application/'
    'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" '
    'Target="word/document.xml"/></Relationships>',
}
_NOT_XML = regex.compile(r"[\x00-\x08\x0b-\x1f\p{Cs}\ufffe\uffff]")
_w = ElementMaker(namespace=_WORD, nsmap={"w": _WORD})


class ExportedParagraph(NamedTuple):
    """A bookmark or a comment has no passage."""

    runs: Sequence[Run]
    passage: Passage | None = None


def as_text(paragraphs: Sequence[ExportedParagraph]) -> bytes:
    rows = ("".join(text_of(runs) for runs in row) for row in _rows(paragraphs))
    return ("\n\n".join(rows) + "\n").encode("utf-8", "replace")


def as_docx(paragraphs: Sequence[ExportedParagraph], language: str) -> bytes:
    is_right_to_left = languages.is_right_to_left(language)
    body = _w.body()
    for row in _rows(paragraphs):
        runs = (_word_run(run, language) for runs in row for run in runs)
        direction = [_w.bidi()] if is_right_to_left else []
        body.append(_w.p(_w.pPr(*direction, _w.spacing({f"{{{_WORD}}}after": "120"})), *runs))
    document = etree.tostring(_w.document(body), encoding="UTF-8", xml_declaration=True)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in (_PACKAGE | {"word/document.xml": document.decode()}).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _rows(paragraphs: Sequence[ExportedParagraph]) -> list[list[Sequence[Run]]]:
    """The cells of a table's row go on one line, with tabs between them."""
    rows: list[list[Sequence[Run]]] = []
    last = None
    for runs, passage in paragraphs:
        marker = [Run(passage.marker.text + " ", ())] if passage and passage.marker else []
        if (
            last
            and passage
            and passage.box.left > last.box.right
            and abs(passage.box.top - last.box.top) < last.size / 2
        ):
            rows[-1].append([Run("\t", ()), *marker, *runs])
        else:
            rows.append([[*marker, *runs]])
        last = passage
    return rows


def _word_run(run: Run, language: str) -> etree._Element:
    def valued(tag: str, value: str) -> etree._Element:
        return _w(tag, {f"{{{_WORD}}}val": value})

    properties = _w.rPr()
    if run.style:
        style = style_of(run)
        looks = {"b": style.face.is_bold, "i": style.face.is_italic, "strike": style.is_struck}
        properties.extend(_w(tag) for tag, is_on in looks.items() if is_on)
        properties.append(valued("sz", str(max(12, round(2 * style.size)))))
    if languages.is_right_to_left(language):
        properties.append(_w.rtl())
    if language:
        properties.append(valued("lang", language))
    space = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
    text = _NOT_XML.sub(" ", text_of([run]))
    return _w.r(properties, _w.tab() if text == "\t" else _w.t(text, space))
