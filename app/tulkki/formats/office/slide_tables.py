"""A table on a slide. It can't be set to shrink, so its text is made smaller instead."""

from tulkki.formats.office.names import A, P
from tulkki.formats.office.slide_shapes import POINT, Shape, first, found, number
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.fitting import TableBox, TextBox
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.messages import tr

_LEAST_SIZE = 100


class SlideTable:
    """Its rows may grow down to the edge of the slide."""

    def __init__(self, table: Element, presentation: Element) -> None:
        self._table, self._presentation = table, presentation
        self._cells = {each: Shape(each, (), presentation) for each in table.iter(A + "tc")}

    def add(self, plan: PackagePlan, place: str) -> TableBox:
        widths = [number([each], "w", 0) for each in self._table.iter(A + "gridCol")]
        rows = []
        for row in self._table.iterchildren(A + "tr"):
            cells = []
            for column, cell in enumerate(row.iterchildren(A + "tc")):
                own = cell.findall(A + "tcPr")
                width = sum(widths[column : column + int(number([cell], "gridSpan", 1))])
                width -= number(own, "marL", 91_440) + number(own, "marR", 91_440)
                margins = number(own, "marT", 45_720) + number(own, "marB", 45_720)
                paragraphs = self._cells[cell].add_paragraphs(plan)
                if cell.get("rowSpan", "1") == "1":
                    cells.append(
                        TextBox(place, "", width / POINT, -margins / POINT, True, paragraphs)
                    )
            rows.append((number([row], "h", 0) / POINT, cells))
        frames = list(self._table.iterancestors(P + "graphicFrame"))
        top = number(found(frames, f"{P}xfrm/{A}off"), "y", 0)
        bottom = number(self._presentation.findall(P + "sldSz"), "cy", 6_858_000)
        name = first(found(frames, f"*/{P}cNvPr"), "name") or tr("a table")
        return TableBox(place, name, (bottom - top) / POINT, rows)

    def shrink(self, box: TextBox | TableBox, draft: PackageDraft) -> None:
        if not (scale := box.needed_scale(draft.translations)):
            return
        for cell, shape in self._cells.items():
            for paragraph in cell.iter(A + "p"):
                copy = draft.copy(paragraph)
                for run in copy.iterchildren(A + "r", A + "fld", A + "br"):
                    if run.find(A + "rPr") is None:
                        run.insert(0, run.makeelement(A + "rPr"))
                if copy.find(A + "endParaRPr") is None:  # the size of an empty line
                    copy.append(copy.makeelement(A + "endParaRPr"))
                for each in copy.iter(A + "rPr", A + "endParaRPr"):
                    size = scale * number([each], "sz", shape.usual_size(paragraph))
                    each.set("sz", str(max(_LEAST_SIZE, round(size))))
