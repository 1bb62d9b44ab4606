"""Excel workbooks."""

import re
from functools import partial

from tulkki.formats.office.cell_text import CellText, escaped, unescaped
from tulkki.formats.office.drawings import add_descriptions, add_graphics, add_paragraphs
from tulkki.formats.office.leftovers import kinds_in_package
from tulkki.formats.office.names import A, S
from tulkki.formats.office.page_headers import add_page_header
from tulkki.formats.office.parts import Parts
from tulkki.formats.office.workbook import Workbook
from tulkki.formats.package import Element, Package
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import PackagedDocument, PackagePlan
from tulkki.formats.spreadsheets.dependencies import (
    NUMBER_FORMATS,
    SHEET_NAMES,
    Dependencies,
    is_own_sheet_name,
)
from tulkki.text.appearance import Where

_LONGEST_MESSAGES = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255}
_LONGEST_TIP = 255
_WORD_IN_QUOTES = re.compile(r"[^\W\d]{4}")


class Xlsx(PackagedDocument):
    """An Excel workbook. Its formulas are never rewritten: the texts that they read stay."""

    def read(self, package: Package, plan: PackagePlan) -> None:
        parts = Parts(package)
        workbook = Workbook(parts, plan)
        workbook.add_cells()
        for name in workbook.sheets.values():
            _add_around_cells(parts.xml(name), plan, workbook.dependencies)
        plan.passages.where = Where("comments")
        _add_comments(parts, plan)
        plan.passages.where = Where("graphics")
        for root in map(parts.xml, parts.of_type("drawing")):
            add_paragraphs(root, plan)
            add_descriptions(root, plan)
            for shown in root.iterfind(f".//{A}fld[@type='TxLink']/{A}t"):
                if workbook.dependencies.is_translated(shown.text or ""):
                    plan.text(shown)
        add_graphics(parts, plan, lambda _: workbook.dependencies.is_translated)
        parts.remove_signatures(plan)
        if any(map(is_own_sheet_name, workbook.sheets)):
            plan.skip(SHEET_NAMES)
        for name in parts.of_type("styles"):
            codes = (e.get("formatCode", "") for e in package.optional_xml(name).iter(S + "numFmt"))
            if any(
                _WORD_IN_QUOTES.search(text) for code in codes for text in code.split('"')[1::2]
            ):
                plan.skip(NUMBER_FORMATS)
        plan.skip(*kinds_in_package(parts, plan))


def _add_around_cells(sheet: Element, plan: PackagePlan, dependencies: Dependencies) -> None:
    for header in sheet.iterfind(S + "headerFooter/*"):
        add_page_header(header, plan)
    for validation in sheet.iter("{*}dataValidation"):
        for name, longest in _LONGEST_MESSAGES.items():
            write = partial(_set_message, validation, name)
            plan.label(unescaped(validation.get(name)), write, longest)
    for link in sheet.iter(S + "hyperlink"):
        plan.attribute(link, "tooltip", _LONGEST_TIP)
        if dependencies.is_translated(link.get("display", "")):
            plan.attribute(link, "display")


def _add_comments(parts: Parts, plan: PackagePlan) -> None:
    text = CellText(plan)
    for root in map(parts.xml, parts.of_type("comments")):
        authors = {str(n): each.text or "" for n, each in enumerate(root.iter(S + "author"))}
        for comment in root.iter(S + "comment"):
            for string in comment.iterchildren(S + "text"):
                text.add_comment(string, authors.get(comment.get("authorId", ""), ""))
    for root in map(parts.xml, parts.of_type("threadedcomments")):
        for string in root.iter("{*}text"):
            plan.label(string.text or "", partial(_set_threaded, string))


def _set_message(validation: Element, name: str, draft: PackageDraft, text: str) -> None:
    draft.copy(validation).set(name, escaped(text).replace("\n", "_x000a_"))


def _set_threaded(string: Element, draft: PackageDraft, text: str) -> None:
    """A mention of a person is kept as a place in the text."""
    draft.copy(string).text = text
    for mention in string.iterfind("../{*}mentions/*"):
        start, length = (
            int(each) if (each := mention.get(name, "")[:9]).isdecimal() else 0
            for name in ("startIndex", "length")
        )
        found = text.find((string.text or "")[start : start + length])
        if found < 0:
            draft.remove(mention)
        else:
            draft.copy(mention).set("startIndex", str(found))
