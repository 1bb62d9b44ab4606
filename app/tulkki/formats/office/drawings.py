"""Drawings, charts and SmartArt, which are the same in all three programs."""

from collections.abc import Callable

from tulkki.formats.office.drawing_text import DrawingText
from tulkki.formats.office.names import CHART, A
from tulkki.formats.office.parts import Parts
from tulkki.formats.package import Element
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.text.appearance import Where

Follows = Callable[[str], bool]
"""Whether the cell from which a chart copied a text is translated."""
CHARTS = ("drawingml.chart", "ms-office.chartex")
SMART_ART = ("diagramData", "diagramDrawing")
_NEWER = "{http://schemas.microsoft.com/office/drawing/2014/chartex}"
_COPIES = (
    f".//{CHART}strCache//{CHART}v",
    f".//{CHART}multiLvlStrCache//{CHART}v",
    f".//{{*}}dlblRangeCache//{CHART}v",
    f".//{_NEWER}strDim//{_NEWER}pt",
)
_OWN_TEXTS = (
    f".//{CHART}tx/{CHART}v",
    f".//{CHART}strLit//{CHART}v",
    f".//{CHART}trendline/{CHART}name",
)


def add_paragraphs(root: Element, plan: PackagePlan) -> None:
    text = DrawingText(plan)
    for paragraph in root.iter(A + "p"):
        text.add(paragraph)


def add_descriptions(root: Element, plan: PackagePlan) -> None:
    """Of pictures and shapes, and the tips of their links."""
    for element in root.iter("{*}docPr", "{*}cNvPr", A + "hlinkClick"):
        for name in ("title", "descr", "tooltip"):
            plan.attribute(element, name)


def add_graphics(parts: Parts, plan: PackagePlan, data_of: Callable[[str], Follows]) -> None:
    """The charts and SmartArt that are not read yet. `data_of` takes the name of a chart's part."""
    plan.passages.where = Where("graphics")
    for name in parts.of_type(*CHARTS, *SMART_ART, "chartshapes"):
        root = parts.xml(name)
        if root not in plan.handled:
            add_paragraphs(root, plan)
            add_descriptions(root, plan)
    for name in parts.of_type(*CHARTS):
        _add_chart_labels(parts.xml(name), plan, data_of(name))
    plan.passages.where = None


def _add_chart_labels(root: Element, plan: PackagePlan, follows: Follows) -> None:
    copies = [each for path in _COPIES for each in root.iterfind(path)]
    own = [each for path in _OWN_TEXTS for each in root.iterfind(path)]
    for name in root.iterfind(f".//{_NEWER}txData/{_NEWER}v"):
        (own if name.find(f"../{_NEWER}f") is None else copies).append(name)
    for element in (*own, *(each for each in copies if follows(each.text or ""))):
        plan.text(element)
