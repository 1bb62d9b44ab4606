"""OpenDocument files."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tulkki.formats.opendocument.labels import add_labels, add_variables
from tulkki.formats.opendocument.leftovers import OBJECTS, kinds_in_meta, kinds_in_part
from tulkki.formats.opendocument.names import (
    CELLS,
    MANIFEST,
    OFFICE,
    PARAGRAPHS,
    PRESENTATION,
    STYLE,
    TABLE,
    TEXT,
)
from tulkki.formats.opendocument.runs import CONTROL, ParagraphText
from tulkki.formats.opendocument.sheets import Sheets, cell_text, is_text_cell
from tulkki.formats.opendocument.slides import Slides
from tulkki.formats.opendocument.styles import Styles, follow_target
from tulkki.formats.package import Element, Package
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.fitting import PROMPTS
from tulkki.formats.packaged.plan import SIGNATURE_REMOVED, PackagedDocument, PackagePlan
from tulkki.formats.spreadsheets.dependencies import SHEET_NAMES, is_own_sheet_name
from tulkki.messages import tr
from tulkki.text.appearance import Where
from tulkki_engine import InputError

_MANIFEST = "META-INF/manifest.xml"
_SIGNATURES = "META-INF/documentsignatures.xml"
_PROMPTS = ("title", "subtitle", "outline", "notes")
_PLACES: dict[Any, Where] = {
    STYLE + "header": Where("header"),
    STYLE + "footer": Where("footer"),
    TEXT + "note": Where("footnotes"),
    OFFICE + "annotation": Where("comments"),
    OFFICE + "chart": Where("graphics"),
}
CellTest = Callable[[Element], bool]


class OpenDocument(PackagedDocument):
    """A text, a presentation or a spreadsheet: its body tells which."""

    def read(self, package: Package, plan: PackagePlan) -> None:
        if _MANIFEST in package.names and package.xml(_MANIFEST).findall(".//{*}encryption-data"):
            raise InputError(tr("it is locked with a password; save an unlocked copy first"))
        content, meta = package.xml("content.xml"), package.optional_xml("meta.xml")
        # Headers, footers and master slides are among the styles.
        roots = [content, *([package.xml("styles.xml")] if "styles.xml" in package.names else [])]
        sheets = Sheets(content, plan.options.cancel) if _is(content, "spreadsheet") else None
        _add_part(content, roots[-1], plan, sheets.allows if sheets else _is_constant, sheets)
        for styles in roots[1:]:
            _add_part(styles, styles, plan, _is_constant)
        add_variables(roots, plan)
        for name in package.names:
            if name.endswith("/content.xml") and _is(chart := package.optional_xml(name), "chart"):
                roots.append(chart)
                _add_chart(chart, sheets, plan)
            elif name.endswith("/content.xml") or (name.startswith("Object") and "/" not in name):
                plan.skip(OBJECTS)
        for root in roots:
            add_labels(root, meta, plan)
            plan.edits.insert(0, partial(follow_target, root, plan.options))
        if _SIGNATURES in package.names:
            plan.edits.append(partial(_remove_signatures, package, package.optional_xml(_MANIFEST)))
            plan.note(SIGNATURE_REMOVED)
        if sheets:
            plan.skip(*sheets.dependencies.kinds)
            if any(map(is_own_sheet_name, sheets.names)):
                plan.skip(SHEET_NAMES)
        plan.skip(*kinds_in_meta(meta, plan))
        for root in roots:
            plan.skip(*kinds_in_part(root, plan))
        if sheets:
            plan.strip(package, "content.xml", TABLE + "table-row", *CELLS)


def _add_part(
    root: Element, named: Element, plan: PackagePlan, allows: CellTest, sheets: Sheets | None = None
) -> None:
    styles = Styles(root, named)
    text = ParagraphText(plan, styles)
    add = Slides(root, styles, text, plan).add if _is(root, "presentation") else text.add
    left = {each for holder in root.iter(TEXT + "deletion") for each in holder.iter(*PARAGRAPHS)}
    for frame in root.iterfind(f".//{STYLE}master-page//*[@{PRESENTATION}class]"):
        if frame.get(PRESENTATION + "class") in _PROMPTS and "".join(frame.itertext()).strip():
            left.update(frame.iter(*PARAGRAPHS))
            plan.skip(PROMPTS)
    cell, is_allowed = None, False
    for paragraph in root.iter(*PARAGRAPHS, CONTROL):
        parent = paragraph.getparent()
        if parent is not None and parent.tag in CELLS:
            if parent is not cell:
                cell, is_allowed = parent, is_text_cell(parent) and allows(parent)
                if is_allowed:
                    if sheets:
                        plan.passages.where = sheets.where(cell)
                    plan.attribute(cell, OFFICE + "string-value")
            if is_allowed:
                add(paragraph)
        elif paragraph not in left:
            plan.passages.where = _place_of(paragraph)
            add(paragraph)
    plan.passages.where = None


def _place_of(paragraph: Element) -> Where | None:
    return next((_PLACES[each.tag] for each in paragraph.iterancestors(*_PLACES)), None)


def _is(root: Element, kind: str) -> bool:
    return root.find(f"{OFFICE}body/{OFFICE}{kind}") is not None


def _is_constant(cell: Element) -> bool:
    return cell.get(TABLE + "formula") is None


def _add_chart(chart: Element, sheets: Sheets | None, plan: PackagePlan) -> None:
    """A chart of a sheet's cells keeps copies of them. Any other has data of its own."""
    addresses = (value for each in chart.iter("{*}series") for value in each.values())
    if sheets is None or any("local-table." in each for each in addresses):
        _add_part(chart, chart, plan, _is_constant)
    else:
        is_translated = sheets.dependencies.is_translated
        _add_part(chart, chart, plan, lambda cell: is_translated(cell_text(cell)))


def _remove_signatures(package: Package, manifest: Element, draft: PackageDraft) -> None:
    draft.replace(package, _SIGNATURES, None)
    for entry in manifest.iterfind(f"*[@{MANIFEST}full-path='{_SIGNATURES}']"):
        draft.remove(entry)
