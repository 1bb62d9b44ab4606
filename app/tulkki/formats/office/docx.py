"""Word documents."""

from functools import partial

from tulkki.formats.office.drawings import add_descriptions, add_graphics, add_paragraphs
from tulkki.formats.office.drop_caps import add_with_drop_cap, paragraph_after_drop_cap
from tulkki.formats.office.embedded import add_chunks, chart_data
from tulkki.formats.office.leftovers import kinds_in_package, kinds_in_word_part
from tulkki.formats.office.names import VML, W
from tulkki.formats.office.parts import Parts
from tulkki.formats.office.word_controls import Controls
from tulkki.formats.office.word_properties import crosses_complex_script, mirror_formatting
from tulkki.formats.office.word_text import CONTAINERS, WordText
from tulkki.formats.package import Element, Package
from tulkki.formats.packaged.code import CODE, code_styles
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import PackagedDocument, PackagePlan
from tulkki.text.appearance import Where
from tulkki.text.document import ReadOptions

_TEXT_PARTS: dict[str, Where | None] = {
    "header": Where("header"),
    "footer": Where("footer"),
    "footnotes": Where("footnotes"),
    "endnotes": Where("endnotes"),
    "comments": Where("comments"),
    "document.glossary": None,
}
_PAGE_START = W + "lastRenderedPageBreak"
_LABELS = {
    W + "hyperlink": (W + "tooltip",),
    W + "tblCaption": (W + "val",),
    W + "tblDescription": (W + "val",),
    VML + "*": ("alt", "title", "string"),
}


class Docx(PackagedDocument):
    """A Word document, whose paragraphs are rebuilt run by run."""

    def read(self, package: Package, plan: PackagePlan) -> None:
        parts = Parts(package)
        main = parts.main("word/document.xml", W)
        styles = package.optional_xml(next(iter(parts.related(main, "styles")), "word/styles.xml"))
        text = WordText(plan, package.optional_xml("docProps/core.xml"), _code_styles(styles))
        controls = Controls(parts, plan)
        names = [main, *parts.of_type(*_TEXT_PARTS)]
        places = {name: own for kind, own in _TEXT_PARTS.items() for name in parts.of_type(kind)}
        for name in names:
            plan.passages.where = places.get(name)
            _add_part(parts.xml(name), text, controls)
            add_chunks(parts, name, plan)
        add_graphics(parts, plan, partial(chart_data, parts, plan))
        if crosses_complex_script(plan.options):
            plan.edits.append(partial(_mirror_styles, styles, plan.options))
        parts.remove_signatures(plan)
        plan.skip(*kinds_in_package(parts, plan))
        for name in names:
            plan.skip(*kinds_in_word_part(parts.xml(name), plan))


def _add_part(root: Element, text: WordText, controls: Controls) -> None:
    plan = text.plan
    done, pages = controls.add(root), _pages(root)
    for holder in root.iter(W + "p", W + "sdtContent"):
        is_inline = holder.tag == W + "p" or any(
            each.tag in (W + "r", W + "fldSimple", *CONTAINERS) for each in holder
        )
        if holder in done or not is_inline:
            continue
        plan.passages.where = pages.get(holder, plan.passages.where)
        if text.has_code_style(holder):
            plan.skip(CODE)
            plan.handled.update(holder.iter(W + "t"))
            done.update(holder.iter(W + "sdtContent"))
        elif (rest := paragraph_after_drop_cap(holder)) is not None:
            add_with_drop_cap(text, holder, rest)
            done.add(rest)
        else:
            text.add(holder)
    if pages:
        plan.passages.where = None
    for tag, attributes in _LABELS.items():
        for element in root.iter(tag):
            for attribute in attributes:
                plan.attribute(element, attribute)
    add_paragraphs(root, plan)
    add_descriptions(root, plan)


def _pages(root: Element) -> dict[Element, Where]:
    """The first paragraph of each page, if Word has noted where its pages began."""
    if next(root.iter(_PAGE_START), None) is None:
        return {}
    pages, page, last, is_empty = {}, 1, 0, True
    paragraph = root
    for element in root.iter(W + "p", W + "t", _PAGE_START):
        if element.tag == W + "p":
            paragraph, is_empty = element, True
        elif element.tag == _PAGE_START:
            page += 1
        elif is_empty:
            if page > last:
                pages[paragraph] = Where("page", str(last := page))
            is_empty = False
    return pages


def _code_styles(styles: Element) -> set[str]:
    def value(style: Element, name: str) -> str:
        return next((each.get(W + "val", "") for each in style.iterchildren(W + name)), "")

    return code_styles(
        {
            each.get(W + "styleId", ""): (value(each, "name"), value(each, "basedOn"))
            for each in styles.iter(W + "style")
        }
    )


def _mirror_styles(styles: Element, options: ReadOptions, draft: PackageDraft) -> None:
    for properties in list(draft.copy(styles).iter(W + "rPr")):
        mirror_formatting(properties, options)
