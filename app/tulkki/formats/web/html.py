"""Web pages. Only text, and the attributes that hold text or name the language, are rewritten."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from tulkki import languages
from tulkki.formats.encoding import Decoded, decode
from tulkki.formats.inline import Blocks
from tulkki.formats.runs import Run
from tulkki.formats.splicing import is_unchanged
from tulkki.formats.web.front_matter import front_matter, has_prose
from tulkki.formats.web.html_elements import elements_of
from tulkki.formats.web.html_prose import text_attributes, untranslated
from tulkki.formats.web.html_runs import Item, as_translated, as_written, paragraphs, runs_of
from tulkki.formats.web.html_tokens import Token, tokenize
from tulkki.formats.xml_source import declared_as_utf8, without_controls
from tulkki.messages import tr
from tulkki.text.document import Links, ReadOptions

_UTF8 = '<meta charset="utf-8"/>'


class Html:
    """A page, or a part of one."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source, blocks = decode(data, options.encoding), Blocks(options)
        self._page = Page(self._source, blocks)
        self.segments, self.skipped = blocks.segments, self._page.skipped
        self.encoding = self._source.guessed

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        if is_unchanged(self.segments, translations):
            return self._source.data
        return self._page.written(translations, links)


class Page:
    """The HTML of a document. A chapter of a book is XML, which needs no more declarations."""

    is_whole = True
    """If not, it will stand inside another page, which says the encoding and the direction."""

    def __init__(
        self,
        source: Decoded,
        blocks: Blocks,
        is_in_book: bool = False,
        ignored: Collection[str] = (),
    ) -> None:
        self._source, self._options, self._is_in_book = source, blocks.options, is_in_book
        self._front_matter = front_matter(self._source.text)
        tokens = list(tokenize(self._source.text[len(self._front_matter) :]))
        elements = elements_of(tokens, ignored)
        self._tags = {
            token: element
            for token, element in zip(tokens, elements, strict=True)
            if token.kind in ("start", "empty")
        }
        self._paragraphs = [
            (items, blocks.add(list(runs_of(items))) if _has_text(items) else None)
            for items in paragraphs(tokens, elements)
        ]
        self._attributes = [
            (tag, name, block)
            for tag, element in self._tags.items()
            if not element.is_refused
            for name in text_attributes(tag)
            if (block := blocks.add([Run(" ".join(tag.attributes[name].split()), ())]))
        ]
        self.skipped = list(dict.fromkeys(untranslated(tokens, elements)))
        if has_prose(self._front_matter):
            self.skipped.insert(0, tr("front matter"))

    def written(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        """Takes the whole document's translations."""
        changes = defaultdict[Token, dict[str, str]](dict)
        for tag, name, value in (*self._languages(), *self._encodings()):
            changes[tag][name] = value
        for tag, name, block in self._attributes:
            if runs := block.translated(translations, links):
                changes[tag][name] = "".join(run.text for run in runs)
        parts = []
        for items, paragraph in self._paragraphs:
            if paragraph and (runs := paragraph.translated(translations, links)):
                parts.append(as_translated(items, runs, changes))
            else:
                parts += [as_written(item.tokens, changes) for item in items]
        page = "".join(parts) if self._source.is_wide else declared_as_utf8("".join(parts))
        if self._is_in_book or page.lstrip().startswith("<?xml"):
            page = without_controls(page)
        if self.is_whole and not self._is_in_book:
            page = self._with_declarations(page)
        return self._source.encode(self._front_matter + page)

    def _new_direction(self) -> str | None:
        was, now = map(languages.is_right_to_left, (self._options.source, self._options.target))
        if was == now:
            return None
        return "rtl" if now else "ltr"

    def _languages(self) -> Iterator[tuple[Token, str, str]]:
        direction = self._new_direction()
        usual = "xml:lang" if self._is_in_book else "lang"
        for tag, element in self._tags.items():
            if not element.is_translated or not self._options.target:
                continue
            if direction and (tag.name == "html" or tag.attributes.get("dir") in ("ltr", "rtl")):
                yield tag, "dir", direction
            for name in ("lang", "xml:lang"):
                stated = tag.attributes.get(name)
                is_source = stated and languages.find(stated) == self._options.source
                if is_source or (tag.name == "html" and (name == usual or stated is not None)):
                    yield tag, name, self._options.target

    def _encodings(self) -> Iterator[tuple[Token, str, str]]:
        for tag in self._tags:
            if tag.name != "meta" or self._source.mark:
                continue
            if "charset" in tag.attributes:
                yield tag, "charset", "utf-8"
            elif tag.attributes.get("http-equiv", "").lower() == "content-type":
                yield tag, "content", "text/html; charset=utf-8"

    def _with_declarations(self, page: str) -> str:
        """Adds what the page had no tag to say, or a browser would guess."""
        present = {tag.name for tag in self._tags}
        is_bare_xml = page.lstrip().startswith("<?xml") and "head" not in present
        added = ""
        if (direction := self._new_direction()) and "html" not in present:
            added = f'<html dir="{direction}" lang="{self._options.target}">'
        is_declared = self._source.mark or any(self._encodings())
        if not is_declared and ("head" in present or not page.isascii()):
            added += _UTF8
        if not added or is_bare_xml:
            return page
        start = _start_of_head(page)
        return page[:start] + added + page[start:]


def _has_text(items: Sequence[Item]) -> bool:
    return any(item.first.kind == "text" and item.first.markup.strip() for item in items)


def _start_of_head(page: str) -> int:
    """After the doctype and the tags html and head, of which any may be missing."""
    position = start = 0
    for token in tokenize(page):
        position += len(token.markup)
        is_opening = token.kind == "start" and token.name in ("html", "head")
        if is_opening or token.markup[:9].lower() == "<!doctype":
            start = position
        elif token.kind != "other" and token.markup.strip():
            break
    return start
