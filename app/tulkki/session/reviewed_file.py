"""The document behind a review: its rows' formatting, a preview, and saving it again."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from tulkki.editing.rows import Row, Rows
from tulkki.editing.sharing import shares
from tulkki.errors import UsageError
from tulkki.formats.notes import HasNotes
from tulkki.formats.opening import format_of, read_bytes
from tulkki.formats.table import PICTURE
from tulkki.messages import tr
from tulkki.session import saving
from tulkki.session.request import TranslationRequest
from tulkki.session.review_store import ReviewRecord
from tulkki.session.session import Session
from tulkki.text.appearance import Stretch, Where
from tulkki.text.document import Links
from tulkki.translation.alignment import links_along
from tulkki_engine import CancelToken

_Piece = tuple[str, Callable[[], Links]]


class SavedCopy(NamedTuple):
    """A translation that has been written."""

    path: Path
    digest: str
    spared: Path | None
    """The earlier copy, if that was changed elsewhere and so left alone."""
    notes: Sequence[str]


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp_of(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        return (status := path.stat()).st_mtime_ns, status.st_size
    return None


class ReviewedFile:
    """Reads the document. Only `source_looks` is quick; the rest is for one other thread."""

    def __init__(
        self, session: Session, path: Path, request: TranslationRequest, cancel: CancelToken
    ) -> None:
        self._path, self._password, self._cancel = path, request.password, cancel
        data = read_bytes(path)
        kind = format_of(path, data, request.plain_text)
        self._is_picture = kind is PICTURE
        self.ending = path.suffix if self._is_picture else kind.saved_ending or path.suffix
        self.has_preview = self._is_picture or kind.saved_ending == ".pdf"
        request = replace(request, saved_as=self.ending.lower())
        file = session.file_job(path, data, request, cancel)
        self._document, self.segments = file.document, file.document.segments
        self.skipped, self.warnings = file.document.skipped, file.job.warnings()
        self.translated_earlier = file.take_journal()
        self._load = partial(session.load, file.job.plan, cancel)
        self._target = file.job.plan.pair[1]
        self._links = lru_cache(256)(self._align)

    def source_looks(self, index: int, row: Row) -> list[Stretch]:
        pieces = [(each, partial(self._links, (each, each))) for each in row.sentences]
        return list(self._looks(index, row.source, pieces))

    def looks(self, index: int, row: Row) -> list[Stretch]:
        """Of the translation, as it will be saved."""
        return list(self._looks(index, row.text, self._pieces(row)))

    def has_looks(self, index: int, row: Row) -> bool:
        return any(each.formatting for each in self.segments[index : index + len(row.sentences)])

    def preview(self, rows: Rows, where: Where | None) -> bytes:
        """Only the page's own rows are drawn, with those that may run over from the one before."""
        from tulkki.formats import previews

        if self._is_picture:
            return previews.picture_preview(self._render(rows)[0])
        page = int(where.label) if where else 1
        near = {Where("page", str(number)) for number in (page - 1, page)}
        data, _ = self._render(rows, lambda index: self.segments[index].where in near)
        return previews.pdf_preview(data, self._password, page - 1)

    def save(self, rows: Rows, record: ReviewRecord, chosen: Path | None) -> SavedCopy:
        """Over the earlier copy only if that is still as it was saved."""
        if chosen:
            saving.refuse_original(chosen, [self._path])
            if chosen.suffix.lower() != self.ending.lower():
                raise UsageError(tr("the name must end in {ending}", ending=self.ending))
        data, translations = self._render(rows)
        document = self._document
        notes = document.notes(translations) if isinstance(document, HasNotes) else ()
        # What a picture's row has saved is its text.
        is_usable = record.copy and Path(record.copy).suffix.lower() == self.ending.lower()
        output, spared = chosen or (Path(record.copy) if is_usable else None), None
        if output and not chosen and output.exists() and digest_of(output) != record.copy_digest:
            output, spared = None, output
        output = output or saving.name_beside(self._path, self._target, self.ending)
        with saving.saving(output, [self._path]) as file:
            file.write(data)
        return SavedCopy(output, hashlib.sha256(data).hexdigest(), spared, notes)

    def _render(
        self, rows: Rows, is_wanted: Callable[[int], bool] = lambda _: True
    ) -> tuple[bytes, list[str]]:
        translations, links = [each.text for each in self.segments], {}
        for first, row in enumerate(rows):
            if row and not row.is_waiting and is_wanted(first):
                for index, piece in enumerate(self._pieces(row), first):
                    translations[index], links[index] = piece
        return self._document.render(translations, lambda index: links[index]()), translations

    def _pieces(self, row: Row) -> list[_Piece]:
        text = row.text.strip()
        links = partial(self._links, (row.source, *row.via, text))
        if len(row.sentences) == 1:
            return [(text, links)]
        return [(piece, own.copy) for piece, own in shares(row._replace(text=text), links())]

    def _looks(self, first: int, text: str, pieces: Sequence[_Piece]) -> Iterator[Stretch]:
        position = 0
        for index, (piece, links) in enumerate(pieces, first):
            position = max(position, text.find(piece, position))
            if formatting := self.segments[index].formatting:
                for start, end, look in formatting(piece, cache(links)):
                    yield Stretch(position + start, position + end, look)
            position += len(piece)

    def _align(self, texts: tuple[str, ...]) -> Links:
        self._cancel.check()
        return links_along(texts, self._load())
