"""Small Office and OpenDocument files, made of the pieces of XML that a test is about."""

import io
import posixpath
import zipfile
from collections import defaultdict

from lxml import etree

from tests.support.files import opened, parts_of, rendered

_OOXML = "http://schemas.openxmlformats.org/"
_ODF = "urn:oasis:names:tc:opendocument:xmlns:"
_LIBRE = "urn:org:documentfoundation:names:experimental:"
NAMESPACES = {
    "w": _OOXML + "wordprocessingml/2006/main",
    "p": _OOXML + "presentationml/2006/main",
    "x": _OOXML + "spreadsheetml/2006/main",
    "a": _OOXML + "drawingml/2006/main",
    "c": _OOXML + "drawingml/2006/chart",
    "wp": _OOXML + "drawingml/2006/wordprocessingDrawing",
    "r": _OOXML + "officeDocument/2006/relationships",
    "m": _OOXML + "officeDocument/2006/math",
    "mc": _OOXML + "markup-compatibility/2006",
    "vt": _OOXML + "officeDocument/2006/docPropsVTypes",
    "cx": "http://schemas.microsoft.com/office/drawing/2014/chartex",
    "v": "urn:schemas-microsoft-com:vml",
    "dc": "http://purl.org/dc/elements/1.1/",
    "draw": _ODF + "drawing:1.0",
    "svg": _ODF + "svg-compatible:1.0",
    "fo": _ODF + "xsl-fo-compatible:1.0",
    "number": _ODF + "datastyle:1.0",
    "calcext": _LIBRE + "calc:xmlns:calcext:1.0",
    "loext": _LIBRE + "office:xmlns:loext:1.0",
} | {
    name: f"{_ODF}{name}:1.0"
    for name in ("office", "text", "style", "form", "table", "presentation", "chart")
}
WORD, SLIDE, SHEET = "word/document.xml", "ppt/slides/slide1.xml", "xl/worksheets/sheet1.xml"
_SHOW, _BOOK = "ppt/presentation.xml", "xl/workbook.xml"
# By a part's name: its root, the end of its type, the part that refers to it, and as what.
_PARTS = {
    WORD: ("w:document", "document.main", "", "officeDocument"),
    **{
        f"word/{name}.xml": (f"w:{name}", name, WORD, name)
        for name in ("header", "footer", "footnotes", "endnotes", "comments", "styles")
    },
    "word/glossary/document.xml": ("w:glossaryDocument", "document.glossary", WORD, "glossary"),
    "word/chunk.html": (None, "text/html", WORD, "aFChunk"),
    "word/chunk.rtf": (None, "application/rtf", WORD, "aFChunk"),
    "customXml/itemProps1.xml": (None, "properties", "customXml/item1.xml", "customXmlProps"),
    "customXml/item1.xml": (None, "application/xml", WORD, "customXml"),
    _SHOW: ("p:presentation", "presentation.main", "", "officeDocument"),
    SLIDE: ("p:sld", "slide", _SHOW, "slide"),
    "ppt/slideLayouts/slideLayout1.xml": ("p:sldLayout", "slideLayout", SLIDE, "slideLayout"),
    "ppt/notesSlides/notesSlide1.xml": ("p:notes", "notesSlide", SLIDE, "notesSlide"),
    "ppt/comments/comment1.xml": ("p:cmLst", "comments", SLIDE, "comments"),
    _BOOK: ("x:workbook", "sheet.main", "", "officeDocument"),
    SHEET: ("x:worksheet", "worksheet", _BOOK, "worksheet"),
    "xl/sharedStrings.xml": ("x:sst", "sharedStrings", _BOOK, "sharedStrings"),
    "xl/styles.xml": ("x:styleSheet", "styles", _BOOK, "styles"),
    "xl/tables/table1.xml": (None, "table", SHEET, "table"),
    "xl/comments1.xml": ("x:comments", "comments", SHEET, "comments"),
    "xl/threaded1.xml": ("x:ThreadedComments", "threadedcomments", SHEET, "threadedComment"),
    "xl/drawings/drawing1.xml": ("a:wsDr", "drawing", SHEET, "drawing"),
    "xl/pivotCache1.xml": ("x:cache", "pivotCacheDefinition", _BOOK, "pivotCacheDefinition"),
    "charts/chart1.xml": ("c:chartSpace", "drawingml.chart", None, None),
    "diagrams/data1.xml": ("a:dataModel", "diagramData", None, None),
}


def xml(root, content, attributes=""):
    declarations = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return f"<{root} {declarations} {attributes}>{content}</{root}>"


def zipped(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def _office(parts):
    """The `r:id` of a part is its name without folder and ending."""
    files, types, related = {}, "", defaultdict(str)
    for name, content in parts.items():
        root, kind, parent, relation = _PARTS.get(name, ("a:unknown", "unknown", None, None))
        files[name] = xml(root, content) if root else content
        whole = kind if "/" in kind else f"application/vnd.a.{kind}+xml"
        types += f'<Override PartName="/{name}" ContentType="{whole}"/>'
        if relation:
            folder, own = posixpath.split(parent)
            key = posixpath.basename(name).partition(".")[0]
            entry = f'<Relationship Id="{key}" Type="a/{relation}" Target="/{name}"/>'
            related[posixpath.join(folder, "_rels", own + ".rels")] += entry
    listings = {name: f"<Relationships>{each}</Relationships>" for name, each in related.items()}
    return zipped({"[Content_Types].xml": f"<Types>{types}</Types>"} | files | listings)


def docx(body, parts=()):
    return _office({WORD: f"<w:body>{body}</w:body>"} | dict(parts))


def pptx(shapes, parts=()):
    show = '<p:sldId r:id="slide1"/><p:sldSz cy="6858000"/>'
    return _office({_SHOW: show, SLIDE: shapes} | dict(parts))


def xlsx(rows, after="", parts=(), names=""):
    """A cell is a text, a number, a formula with its =, or XML."""

    def cell(value):
        if not isinstance(value, str):
            return f"<x:c><x:v>{value}</x:v></x:c>"
        if value.startswith("="):
            return f"<x:c><x:f>{_escaped(value[1:])}</x:f></x:c>"
        text = f'<x:c t="inlineStr"><x:is><x:t>{_escaped(value)}</x:t></x:is></x:c>'
        return value if value.startswith("<") else text

    data = "".join(f"<x:row>{''.join(map(cell, row))}</x:row>" for row in rows)
    book = f'<x:sheet name="Sheet1" r:id="sheet1"/>{names}'
    return _office({_BOOK: book, SHEET: f"<x:sheetData>{data}</x:sheetData>{after}"} | dict(parts))


def opendocument(kind, body, parts=(), styles=""):
    content = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    content += f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    every = {"content.xml": content} | dict(parts)
    return zipped({name: xml("office:document", each) for name, each in every.items()})


def ods(rows, after="", parts=()):
    """Cells are as in `xlsx`."""

    def cell(value):
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value.startswith("="):
            return f'<table:table-cell table:formula="of:{_escaped(value)}"/>'
        text = f"<table:table-cell><text:p>{_escaped(value)}</text:p></table:table-cell>"
        return value if value.startswith("<") else text

    data = "".join(f"<table:table-row>{''.join(map(cell, e))}</table:table-row>" for e in rows)
    table = f'<table:table table:name="Sheet1">{data}</table:table>'
    return opendocument("spreadsheet", table + after, parts)


def word_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def word_field(code, result=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{result}{end}"


def drawn(text):
    return f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"


def found(data, part, path):
    return etree.fromstring(parts_of(data)[part]).xpath(path, namespaces=NAMESPACES)


def shouted(name, data, target="de"):
    return rendered(opened(name, data, target), str.upper)


def _escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;")
