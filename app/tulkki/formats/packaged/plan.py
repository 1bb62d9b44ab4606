"""What is to be translated in a package, and how each piece is written back."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from tulkki.formats.package import Element, Package
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.passages import Passages, Phrase
from tulkki.messages import tr, tr_count, tr_later
from tulkki.text.document import Links, ReadOptions

Edit = Callable[[PackageDraft], None]
Notes = Callable[[Sequence[str]], Iterable[str]]
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
SIGNATURE_REMOVED = tr_later(
    "the digital signature was removed, since it does not hold for a translation"
)
RUBY_REMOVED = tr_later("ruby readings were left out, since they spell the words of the original")
_MOST_QUOTED = 10


class PackagePlan:
    """Filled while a file is read. After that nothing changes it: edits are made to a draft."""

    def __init__(self, options: ReadOptions) -> None:
        self.options, self.passages = options, Passages(options)
        self.skipped: dict[str, None] = {}
        self.handled: set[Element | tuple[Element, str]] = set()
        """Elements and attributes whose text is translated, or listed already."""
        self.edits: list[Edit] = []
        self.notes: list[Notes] = []
        self.parsers: dict[Element, Callable[[], Element]] = {}
        """For the parts whose trees were stripped, what gives them whole."""
        self._labels: list[tuple[Phrase, Callable[[PackageDraft, str], None]]] = []

    def skip(self, *kinds: str) -> None:
        self.skipped |= dict.fromkeys(kinds)

    def note(self, text: str) -> None:
        self.notes.append(lambda _: [text])

    def attribute(self, element: Element, name: str, limit: int | None = None) -> None:
        """Translates it, if it is there. Programs refuse a file that goes over a `limit`."""
        if value := element.get(name):
            self.handled.add((element, name))
            self.label(value, partial(_set_attribute, element, name), limit)

    def text(self, *elements: Element, escape: Callable[[str], str] = str) -> None:
        """Translates their texts as one, into the first of them."""
        self.handled.update(elements)
        text = "".join(each.text or "" for each in elements)
        self.label(text, partial(_set_text, elements, escape))

    def label(
        self, text: str, write: Callable[[PackageDraft, str], None], limit: int | None = None
    ) -> None:
        """`write` gets the translation, if that is another text."""
        if phrase := self.passages.phrase(text):
            self._labels.append((phrase, write))
            if limit:
                self.passages.limit(phrase, limit)

    def strip(self, package: Package, name: str, *tags: str) -> None:
        """Frees the attributes of elements that have been read: they are most of a sheet's size."""
        self.parsers[package.xml(name)] = partial(package.parse, name)
        for element in package.xml(name).iter(*tags):
            element.attrib.clear()

    def apply(self, draft: PackageDraft) -> None:
        """Labels come first, since a paragraph may write the element that has one twice."""
        for phrase, write in self._labels:
            if (text := phrase.translated(draft.translations)) != phrase.text:
                write(draft, text)
        for edit in self.edits:
            self.options.cancel.check()
            edit(draft)


class PackagedDocument:
    """A zip of XML parts. A subclass only fills the plan."""

    encoding: str | None = None

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._data, self._package, self._plan = data, Package(data), PackagePlan(options)
        self.read(self._package, self._plan)
        self.segments, self.skipped = self._plan.passages.segments, list(self._plan.skipped)

    def read(self, package: Package, plan: PackagePlan) -> None:
        raise NotImplementedError

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        usable, _ = self._plan.passages.settled(translations)
        if not self._changes(usable):
            return self._data
        draft = PackageDraft(usable, links, self._plan.parsers)
        self._plan.apply(draft)
        return self._package.written(draft.changes(self._package))

    def notes(self, translations: Sequence[str]) -> Sequence[str]:
        usable, kept = self._plan.passages.settled(translations)
        sources = self._plan.notes if self._changes(usable) else []
        notes = [note for source in sources for note in source(usable)]
        if kept:
            quoted = ", ".join(f"“{each[:40]}”" for each in kept[:_MOST_QUOTED])
            if (more := len(kept) - _MOST_QUOTED) > 0:
                quoted = tr_count(
                    "{names} and {n} more", "{names} and {n} more", more, names=quoted
                )
            notes.append(
                tr(
                    "left as in the original, since the translation is too long for its place "
                    "or the same as another name there: {quoted}",
                    quoted=quoted,
                )
            )
        return list(dict.fromkeys(notes))

    def _changes(self, translations: Sequence[str]) -> bool:
        return any(new != old.text for new, old in zip(translations, self.segments, strict=True))


def _set_attribute(element: Element, name: str, draft: PackageDraft, text: str) -> None:
    draft.copy(element).set(name, text)


def _set_text(
    elements: Sequence[Element], escape: Callable[[str], str], draft: PackageDraft, text: str
) -> None:
    first, *others = map(draft.copy, elements)
    first.text = escape(text)
    for each in others:
        each.text = None
