"""Presentations: formatting, charts, and text that no longer fits."""

import re
import shutil

import pytest

from tests.support.files import SAMPLES, opened, parts_of, rendered, texts, translate_file
from tests.support.models import MODELS
from tests.support.office import SLIDE, drawn, found, opendocument, pptx, shouted
from tulkki import Session
from tulkki_engine import InputError

POINT = 12_700
LONGER = " and a good deal more than that"


def shape(text, width=200, height=30, body="<a:bodyPr/>", placeholder=""):
    frame = f'<a:xfrm><a:ext cx="{width * POINT}" cy="{height * POINT}"/></a:xfrm>' if width else ""
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr name="Box"/><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>'
        f"<p:spPr>{frame}</p:spPr><p:txBody>{body}{drawn(text)}</p:txBody></p:sp>"
    )


def lengthened(name, data):
    document = opened(name, data)
    notes = document.notes([each + LONGER for each in texts(document)])
    return rendered(document, lambda text: text + LONGER), notes


def scales(data):
    return [int(each) / 1000 for each in found(data, SLIDE, "//a:normAutofit/@fontScale")]


def test_formatting_and_links_go_on_the_matching_words(tmp_path):
    data = translate_file("talk.pptx", tmp_path).read_bytes()
    assert found(data, SLIDE, "//a:r[a:rPr/@b='1']/a:t/text()") == ["Vater"]
    assert found(data, SLIDE, "//a:r[a:rPr/a:hlinkClick]/a:t/text()") == ["Bericht"]
    assert set(found(data, SLIDE, "//a:r/a:rPr/@lang")) == {"de"}
    data = translate_file("talk.odp", tmp_path).read_bytes()
    assert found(data, "content.xml", "//text:a//text()") == ["Bericht"]


@pytest.mark.parametrize("name", ["talk.pptx", "talk.odp"])
def test_a_shrunk_box_is_in_the_report(tmp_path, name):
    path = shutil.copy(SAMPLES / name, tmp_path)
    report = Session().translate_file(path, "de", source="en", model=str(MODELS / "en-de"))
    assert re.fullmatch("slide 1: text was set to shrink, to fit .*Small box", report.notes[0])


def test_a_chart_and_the_workbook_behind_it_agree():
    data = shouted("talk.pptx", (SAMPLES / "talk.pptx").read_bytes())
    parts = parts_of(data)
    (chart,) = (name for name in parts if name.startswith("ppt/charts/chart"))
    (workbook,) = (content for name, content in parts.items() if name.endswith(".xlsx"))
    labels = {"THIS YEAR", "THE KITCHEN", "THE GARDEN"}
    assert set(found(data, chart, "//c:strCache//c:v/text()")) == labels
    assert set(found(workbook, "xl/sharedStrings.xml", "//x:t/text()")) == labels
    assert found(data, chart, "//c:numCache//c:v/text()") == ["3", "5"]


def test_only_text_that_outgrows_its_box_shrinks():
    data, notes = lengthened("a.pptx", pptx(shape("Good morning", 600, 200)))
    assert (scales(data), notes) == ([], [])
    data, notes = lengthened("a.pptx", pptx(shape("Good morning")))
    assert notes == ["slide 1: text was set to shrink, to fit Box"]
    assert 45 <= scales(data)[0] <= 55  # 43 letters of 18 points in 186


def test_a_box_that_hugs_its_text_gets_a_width_and_one_kind_of_fitting():
    body = '<a:bodyPr wrap="none"><a:prstTxWarp/><a:spAutoFit/><a:scene3d/></a:bodyPr>'
    data, _ = lengthened("a.pptx", pptx(shape("Good morning", body=body)))
    (properties,) = found(data, SLIDE, "//a:bodyPr[@wrap='square']")
    assert [e.tag.partition("}")[2] for e in properties] == ["prstTxWarp", "normAutofit", "scene3d"]


@pytest.mark.parametrize(("size", "shrinks"), [(800, False), (2400, True)])
def test_a_placeholder_takes_its_box_and_size_from_the_layout(size, shrinks):
    levels = f'<a:bodyPr/><a:lstStyle><a:lvl1pPr><a:defRPr sz="{size}"/></a:lvl1pPr></a:lstStyle>'
    layout = shape("Click", 900, 500, placeholder='<p:ph idx="1"/>')
    layout += shape("Click", body=levels, placeholder='<p:ph idx="2"/>')
    slide = shape("Good morning", None, placeholder='<p:ph idx="2"/>')
    data, _ = lengthened("a.pptx", pptx(slide, {"ppt/slideLayouts/slideLayout1.xml": layout}))
    assert bool(scales(data)) == shrinks


def test_a_group_stretches_the_boxes_in_it():
    frame = '<a:xfrm><a:ext cx="4" cy="4"/><a:chExt cx="1" cy="1"/></a:xfrm>'
    group = f"<p:grpSp><p:grpSpPr>{frame}</p:grpSpPr>{shape('Good morning')}</p:grpSp>"
    assert lengthened("a.pptx", pptx(group))[1] == []


@pytest.mark.parametrize(("rows", "shrinks"), [(3, False), (14, True)])
def test_a_table_grows_until_it_would_leave_the_slide(rows, shrinks):
    row = f'<a:tr h="1"><a:tc><a:txBody>{drawn("Good morning")}</a:txBody></a:tc></a:tr>'
    table = f'<a:tbl><a:gridCol w="{200 * POINT}"/>{row * rows}</a:tbl>'
    data, notes = lengthened("a.pptx", pptx(table))
    sizes = [int(each) for each in found(data, SLIDE, "//a:rPr/@sz") if 900 < int(each) < 1800]
    assert (len(sizes), len(notes)) == ((rows, 1) if shrinks else (0, 0))

    row = "<table:table-row><table:table-cell><text:p>Good morning</text:p></table:table-cell>"
    table = '<table:table-column table:style-name="c"/>' + f"{row}</table:table-row>" * rows
    page = f"<draw:page><draw:frame><table:table>{table}</table:table></draw:frame></draw:page>"
    column = (
        '<style:style style:name="c" style:family="table-column">'
        '<style:table-column-properties style:column-width="200pt"/></style:style>'
    )
    master = (
        '<style:master-page/><style:page-layout><a fo:page-height="540pt"/></style:page-layout>'
    )
    data, notes = lengthened(
        "a.odp", opendocument("presentation", page, {"styles.xml": master}, column)
    )
    smaller = found(
        data, "content.xml", "//text:p[@text:style-name=//*[*/@fo:font-size]/@style:name]"
    )
    assert (len(smaller), len(notes)) == ((rows, 1) if shrinks else (0, 0))


def test_an_opendocument_shape_shrinks_without_those_that_share_its_style():
    frames = "".join(
        f'<draw:frame draw:style-name="g" svg:width="{width}" svg:height="1cm">'
        "<draw:text-box><text:p>Good morning</text:p></draw:text-box></draw:frame>"
        for width in ("5cm", "10in")
    )
    style = (
        '<style:style style:name="g" style:family="graphic">'
        '<style:graphic-properties draw:fill="solid"/></style:style>'
    )
    page = f"<draw:page>{frames}</draw:page>"
    data, _ = lengthened("a.odp", opendocument("presentation", page, styles=style))
    shrinking = "//style:style[*[@style:shrink-to-fit='true'][@draw:fill='solid']]/@style:name"
    assert found(data, "content.xml", "//@draw:style-name") == [
        *found(data, "content.xml", shrinking),
        "g",
    ]


def test_into_arabic_the_text_changes_sides_but_a_centred_title_stays():
    data = shouted("talk.pptx", (SAMPLES / "talk.pptx").read_bytes(), "ar")
    title, body = found(data, SLIDE, "//a:p[a:r]/a:pPr")[:2]
    assert (dict(title.attrib), dict(body.attrib)) == ({"rtl": "1"}, {"rtl": "1", "algn": "r"})


def test_a_field_and_a_line_break_keep_their_places():
    runs = '<a:r><a:t>Page </a:t></a:r><a:fld type="slidenum"><a:t>3</a:t></a:fld><a:br/>'
    paragraph = f"<a:p><a:pPr/>{runs}<a:r><a:t>The end</a:t></a:r><a:endParaRPr/></a:p>"
    data = shouted("a.pptx", pptx(f"<p:sp><p:txBody>{paragraph}</p:txBody></p:sp>"))
    children = [(e.tag.partition("}")[2], *e.itertext()) for e in found(data, SLIDE, "//a:p/*")]
    assert children == [
        *(("pPr",), ("r", "PAGE "), ("fld", "3")),
        *(("br",), ("r", "THE END"), ("endParaRPr",)),
    ]


def test_a_file_with_the_wrong_ending_is_refused_for_what_it_is():
    with pytest.raises(InputError, match="a file of Excel, with the wrong ending"):
        opened("a.pptx", (SAMPLES / "budget.xlsx").read_bytes())


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("a.ppsx", "talk.pptx"),
        ("a.xltx", "budget.xlsx"),
        ("a.otp", "talk.odp"),
        ("a", "budget.ods"),
    ],
)
def test_a_show_or_a_template_is_known_by_its_content(name, sample):
    assert texts(opened(name, (SAMPLES / sample).read_bytes())) == texts(opened(sample))
