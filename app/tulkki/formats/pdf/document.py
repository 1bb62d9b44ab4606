"""A PDF as a document: its translation is a PDF again, or its text in reading order."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pikepdf

from tulkki.formats.inline import Blocks
from tulkki.formats.pdf import export
from tulkki.formats.pdf.fitting import FLOOR, PageFitter, Placed
from tulkki.formats.pdf.labels import labels_in, relabel
from tulkki.formats.pdf.limits import check_page_count, check_text_size
from tulkki.formats.pdf.objects import opened
from tulkki.formats.pdf.order import chains_of, mark_furniture
from tulkki.formats.pdf.pages import PageReader
from tulkki.formats.pdf.passage import PageLayout, Passage
from tulkki.formats.pdf.prose import Prose, compounds_in, text_of
from tulkki.formats.pdf.shaping import forget_words
from tulkki.formats.pdf.untranslated import kinds_beside_pages
from tulkki.formats.pdf.writing import PdfWriter
from tulkki.formats.runs import Run
from tulkki.messages import tr, tr_count
from tulkki.text.appearance import Where
from tulkki.text.document import Links, ReadOptions

_SAMPLE = 8000
"""Letters that are enough to tell the language by."""
_AS_PDF = ("", ".pdf")


class Pdf:
    """The paragraphs on a PDF's pages, its bookmarks and its comments."""

    encoding: str | None = None

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._data, self._options = data, options
        reader, blocks = PageReader(data, options), Blocks(options)
        with opened(data, options.password) as pdf:
            self.pages = list(_read_pages(pdf, reader, options))
            labels = [str(holder[key]) for holder, key in labels_in(pdf)]
            self.skipped = kinds_beside_pages(pdf)
        self.skipped += [
            tr("{kind} on {pages}", kind=kind, pages=_pages(numbers))
            for kind, numbers in reader.unread.items()
        ]
        self._pictured = reader.pictured
        mark_furniture(self.pages)
        compounds = compounds_in([each for page in self.pages for each in page.passages])
        numbers = {each: n for n, page in enumerate(self.pages, 1) for each in page.passages}
        self._paragraphs: list[Prose] = []
        for chain in chains_of(self.pages):
            blocks.where = Where("page", str(numbers[chain[0]]))
            self._paragraphs.append(Prose(chain, blocks, compounds))
        blocks.where = None
        if reader.refusal and not blocks.segments:
            raise reader.refusal
        self._labels = [(text, blocks.add([Run(text, ())])) for text in labels]
        self.segments = blocks.segments
        self._overflows: tuple[tuple[str, ...], list[int]] | None = None
        """Of the last translations that were fitted, so that `notes` need not fit them again."""

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        if self._options.saved_as == ".docx":
            return export.as_docx(self._exported(translations, links), self._options.target)
        if self._options.saved_as not in _AS_PDF:
            return self.render_text(translations, links)
        if self._is_unchanged(translations) and not self._options.side_by_side:
            return self._data
        with opened(self._data, self._options.password) as pdf:
            for place, (_, block) in zip(labels_in(pdf), self._labels, strict=True):
                if runs := block and block.translated(translations, links):
                    relabel(*place, text_of(runs))
            writer = PdfWriter(pdf, self._options.cancel)
            fitted = self.fitted(translations, links)
            for placed, page, layout in zip(fitted, pdf.pages, self.pages, strict=True):
                original = writer.as_form(page) if self._options.side_by_side else None
                if placed:
                    writer.replace_text(page, layout, placed)
                if original is not None:
                    writer.put_beside(page, original)
            if self._options.target:
                pdf.Root.Lang = self._options.target
            return writer.finish()

    def render_text(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        return export.as_text(self._exported(translations, links))

    def notes(self, translations: Sequence[str]) -> list[str]:
        notes = []
        if self._pictured:
            notes.append(
                tr(
                    "read from the picture, so some words may be misread: {pages}",
                    pages=_pages(self._pictured),
                )
            )
        if self._options.saved_as not in _AS_PDF:
            return notes
        if not self._overflows or self._overflows[0] != tuple(translations):
            for _ in self.fitted(translations, lambda index: self._even_links(translations, index)):
                pass
        if pages := self._overflows and self._overflows[1]:
            notes.append(
                tr_count(
                    "{n} paragraph did not fit even at {floor:.0%} of the size; "
                    "the whole text is in a note on {pages}",
                    "{n} paragraphs did not fit even at {floor:.0%} of the size; "
                    "the whole text is in a note on {pages}",
                    len(pages),
                    floor=FLOOR,
                    pages=_pages(sorted(set(pages))),
                )
            )
        return notes

    def fitted(
        self, translations: Sequence[str], links: Callable[[int], Links]
    ) -> Iterator[list[Placed]]:
        """Page by page, so that a long file's lines are never all in memory."""
        paragraphs = {each.passages[0]: each for each in self._paragraphs}
        waiting: dict[Passage, list[Run]] = {}
        overflows = []
        try:
            for number, page in enumerate(self.pages, 1):
                self._options.cancel.check()
                for paragraph in filter(None, map(paragraphs.get, page.passages)):
                    if runs := paragraph.translated(translations, links):
                        waiting.update(
                            zip(paragraph.passages, paragraph.shared_out(runs), strict=True)
                        )
                own = {each: waiting.pop(each) for each in page.passages if each in waiting}
                placed = PageFitter(page, self._options.target).fit(own)
                overflows += [number for each in placed if each.overflow]
                yield placed
        finally:
            forget_words()
        self._overflows = tuple(translations), overflows

    def _exported(
        self, translations: Sequence[str], links: Callable[[int], Links]
    ) -> list[export.ExportedParagraph]:
        paragraphs = [
            export.ExportedParagraph(
                each.translated(translations, links) or each.runs, each.passages[0]
            )
            for each in self._paragraphs
        ]
        for text, block in self._labels:
            if block:
                runs = block.translated(translations, links) or [Run(text, ())]
                paragraphs.append(export.ExportedParagraph(runs))
        return paragraphs

    def _is_unchanged(self, translations: Sequence[str]) -> bool:
        return list(translations) == [segment.text for segment in self.segments]

    def _even_links(self, translations: Sequence[str], index: int) -> Links:
        rows, columns = len(translations[index]), len(self.segments[index].text)
        return np.eye(columns, dtype=np.float32)[np.arange(rows) * columns // max(1, rows)]


def _read_pages(pdf: pikepdf.Pdf, reader: PageReader, options: ReadOptions) -> Iterator[PageLayout]:
    check_page_count(len(pdf.pages))
    size = 0
    for index, page in enumerate(pdf.pages):
        yield (layout := reader.read(page, index))
        size += sum(len(each.text) for each in layout.passages if each.is_prose)
        check_text_size(size)
        if options.is_sample and size > _SAMPLE:
            return


def _pages(numbers: Sequence[int]) -> str:
    """As "pages 1–3, 7"."""
    starts = [each for each in numbers if each - 1 not in numbers]
    ends = [each for each in numbers if each + 1 not in numbers]
    ranges = (f"{a}–{b}" if b > a else str(a) for a, b in zip(starts, ends, strict=True))
    return tr_count("page {numbers}", "pages {numbers}", len(numbers), numbers=", ".join(ranges))
