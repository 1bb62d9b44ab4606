"""The copy of a package that one rendering changes."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy

from tulkki.formats.package import Element, Package
from tulkki.text.document import Links

_MOST_COUNTED = 64


class PackageDraft:
    """Copies a part when one of its elements is first asked for, so the others keep their bytes."""

    def __init__(
        self,
        translations: Sequence[str],
        links: Callable[[int], Links],
        parsers: Mapping[Element, Callable[[], Element]],
    ) -> None:
        self.translations, self.links, self._parsers = translations, links, parsers
        self._copies: dict[Element, Element] = {}
        self._opened: set[Element] = set()
        self._replaced: dict[Package, dict[str, bytes | None]] = defaultdict(dict)

    def copy(self, element: Element) -> Element:
        """Its children may be moved or removed: their own copies are still found afterwards."""
        if element not in self._opened:
            parent = element.getparent()
            if element in self._parsers:
                self._copies[element] = self._parsers[element]()
            elif parent is None:
                self._copies[element] = deepcopy(element.getroottree()).getroot()
            elif parent not in self._opened:
                self.copy(parent)
            self._copies.update(zip(element, self._copies[element], strict=True))
            self._opened.add(element)
        return self._copies[element]

    def copy_of_leaf(self, element: Element) -> Element:
        """For one whose children are never asked for. It remembers less, as many cells need."""
        if (known := self._copies.get(element)) is not None:
            return known
        parent = element.getparent()
        if parent is None or (index := parent.index(element)) > _MOST_COUNTED:
            return self.copy(element)
        return self.copy_of_leaf(parent)[index]

    def remove(self, element: Element) -> None:
        copy = self.copy(element)
        if (parent := copy.getparent()) is not None:
            parent.remove(copy)

    def replace(self, package: Package, name: str, content: bytes | None) -> None:
        """None removes the part."""
        self._replaced[package][name] = content

    def changes(self, package: Package) -> dict[str, Element | bytes | None]:
        roots = package.parsed.items()
        copied = {name: self._copies[root] for name, root in roots if root in self._copies}
        return {**copied, **self._replaced[package]}
