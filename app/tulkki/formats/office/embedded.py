"""Whole files inside an Office file: the workbooks behind charts, and Word's imported pages."""

from functools import partial

from tulkki.formats.office.drawings import Follows
from tulkki.formats.office.names import W
from tulkki.formats.office.parts import Parts
from tulkki.formats.office.workbook import Workbook
from tulkki.formats.package import Package
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.formats.table import BY_ENDING
from tulkki.messages import tr_later
from tulkki.text.document import Document
from tulkki_engine import InputError

CHART_DATA = tr_later("the workbooks behind charts, from which they may be filled again")
_CHUNK_ENDINGS = {"text/html": ".html", "application/xhtml+xml": ".xhtml", "text/plain": ".txt"}
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


def chart_data(parts: Parts, plan: PackagePlan, chart: str) -> Follows:
    """Translates the chart's workbook, or editing its data would bring the original back."""
    source = parts.xml(chart).find(".//{*}externalData")
    if source is None:
        return lambda _: True
    name = parts.target(chart, source)
    if name and name not in parts.translated:
        try:
            inner = Package(parts.package.read(name), outer=parts.package)
            workbook = Workbook(Parts(inner), plan)
        except InputError:
            pass  # in an old format, or damaged: the chart itself can still be translated
        else:
            parts.translated.add(name)
            workbook.add_cells()
            plan.edits.append(partial(_write_package, parts.package, name, inner))
            return workbook.dependencies.allows
    if name not in parts.translated:
        plan.skip(CHART_DATA)
    return lambda _: True


def add_chunks(parts: Parts, name: str, plan: PackagePlan) -> None:
    """Word converts these when it opens the file."""
    for chunk in parts.xml(name).iter(W + "altChunk"):
        target = parts.target(name, chunk) or ""
        if ending := _CHUNK_ENDINGS.get(parts.type_of(target)):
            plan.handled.add(chunk)
            if target not in parts.translated:
                parts.translated.add(target)
                document = BY_ENDING[ending].read(parts.package.read_text(target), plan.options)
                own = plan.passages.adopt(document.segments)
                plan.edits.append(partial(_write_chunk, parts.package, target, document, own))
                plan.skip(*document.skipped)


def _write_package(outer: Package, name: str, inner: Package, draft: PackageDraft) -> None:
    if changes := draft.changes(inner):
        draft.replace(outer, name, inner.written(changes))


def _write_chunk(
    package: Package, name: str, document: Document, own: range, draft: PackageDraft
) -> None:
    translations = draft.translations[own.start : own.stop]
    if list(translations) != [each.text for each in document.segments]:
        data = document.render(translations, lambda index: draft.links(own[index]))
        is_marked = data.startswith(_BYTE_ORDER_MARKS)  # else Word takes the system's code page
        draft.replace(package, name, data if is_marked else _BYTE_ORDER_MARKS[0] + data)
