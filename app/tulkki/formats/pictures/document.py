"""A picture as a document: its translation is text, or the picture with that drawn in."""

import io
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from tulkki.formats.pictures.ink import measured
from tulkki.formats.pictures.layout import TextBlock, paragraphs_of
from tulkki.formats.pictures.loading import open_picture, upright
from tulkki.formats.pictures.painting import SMALLEST_SHARE, Lettering, painted
from tulkki.formats.pictures.recognition import read_lines
from tulkki.messages import tr, tr_count
from tulkki.text.document import Links, Range, ReadOptions, Segment
from tulkki.text.plain import PlainText
from tulkki_engine import InputError

_SAVING: dict[str, Any] = {
    "JPEG": {"quality": 92},
    "WEBP": {"quality": 92},
    "TIFF": {"compression": "tiff_lzw"},
}
_SAVED_KINDS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
}


class Picture:
    """The text of a screenshot, a photo or a scan."""

    encoding: str | None = None

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._data, self._options, opened = data, options, open_picture(data)
        self._kind, self._image = opened.format, upright(opened)
        lines = read_lines(self._image, options.source, options.cancel, options.recognisers)
        self._blocks = paragraphs_of(lines)
        self.skipped = []
        if unread := sum(not line.text for line in lines):
            self.skipped.append(
                tr_count(
                    "{n} line that could not be read, perhaps in another script",
                    "{n} lines that could not be read, perhaps in another script",
                    unread,
                )
            )
        if not self._blocks:
            advice = tr(
                "its writing could not be read; if that is not Latin, Chinese or Japanese, "
                "say which language it is"
            )
            raise InputError(advice if unread else tr("it has no text"))
        if getattr(opened, "is_animated", False):
            self.skipped.append(tr("the pages or frames after the first"))
        self._lettered: tuple[tuple[str, ...], list[Lettering]] | None = None
        """The last translations that were set, so that `notes` need not set them again."""
        self._texts = [PlainText(block.text, options) for block in self._blocks]
        self.segments = [
            Segment(segment.text, number)
            for number, text in enumerate(self._texts)
            for segment in text.segments
        ]

    def as_text(self) -> tuple[str, list[Range]]:
        """With the places of the words that may be misread."""
        text, doubtful = "", []
        for block in self._blocks:
            doubtful += [(len(text) + a, len(text) + b) for a, b in block.doubtful_words()]
            text += block.text + "\n\n"
        return text.rstrip(), doubtful

    def notes(self, translations: Sequence[str]) -> list[str]:
        notes = []
        if doubtful := self.as_text()[1]:
            notes.append(
                tr_count("{n} word may be misread", "{n} words may be misread", len(doubtful))
            )
        if self._saved_kind and (small := self._count_small(translations)):
            notes.append(
                tr_count(
                    "{n} text had to be drawn very small",
                    "{n} texts had to be drawn very small",
                    small,
                )
            )
        return notes

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        if not (kind := self._saved_kind):
            return "\n".join(f"{text}\n" for _, text in self._translated(translations)).encode()
        settings = self._settings(translations)
        if not settings and kind == self._kind:
            return self._data
        image, out = painted(self._image, settings), io.BytesIO()
        (image.convert("RGB") if kind == "JPEG" else image).save(out, kind, **_SAVING.get(kind, {}))
        return out.getvalue()

    @property
    def _saved_kind(self) -> str | None:
        """Pillow's name for it, or None for text."""
        return _SAVED_KINDS.get(self._options.saved_as)

    def _translated(self, translations: Sequence[str]) -> list[tuple[TextBlock, str]]:
        pairs = groupby(zip(self.segments, translations, strict=True), lambda p: p[0].paragraph)
        own = {number: [text for _, text in group] for number, group in pairs}
        return [(b, self._texts[n].render(own.get(n, []))) for n, b in enumerate(self._blocks)]

    def _settings(self, translations: Sequence[str]) -> list[Lettering]:
        if not self._lettered or self._lettered[0] != tuple(translations):
            changed = (each for each in self._translated(translations) if each[0].text != each[1])
            image, target = self._image, self._options.target
            lines = [line for block in self._blocks for line in block.lines]
            inks = dict(zip(lines, measured(image, lines), strict=True))
            settings = [
                Lettering(image, block, [inks[line] for line in block.lines], text, target)
                for block, text in changed
            ]
            self._lettered = tuple(translations), settings
        return self._lettered[1]

    def _count_small(self, translations: Sequence[str]) -> int:
        return sum(each.share < SMALLEST_SHARE for each in self._settings(translations))
