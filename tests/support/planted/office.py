import io
import zipfile

_RUN = "<w:r><w:t>{}</w:t></w:r>"
_BEGIN, _SEPARATE, _END = (
    f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
)


def _field(code, result=""):
    return f"{_BEGIN}<w:r><w:instrText>{code}</w:instrText></w:r>{_SEPARATE}{result}{_END}"


_IN_WORDS_PARAGRAPH = [
    (_RUN, ""),
    (f"<w:ins><w:hyperlink>{_RUN}</w:hyperlink></w:ins>", ""),
    (f"<w:sdt><w:sdtContent>{_RUN}</w:sdtContent></w:sdt>", ""),
    (f"<w:r><w:pict><w:txbxContent><w:p>{_RUN}</w:p></w:txbxContent></w:pict></w:r>", ""),
    (_field("HYPERLINK a", _RUN), ""),
    (_field("REF a", _RUN), "fields"),
    (_field('XE "{}"'), "fields"),
    (_field('HYPERLINK a \\o "{}"'), "tips"),
    (f'<w:fldSimple w:instr="TITLE">{_RUN}</w:fldSimple>', "fields"),
    ("<w:del><w:r><w:delText>{}</w:delText></w:r></w:del>", "deletions"),
    (f"<w:moveFrom>{_RUN}</w:moveFrom>", "deletions"),
    (f"<w:r><w:ruby><w:rubyBase>{_RUN}</w:rubyBase></w:ruby></w:r>", "ruby"),
    (f"<mc:AlternateContent><mc:Choice>{_RUN}</mc:Choice></mc:AlternateContent>", "outside"),
    ('<w:hyperlink w:tooltip="{}"/>', "tips"),
    ('<w:r><w:drawing><wp:docPr descr="{}"/></w:drawing></w:r>', "descriptions"),
    ('<w:r><w:pict><v:shape alt="{}"/></w:pict></w:r>', "descriptions"),
    ('<w:r><w:pict><v:textpath string="{}"/></w:pict></w:r>', "watermarks"),
    ("<w:r><w:drawing><a:t>{}</a:t></w:drawing></w:r>", "WordArt"),
    ("<m:oMath><m:r><m:t>{}</m:t></m:r></m:oMath>", "equations"),
    ('<w:sdt><w:sdtPr><w:listItem w:displayText="{}"/></w:sdtPr></w:sdt>', "form controls"),
    ('<w:sdt><w:sdtPr><w:alias w:val="{}"/></w:sdtPr></w:sdt>', "form controls"),
    ('<w:r><w:fldChar><w:listEntry w:val="{}"/></w:fldChar></w:r>', "form controls"),
    ('<w:r><w:fldChar><w:helpText w:val="{}"/></w:fldChar></w:r>', "form controls"),
]
_WORD_TEXT_PARTS = ("header", "footer", "footnotes", "endnotes", "comments")
_DOCX = [
    *(({"": f"<w:p>{piece}</w:p>"}, kind) for piece, kind in _IN_WORDS_PARAGRAPH),
    *(({f"word/{name}.xml": f"<w:p>{_RUN}</w:p>"}, "") for name in _WORD_TEXT_PARTS),
    ({"": f"<w:tbl><w:tr><w:tc><w:p>{_RUN}</w:p></w:tc></w:tr></w:tbl>"}, ""),
    ({"": '<w:tbl><w:tblPr><w:tblDescription w:val="{}"/></w:tblPr></w:tbl>'}, "descriptions"),
    ({"": "<w:altChunk/>", "word/chunk.html": "{}"}, "another file"),
    ({"": "<w:sdt><w:dataBinding/></w:sdt>", "customXml/item1.xml": "{}"}, "content controls"),
    ({"docProps/core.xml": "<dc:title>{}</dc:title>"}, "properties"),
    ({"docProps/custom.xml": "<vt:lpwstr>{}</vt:lpwstr>"}, "properties"),
    ({"word/numbering.xml": '<w:lvlText w:val="{} %1"/>'}, "numbering"),
    ({"word/glossary/document.xml": _RUN}, "building blocks"),
    ({"word/charts/chart1.xml": "<a:t>{}</a:t>"}, "charts"),
    ({"word/diagrams/data1.xml": "<a:t>{}</a:t>"}, "SmartArt"),
    ({"word/embeddings/a.bin": "{}"}, "embedded objects"),
    ({"word/activeX/activeX1.xml": "{}"}, "form controls"),
]

_IN_OPEN_PARAGRAPH = [
    ("<text:a><text:span>{}</text:span></text:a>", ""),
    ("<text:note><text:note-body><text:p>{}</text:p></text:note-body></text:note>", ""),
    ("<office:annotation><text:p>{}</text:p></office:annotation>", ""),
    ("<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>", ""),
    ("<draw:frame><svg:desc>{}</svg:desc></draw:frame>", "descriptions"),
    ('<text:a office:title="{}"/>', "tips"),
    ("<text:bookmark-ref>{}</text:bookmark-ref>", "fields"),
    ("<text:meta-field><text:span>{}</text:span></text:meta-field>", "fields"),
    ('<text:hidden-text text:string-value="{}"/>', "fields"),
    ('<text:drop-down><text:label text:value="{}"/></text:drop-down>', "form controls"),
    ("<text:ruby><text:ruby-base>{}</text:ruby-base></text:ruby>", "ruby"),
    ('<text:alphabetical-index-mark text:string-value="{}"/>', "indexes"),
]
_NOTICE = "<text:note-continuation-notice-forward>{}</text:note-continuation-notice-forward>"
_ODT = [
    *(({"": f"<text:p>{piece}</text:p>"}, kind) for piece, kind in _IN_OPEN_PARAGRAPH),
    ({"": "<text:h>{}</text:h>"}, ""),
    ({"styles.xml": "<style:header><text:p>{}</text:p></style:header>"}, ""),
    ({"": "<text:deletion><text:p>{}</text:p></text:deletion>"}, "deletions"),
    ({"": '<office:forms><form:checkbox form:label="{}"/></office:forms>'}, "form controls"),
    ({"": '<office:forms><form:text form:current-value="{}"/></office:forms>'}, "form controls"),
    ({"": "<table:table><table:desc>{}</table:desc></table:table>"}, "descriptions"),
    ({"": "<text:index-title-template>{}</text:index-title-template>"}, "indexes"),
    ({"": '<text:user-field-decl office:string-value="{}"/>'}, "fields"),
    ({"styles.xml": '<text:outline-level-style style:num-prefix="{}"/>'}, "numbering"),
    (
        {"styles.xml": _NOTICE},
        "outside",
    ),
    ({"meta.xml": "<dc:description>{}</dc:description>"}, "properties"),
    ({"Object 1/content.xml": "<text:p>{}</text:p>"}, "charts"),
]

_OOXML = "http://schemas.openxmlformats.org/"
_NAMESPACES = {
    "w": _OOXML + "wordprocessingml/2006/main",
    "a": _OOXML + "drawingml/2006/main",
    "wp": _OOXML + "drawingml/2006/wordprocessingDrawing",
    "m": _OOXML + "officeDocument/2006/math",
    "mc": _OOXML + "markup-compatibility/2006",
    "vt": _OOXML + "officeDocument/2006/docPropsVTypes",
    "v": "urn:schemas-microsoft-com:vml",
    "dc": "http://purl.org/dc/elements/1.1/",
    "draw": "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0",
    "svg": "urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0",
} | {
    name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for name in ("office", "text", "style", "form", "table")
}


def _docx(parts, beside):
    body = f"<w:body>{parts.pop('', '')}<w:p>{_RUN.format(beside)}</w:p></w:body>"
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="application/a.{name}+xml"/>'
        for name in _WORD_TEXT_PARTS
    )
    return _zipped({"[Content_Types].xml": types, "word/document.xml": body} | parts, "w:document")


def _odt(parts, beside):
    body = f"<office:text>{parts.pop('', '')}<text:p>{beside}</text:p></office:text>"
    return _zipped({"content.xml": body} | parts, "office:document")


def _zipped(parts, root):
    declarations = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, f"<{root} {declarations}>{content}</{root}>")
    return out.getvalue()


FORMATS = {"docx": (_docx, _DOCX), "odt": (_odt, _ODT)}
