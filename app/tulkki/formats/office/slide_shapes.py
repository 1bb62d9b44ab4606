"""What a shape on a slide inherits from its layout and its master, and the room for its text."""

from collections.abc import Iterable, Sequence

from tulkki.formats.office.drawing_text import DrawingText
from tulkki.formats.office.names import A, P
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.fitting import BoxedParagraph, TableBox, TextBox
from tulkki.formats.packaged.plan import PackagePlan

POINT = 12_700  # in the units of lengths
_WHOLE = 100_000  # in the units of shares
_PLACEHOLDER = f"*/{P}nvPr/{P}ph"
_TITLES = ("title", "ctrTitle")
_FOOTERS = ("dt", "ftr", "sldNum", "hdr")
_FITS = (A + "noAutofit", A + "normAutofit", A + "spAutoFit")


def placeholder_of(shape: Element) -> Element | None:
    return shape.find(_PLACEHOLDER)


def is_prompt(shape: Element) -> bool:
    """In a layout or master: whether its text only asks to be replaced."""
    placeholder = placeholder_of(shape)
    return placeholder is not None and _family(placeholder) not in _FOOTERS


class Shape:
    """A shape or a table's cell. `templates` are its slide's layout and master."""

    def __init__(self, element: Element, templates: Sequence[Element], defaults: Element) -> None:
        self._element, self._line = element, [element]
        styles = defaults.findall(P + "defaultTextStyle")
        if (placeholder := placeholder_of(element)) is not None:
            for template in templates:
                self._line += _counterparts(placeholder, template)[:1]
            style = {"title": "titleStyle", "body": "bodyStyle"}.get(
                _family(placeholder), "otherStyle"
            )
            styles[:0] = found(templates, f"{P}txStyles/{P}{style}")
        self._bodies = found(self._line, f"{{*}}txBody/{A}bodyPr")
        self._fit = [each for body in self._bodies for each in body.iterchildren(*_FITS)][:1]
        self._styles = [*found(self._line, f"{{*}}txBody/{A}lstStyle"), *styles]

    def _alignment(self, paragraph: Element) -> str:
        return first(self._levels(paragraph), "algn") or "l"

    def usual_size(self, paragraph: Element) -> float:
        """In hundredths of a point, for runs that have none of their own."""
        return number(found(self._levels(paragraph), A + "defRPr"), "sz", 1800)

    def add_paragraphs(self, plan: PackagePlan) -> list[BoxedParagraph]:
        text = DrawingText(plan, self._alignment)
        return [self._boxed(each, text) for each in self._element.findall(f"{{*}}txBody/{A}p")]

    def _boxed(self, paragraph: Element, text: DrawingText) -> BoxedParagraph:
        runs = text.read(paragraph)
        levels = self._levels(paragraph)
        usual = self.usual_size(paragraph)
        holders = paragraph.findall(A + "r") or [paragraph]
        own = (found([each], A + "rPr") or found([each], A + "endParaRPr") for each in holders)
        size = max(1, *(number(each, "sz", usual) / 100 for each in own))
        return BoxedParagraph(
            runs,
            text.add_runs(paragraph, runs),
            size,
            indent=number(levels, "marL", 0) / POINT,
            line_spacing=(_spacing(levels, "lnSpc", size) or 1.2 * size) / (1.2 * size),
            space_around=_spacing(levels, "spcBef", size) + _spacing(levels, "spcAft", size),
        )

    def add(self, plan: PackagePlan, place: str) -> TextBox | None:
        """Plans to translate it. Gives the room for its text, if it has both."""
        paragraphs = self.add_paragraphs(plan)
        if not any(each.block for each in paragraphs):
            return None
        frames = [*found(self._line, "{*}txXfrm"), *found(self._line, f"{{*}}spPr/{A}xfrm")]
        extents, bodies = found(frames, A + "ext"), self._bodies
        if not extents or self._element.find(f"{{*}}txBody/{A}bodyPr") is None:
            return None
        width, height = (number(extents, side, 0) * self._zoom(side) for side in ("cx", "cy"))
        if first(found(self._line, f"{{*}}spPr/{A}prstGeom"), "prst") == "ellipse":
            width, height = 0.71 * width, 0.71 * height
        width -= number(bodies, "lIns", 91_440) + number(bodies, "rIns", 91_440)
        height -= number(bodies, "tIns", 45_720) + number(bodies, "bIns", 45_720)
        if first(bodies, "vert") not in (None, "horz"):
            width, height = height, width
        columns = max(1, number(bodies, "numCol", 1))
        if self._hugs_its_text():
            width = 1  # so the room is what the original is reckoned to take, in any font
        return TextBox(
            place,
            first(self._element.iterfind("*/{*}cNvPr"), "name") or "",
            width / POINT / columns,
            height / POINT * columns,
            wraps=first(bodies, "wrap") != "none",
            paragraphs=paragraphs,
            scale=min(1, max(0.01, number(self._fit, "fontScale", _WHOLE) / _WHOLE)),
        )

    def shrink(self, box: TextBox | TableBox, draft: PackageDraft) -> None:
        """PowerPoint shows the scale that is stored, until the text is edited."""
        if scale := box.needed_scale(draft.translations):
            body = draft.copy(self._bodies[0])
            fit = body.find(A + "normAutofit")
            if fit is None:
                body[:] = [each for each in body if each.tag not in _FITS]
                fit = body.makeelement(A + "normAutofit")
                body.insert(len(body.findall(A + "prstTxWarp")), fit)
            fit.set("fontScale", str(round(scale * _WHOLE)))
            if self._hugs_its_text():
                body.set("wrap", "square")  # only then does the width count

    def _hugs_its_text(self) -> bool:
        is_fitted = any(each.tag == A + "spAutoFit" for each in self._fit)
        return is_fitted and first(self._bodies, "wrap") == "none"

    def _levels(self, paragraph: Element) -> list[Element]:
        """The properties that hold for a paragraph, the strongest first."""
        own = paragraph.findall(A + "pPr")
        level = int(min(8, max(0, number(own, "lvl", 0))))
        return [*own, *found(self._styles, f"{A}lvl{level + 1}pPr")]

    def _zoom(self, side: str) -> float:
        """A group stretches its shapes, but not their text."""
        zoom = 1.0
        for frame in found(self._element.iterancestors("{*}grpSp"), f"{{*}}grpSpPr/{A}xfrm"):
            outer, inner = (number(frame.findall(A + name), side, 0) for name in ("ext", "chExt"))
            zoom *= outer / inner if outer and inner else 1
        return zoom


def _family(placeholder: Element) -> str:
    kind = placeholder.get("type", "body")
    return "title" if kind in _TITLES else kind if kind in _FOOTERS else "body"


def _counterparts(placeholder: Element, template: Element) -> list[Element]:
    """The best first. A layout's are found by their number, and a master's by their kind."""
    alike = [
        (own.get("idx", "0") != placeholder.get("idx", "0"), shape)
        for shape in template.iter(P + "sp")
        if (own := placeholder_of(shape)) is not None and _family(own) == _family(placeholder)
    ]
    return [shape for _, shape in sorted(alike, key=lambda pair: pair[0])]


def found(elements: Iterable[Element], path: str) -> list[Element]:
    return [each for element in elements for each in element.iterfind(path)]


def first(elements: Iterable[Element], name: str) -> str | None:
    return next((value for each in elements if (value := each.get(name))), None)


def number(elements: Iterable[Element], name: str, default: float) -> float:
    value = (first(elements, name) or "")[:15]
    return int(value) if value.removeprefix("-").isdecimal() else default


def _spacing(levels: Sequence[Element], name: str, size: float) -> float:
    for each in found(levels, f"{A}{name}/*"):
        value = number([each], "val", 0)
        return value / 100 if each.tag == A + "spcPts" else value / _WHOLE * 1.2 * size
    return 0
