"""The shapes of a presentation, and the room for their text."""

from collections.abc import Sequence
from functools import partial

from tulkki.formats.opendocument.measures import font_size, length
from tulkki.formats.opendocument.names import (
    CELLS,
    DRAW,
    FO,
    PARAGRAPHS,
    PRESENTATION,
    STYLE,
    SVG,
    TABLE,
    TEXT,
    count,
)
from tulkki.formats.opendocument.runs import ParagraphText
from tulkki.formats.opendocument.styles import Styles, values
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.fitting import BoxedParagraph, TableBox, TextBox, shrinking_notes
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.messages import tr
from tulkki.text.appearance import Where

_SHAPES = (DRAW + "frame", DRAW + "custom-shape", DRAW + "rect", DRAW + "ellipse", DRAW + "caption")
_INDENT = 27  # of each level of a list, in points
_CELL_MARGINS = 7  # above and below together, and at either side
_MOST_COLUMNS = 100
_SIZES = (FO + "font-size", STYLE + "font-size-asian", STYLE + "font-size-complex")
_SHRINKING = {
    STYLE + "shrink-to-fit": "true",
    DRAW + "fit-to-size": "false",
    DRAW + "auto-grow-height": "false",
    DRAW + "auto-grow-width": "false",
}


class Slides:
    """Reads the paragraphs of shapes, and plans to shrink those that will not fit."""

    def __init__(
        self, root: Element, styles: Styles, text: ParagraphText, plan: PackagePlan
    ) -> None:
        self._root, self._styles, self._text, self._plan = root, styles, text, plan
        self._numbers = {page: n for n, page in enumerate(root.iter(DRAW + "page"), 1)}
        self._boxes: list[TextBox | TableBox] = []
        self._done: set[Element] = set()
        plan.notes.append(partial(shrinking_notes, self._boxes))

    def add(self, paragraph: Element) -> None:
        if paragraph in self._done:
            return
        shape = _shape_of(paragraph)
        page = next(paragraph.iterancestors(DRAW + "page", PRESENTATION + "notes"), None)
        for slide in paragraph.iterancestors(DRAW + "page"):
            number = str(self._numbers[slide])
            self._plan.passages.where = Where("slide" if page is slide else "notes", number)
        table = next(paragraph.iterancestors(TABLE + "table"), None)
        if page in self._numbers and table is not None and shape is None:
            self._add_table(table, page)
        elif page in self._numbers and shape is not None:
            self._add_shape(shape, page)
        else:
            self._text.add(paragraph)

    def _add_shape(self, shape: Element, page: Element) -> None:
        paragraphs = [each for each in shape.iter(*PARAGRAPHS) if _shape_of(each) is shape]
        self._done.update(paragraphs)
        family, name = _style_of(shape)
        line = [*self._styles.line(family, name), *self._styles.default("graphic")]
        box = TextBox(
            tr("slide {number}", number=self._numbers[page]),
            shape.get(DRAW + "name", ""),
            _inner(shape, line, "width", "left", "right"),
            _inner(shape, line, "height", "top", "bottom"),
            wraps=_wraps(shape, line),
            paragraphs=[self._boxed(each, line) for each in paragraphs],
        )
        self._boxes.append(box)
        self._plan.edits.append(partial(self._shrink, shape, box))

    def _boxed(self, paragraph: Element, shape: Sequence[Element]) -> BoxedParagraph:
        depth = len(list(paragraph.iterancestors(TEXT + "list")))
        line = [*self._styles.line("paragraph", paragraph.get(TEXT + "style-name"))]
        for style in shape:  # each level of an outline has a style of its own
            name = style.get(STYLE + "name", "")
            if depth > 1 and name.endswith("outline1"):
                line += self._styles.line("presentation", f"{name[:-1]}{depth}")
            line.append(style)
        spans = [each.get(TEXT + "style-name") for each in paragraph.iter(TEXT + "span")] or [None]
        size = max(1, *(font_size([*self._styles.line("text", each), *line]) for each in spans))
        runs = self._text.read(paragraph)
        return BoxedParagraph(
            runs,
            self._text.add_runs(paragraph, runs),
            size,
            indent=length(values(line, FO + "margin-left")) or depth * _INDENT,
            line_spacing=length(values(line, FO + "line-height"), 1.2 * size) / (1.2 * size) or 1,
            space_around=sum(length(values(line, f"{FO}margin-{s}")) for s in ("top", "bottom")),
        )

    def _shrink(self, shape: Element, box: TextBox, draft: PackageDraft) -> None:
        """The file has no scale: whoever shows it works that out."""
        if box.needed_scale(draft.translations):
            family, name = _style_of(shape)
            own = self._styles.derive(draft, family, name, "shrunk", _SHRINKING)
            draft.copy(shape).set(
                (DRAW if family == "graphic" else PRESENTATION) + "style-name", own
            )

    def _add_table(self, table: Element, page: Element) -> None:
        """Its rows may grow down to the edge of the slide."""
        widths = [
            self._extent(column, "table-column", "column-width")
            for column in table.iter(TABLE + "table-column")
            for _ in range(min(_MOST_COLUMNS, count(column.get(TABLE + "number-columns-repeated"))))
        ]
        rows = []
        lines: dict[Element, list[Element]] = {}
        for row in table.iter(TABLE + "table-row"):
            cells = []
            for column, cell in enumerate(row.iterchildren(*CELLS)):
                name = cell.get(TABLE + "style-name", row.get(TABLE + "default-cell-style-name"))
                line = [*self._styles.line("table-cell", name)]
                own = [each for each in cell.iter(*PARAGRAPHS) if each not in self._done]
                lines |= dict.fromkeys(own, line)
                self._done.update(own)
                last = column + count(cell.get(TABLE + "number-columns-spanned"))
                width = sum(widths[column:last]) - 2 * _CELL_MARGINS
                paragraphs = [self._boxed(each, line) for each in own]
                if count(cell.get(TABLE + "number-rows-spanned")) == 1:
                    cells.append(TextBox("", "", width, -_CELL_MARGINS, True, paragraphs))
            rows.append((self._extent(row, "table-row", "row-height"), cells))
        frame = next(table.iterancestors())
        room = self._styles.page_height(page.get(DRAW + "master-page-name"))
        height = length([room]) - length([frame.get(SVG + "y", "")])
        box = TableBox(
            tr("slide {number}", number=self._numbers[page]),
            frame.get(DRAW + "name", tr("a table")),
            height,
            rows,
        )
        self._boxes.append(box)
        self._plan.edits.append(partial(self._shrink_table, lines, box))

    def _shrink_table(
        self, lines: dict[Element, list[Element]], box: TableBox, draft: PackageDraft
    ) -> None:
        """A table can't be set to shrink, so its text is made smaller instead."""
        if not (scale := box.needed_scale(draft.translations)):
            return
        for paragraph, cell in lines.items():
            line = [*self._styles.line("paragraph", paragraph.get(TEXT + "style-name")), *cell]
            for each in draft.copy(paragraph).iter(*PARAGRAPHS, TEXT + "span"):
                family = "text" if each.tag == TEXT + "span" else "paragraph"
                name = each.get(TEXT + "style-name")
                size = f"{scale * font_size([*self._styles.line(family, name), *line]):.1f}pt"
                own = self._styles.derive(draft, family, name, size, dict.fromkeys(_SIZES, size))
                each.set(TEXT + "style-name", own)

    def _extent(self, element: Element, family: str, name: str) -> float:
        line = [*self._styles.line(family, element.get(TABLE + "style-name"))]
        return length(values(line, STYLE + name))


def _shape_of(paragraph: Element) -> Element | None:
    """None in a table, whose rows grow, and in a comment."""
    for ancestor in paragraph.iterancestors():
        if ancestor.tag in _SHAPES:
            return ancestor
        if not str(ancestor.tag).startswith((TEXT, DRAW + "text-box")):
            break
    return None


def _style_of(shape: Element) -> tuple[str, str | None]:
    name = shape.get(PRESENTATION + "style-name")
    return ("presentation", name) if name else ("graphic", shape.get(DRAW + "style-name"))


def _wraps(shape: Element, line: Sequence[Element]) -> bool:
    if shape.tag == DRAW + "frame":
        return next(values(line, DRAW + "auto-grow-width"), "") != "true"
    return next(values(line, FO + "wrap-option"), "") != "no-wrap"


def _inner(shape: Element, line: Sequence[Element], extent: str, *sides: str) -> float:
    padding = sum(length(values(line, f"{FO}padding-{side}")) for side in sides)
    return length([shape.get(SVG + extent, "")]) - padding
