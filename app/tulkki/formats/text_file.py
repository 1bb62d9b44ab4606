"""Plain text files."""

from collections.abc import Callable, Sequence

from tulkki.formats.encoding import decode
from tulkki.text.document import Links, ReadOptions
from tulkki.text.plain import PlainText


class TextFile:
    """Plain text in some encoding."""

    skipped: Sequence[str] = ()

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source = decode(data, options.encoding)
        self.encoding = self._source.guessed
        self.text = PlainText(self._source.text, options)
        self.segments = self.text.segments

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        return self._source.encode(self.text.render(translations))
