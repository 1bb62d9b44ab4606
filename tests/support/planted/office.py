from tests.support.office import docx, drawn, ods, opendocument, pptx, word_field, xlsx

_RUN, _DRAWN = "<w:r><w:t>{}</w:t></w:r>", drawn("{}")
_CHART, _POINT = "charts/chart1.xml", "<c:pt><c:v>{}</c:v></c:pt>"
_IN_EVERY_PROGRAM = [
    ({_CHART: _DRAWN}, ""),
    ({_CHART: f"<c:strLit>{_POINT}</c:strLit>"}, ""),
    ({_CHART: "<c:tx><c:v>{}</c:v></c:tx>"}, ""),
    ({_CHART: "<c:trendline><c:name>{}</c:name></c:trendline>"}, ""),
    ({_CHART: "<cx:txData><cx:v>{}</cx:v></cx:txData>"}, ""),
    ({"diagrams/data1.xml": _DRAWN}, ""),
    ({"a/charts/chart2.xml": _DRAWN}, "charts"),
    ({"a/diagrams/data2.xml": _DRAWN}, "SmartArt"),
    ({"docProps/core.xml": "<dc:title>{}</dc:title>"}, "properties"),
    ({"docProps/custom.xml": "<vt:lpwstr>{}</vt:lpwstr>"}, "properties"),
    ({"a/embeddings/a.bin": "{}"}, "embedded objects"),
    ({"a/vbaProject.bin": "{}"}, "macros"),
    ({"a/activeX/activeX1.xml": "{}"}, "form controls"),
]
_CHART_COPIES = [
    ({_CHART: f"<c:strCache>{_POINT}</c:strCache>"}, ""),
    ({_CHART: f"<c:multiLvlStrCache><c:lvl>{_POINT}</c:lvl></c:multiLvlStrCache>"}, ""),
    ({_CHART: "<cx:strDim><cx:pt>{}</cx:pt></cx:strDim>"}, ""),
]

_IN_WORDS_PARAGRAPH = [
    (_RUN, ""),
    (f"<w:ins><w:hyperlink>{_RUN}</w:hyperlink></w:ins>", ""),
    (f"<w:sdt><w:sdtContent>{_RUN}</w:sdtContent></w:sdt>", ""),
    (f"<w:r><w:pict><w:txbxContent><w:p>{_RUN}</w:p></w:txbxContent></w:pict></w:r>", ""),
    (word_field("HYPERLINK a", _RUN), ""),
    (word_field("REF a", _RUN), ""),
    (word_field('XE "{}"'), "fields"),
    (word_field('HYPERLINK a \\o "{}"'), "tips"),
    (f'<w:fldSimple w:instr="TITLE">{_RUN}</w:fldSimple>', ""),
    ("<w:del><w:r><w:delText>{}</w:delText></w:r></w:del>", "deletions"),
    (f"<w:moveFrom>{_RUN}</w:moveFrom>", "deletions"),
    (f"<w:r><w:ruby><w:rubyBase>{_RUN}</w:rubyBase></w:ruby></w:r>", ""),
    (f"<mc:AlternateContent><mc:Choice>{_RUN}</mc:Choice></mc:AlternateContent>", "outside"),
    ('<w:hyperlink w:tooltip="{}"/>', ""),
    ('<w:r><w:drawing><wp:docPr descr="{}"/></w:drawing></w:r>', ""),
    ('<w:r><w:pict><v:shape alt="{}"/></w:pict></w:r>', ""),
    ('<w:r><w:pict><v:textpath string="{}"/></w:pict></w:r>', ""),
    (f"<w:r><w:drawing>{_DRAWN}</w:drawing></w:r>", ""),
    (word_field("FILENAME", _RUN), "fields"),
    (f'<w:fldSimple w:instr="HYPERLINK a">{_RUN}</w:fldSimple>', ""),
    (f"<w:sdt><w:sdtPr><w:date/></w:sdtPr><w:sdtContent>{_RUN}</w:sdtContent></w:sdt>", "dates"),
    ("<m:oMath><m:r><m:t>{}</m:t></m:r></m:oMath>", "equations"),
    ('<w:sdt><w:comboBox><w:listItem w:displayText="{}"/></w:comboBox></w:sdt>', ""),
    ('<w:sdt><w:sdtPr><w:alias w:val="{}"/></w:sdtPr></w:sdt>', ""),
    ('<w:r><w:fldChar><w:listEntry w:val="{}"/></w:fldChar></w:r>', ""),
    ('<w:r><w:fldChar><w:helpText w:val="{}"/></w:fldChar></w:r>', ""),
]
_WORD_TEXT_PARTS = ("header", "footer", "footnotes", "endnotes", "comments")
_DOCX = [
    *(({"": f"<w:p>{piece}</w:p>"}, kind) for piece, kind in _IN_WORDS_PARAGRAPH),
    *(({f"word/{name}.xml": f"<w:p>{_RUN}</w:p>"}, "") for name in _WORD_TEXT_PARTS),
    ({"": f"<w:tbl><w:tr><w:tc><w:p>{_RUN}</w:p></w:tc></w:tr></w:tbl>"}, ""),
    ({"": '<w:tbl><w:tblPr><w:tblDescription w:val="{}"/></w:tblPr></w:tbl>'}, ""),
    ({"": '<w:altChunk r:id="chunk"/>', "word/chunk.html": "<p>{}"}, ""),
    ({"": '<w:altChunk r:id="chunk"/>', "word/chunk.rtf": "{}"}, "another file"),
    ({"": "<w:sdt><w:dataBinding/></w:sdt>", "customXml/item1.xml": "{}"}, "content controls"),
    ({"word/numbering.xml": '<w:lvlText w:val="{} %1"/>'}, "numbering"),
    ({"word/glossary/document.xml": f"<w:p>{_RUN}</w:p>"}, ""),
    *_IN_EVERY_PROGRAM,
    *_CHART_COPIES,
]

_SHAPE = f"<p:sp><p:txBody>{_DRAWN}</p:txBody></p:sp>"
_PROMPT = _SHAPE.replace("<p:sp>", "<p:sp><p:nvSpPr><p:nvPr><p:ph/></p:nvPr></p:nvSpPr>")
_PPTX = [
    ({"": _SHAPE}, ""),
    ({"": f"<p:grpSp><p:grpSp>{_SHAPE}</p:grpSp></p:grpSp>"}, ""),
    ({"": f"<a:tbl><a:tr><a:tc><a:txBody>{_DRAWN}</a:txBody></a:tc></a:tr></a:tbl>"}, ""),
    ({"": '<p:pic><p:cNvPr descr="{}"/></p:pic>'}, ""),
    ({"": '<a:hlinkClick tooltip="{}"/>'}, ""),
    ({"": "<m:t>{}</m:t>"}, "equations"),
    ({"": _DRAWN}, "outside"),
    ({"ppt/notesSlides/notesSlide1.xml": _SHAPE}, ""),
    ({"ppt/comments/comment1.xml": "<p:cm><p:text>{}</p:text></p:cm>"}, ""),
    ({"ppt/comments/comment1.xml": f"<p:cm>{_DRAWN}</p:cm>"}, ""),
    ({"ppt/slideLayouts/slideLayout1.xml": _SHAPE}, ""),
    ({"ppt/slideLayouts/slideLayout1.xml": _PROMPT}, "prompts"),
    *_IN_EVERY_PROGRAM,
    *_CHART_COPIES,
]

_LIST = '<x:dataValidation type="list" sqref="A1"><x:formula1>"{}"</x:formula1></x:dataValidation>'
_XLSX = [
    ({"cell": "{}"}, ""),
    (
        {
            "cell": '<x:c t="s"><x:v>0</x:v></x:c>',
            "xl/sharedStrings.xml": "<x:si><x:t>{}</x:t></x:si>",
        },
        "",
    ),
    ({"cell": '<x:c t="str"><x:v>{}</x:v></x:c>'}, ""),
    ({"cell": '=IF(TRUE,"{}")'}, "formulas"),
    ({"": "<x:headerFooter><x:oddFooter>&amp;C{}</x:oddFooter></x:headerFooter>"}, ""),
    ({"": '<x:dataValidation prompt="{}"/>'}, ""),
    ({"": '<x:hyperlink tooltip="{}"/>'}, ""),
    ({"": _LIST}, "drop-down"),
    ({"xl/comments1.xml": "<x:comment><x:text><x:t>{}</x:t></x:text></x:comment>"}, ""),
    ({"xl/threaded1.xml": "<x:threadedComment><x:text>{}</x:text></x:threadedComment>"}, ""),
    ({"xl/drawings/drawing1.xml": _DRAWN}, ""),
    ({"xl/drawings/drawing1.xml": '<a:cNvPr title="{}"/>'}, ""),
    ({"xl/styles.xml": """<x:numFmt formatCode='0 "{}"'/>"""}, "number formats"),
    *_IN_EVERY_PROGRAM,
]

_IN_OPEN_PARAGRAPH = [
    ("<text:a><text:span>{}</text:span></text:a>", ""),
    ("<text:note><text:note-body><text:p>{}</text:p></text:note-body></text:note>", ""),
    ("<office:annotation><text:p>{}</text:p></office:annotation>", ""),
    ("<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>", ""),
    ("<draw:frame><svg:desc>{}</svg:desc></draw:frame>", ""),
    ('<text:a office:title="{}"/>', ""),
    ("<text:bookmark-ref>{}</text:bookmark-ref>", ""),
    ("<text:author-name>{}</text:author-name>", "fields"),
    ("<loext:content-control>{}</loext:content-control>", ""),
    ("<text:meta-field><text:span>{}</text:span></text:meta-field>", ""),
    ('<text:hidden-text text:string-value="{}"/>', ""),
    ('<text:drop-down><text:label text:value="{}"/></text:drop-down>', ""),
    ("<text:ruby><text:ruby-base>{}</text:ruby-base></text:ruby>", ""),
    ('<text:alphabetical-index-mark text:string-value="{}"/>', ""),
]
_OPEN_CHART = "<office:body><office:chart><text:p>{}</text:p></office:chart></office:body>"
_OPEN_OBJECTS = [
    ({"Object 1/content.xml": _OPEN_CHART}, ""),
    ({"Object 1/content.xml": "<text:p>{}</text:p>"}, "embedded objects"),
]
_NOTICE = "<text:note-continuation-notice-forward>{}</text:note-continuation-notice-forward>"
_ODT = [
    *(({"": f"<text:p>{piece}</text:p>"}, kind) for piece, kind in _IN_OPEN_PARAGRAPH),
    ({"": "<text:h>{}</text:h>"}, ""),
    ({"styles.xml": "<style:header><text:p>{}</text:p></style:header>"}, ""),
    ({"": "<text:deletion><text:p>{}</text:p></text:deletion>"}, "deletions"),
    ({"": '<office:forms><form:checkbox form:label="{}"/></office:forms>'}, ""),
    ({"": '<office:forms><form:text form:current-value="{}"/></office:forms>'}, "form controls"),
    ({"": "<table:table><table:desc>{}</table:desc></table:table>"}, ""),
    ({"": "<text:index-title-template>{}</text:index-title-template>"}, ""),
    ({"": '<text:user-field-decl office:string-value="{}"/>'}, ""),
    ({"styles.xml": '<text:outline-level-style style:num-prefix="{}"/>'}, "numbering"),
    ({"styles.xml": _NOTICE}, ""),
    ({"": "<text:unknown>{}</text:unknown>"}, "outside"),
    ({"meta.xml": "<dc:description>{}</dc:description>"}, "properties"),
    *_OPEN_OBJECTS,
]
_FRAME = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>"
_OPEN_CELL = (
    "<table:table-row><table:table-cell><text:p>{}</text:p></table:table-cell></table:table-row>"
)
_OPEN_PROMPT = _FRAME.replace("<draw:frame>", '<draw:frame presentation:class="title">')
_ODP = [
    ({"": _FRAME}, ""),
    ({"": "<draw:g><draw:custom-shape><text:p>{}</text:p></draw:custom-shape></draw:g>"}, ""),
    ({"": f"<draw:frame><table:table>{_OPEN_CELL}</table:table></draw:frame>"}, ""),
    ({"": f"<presentation:notes>{_FRAME}</presentation:notes>"}, ""),
    ({"": "<office:annotation><text:p>{}</text:p></office:annotation>"}, ""),
    ({"": "<draw:frame><svg:title>{}</svg:title></draw:frame>"}, ""),
    ({"": "<presentation:footer-decl>{}</presentation:footer-decl>"}, ""),
    ({"styles.xml": f"<style:master-page>{_FRAME}</style:master-page>"}, ""),
    ({"styles.xml": f"<style:master-page>{_OPEN_PROMPT}</style:master-page>"}, "prompts"),
    *_OPEN_OBJECTS,
]
_NOTE = "<office:annotation><text:p>{}</text:p></office:annotation>"
_ODS = [
    ({"cell": "{}"}, ""),
    ({"cell": f'<table:table-cell office:value-type="float">{_NOTE}</table:table-cell>'}, ""),
    ({"cell": '=IF(TRUE();"{}")'}, "formulas"),
    ({"": f"<table:shapes>{_FRAME}</table:shapes>"}, ""),
    ({"": '<table:help-message table:title="{}"/>'}, ""),
    ({"styles.xml": "<style:footer><text:p>{}</text:p></style:footer>"}, ""),
    (
        {"styles.xml": "<number:number-style><number:text>{}</number:text></number:number-style>"},
        "number",
    ),
    *_OPEN_OBJECTS,
]


def _docx(parts, beside):
    return docx(f"{parts.pop('', '')}<w:p>{_RUN.format(beside)}</w:p>", parts)


def _pptx(parts, beside):
    return pptx(parts.pop("", "") + _SHAPE.format(beside), parts)


def _xlsx(parts, beside):
    return xlsx([[parts.pop("cell", 1), beside]], parts.pop("", ""), parts)


def _odt(parts, beside):
    return opendocument("text", f"{parts.pop('', '')}<text:p>{beside}</text:p>", parts)


def _odp(parts, beside):
    page = f"<draw:page>{parts.pop('', '')}{_FRAME.format(beside)}</draw:page>"
    return opendocument("presentation", page, parts)


def _ods(parts, beside):
    return ods([[parts.pop("cell", 1), beside]], parts.pop("", ""), parts)


FORMATS = {
    "docx": (_docx, _DOCX),
    "pptx": (_pptx, _PPTX),
    "xlsx": (_xlsx, _XLSX),
    "odt": (_odt, _ODT),
    "odp": (_odp, _ODP),
    "ods": (_ods, _ODS),
}
