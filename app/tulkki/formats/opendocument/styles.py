"""Styles: what they inherit, and how they follow the target language."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial

from tulkki import languages
from tulkki.formats.opendocument.names import FO, OFFICE, STYLE
from tulkki.formats.package import Element
from tulkki.formats.packaged.code import code_styles
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.writing_systems import (
    WritingSystem,
    changes_direction,
    language_tag,
    writing_system,
)
from tulkki.text.appearance import Look
from tulkki.text.document import ReadOptions

_LONGEST_LINE = 32  # of parents, which may also form a ring
_NAMED = "*[@*[local-name()='name']=$name][@*[local-name()='family']=$family]"
_LOOKS = {
    FO + "font-weight": Look.BOLD,
    FO + "font-style": Look.ITALIC,
    STYLE + "text-underline-style": Look.UNDERLINED,
}


class Styles:
    """Those that hold for one part: its own automatic ones, and the named ones of the file."""

    def __init__(self, root: Element, named: Element) -> None:
        self._root, self._named = root, named
        self._styles = {
            (each.get(STYLE + "family", ""), each.get(STYLE + "name", "")): each
            for holder in (
                *named.findall(OFFICE + "styles"),
                *root.findall(OFFICE + "automatic-styles"),
            )
            for each in holder.iterchildren(STYLE + "style", STYLE + "default-style")
        }

    def line(self, family: str, name: str | None) -> Iterator[Element]:
        """The style and its parents, without the default."""
        for _ in range(_LONGEST_LINE):
            if not name or (style := self._styles.get((family, name))) is None:
                return
            yield style
            name = style.get(STYLE + "parent-style-name")

    def default(self, family: str) -> list[Element]:
        return [self._styles[family, ""]] if (family, "") in self._styles else []

    def look(self, name: str | None) -> Look:
        """Of a style of text."""
        line, look = list(self.line("text", name)), Look.PLAIN
        for attribute, own in _LOOKS.items():
            if next(values(line, attribute), "none") not in ("none", "normal", "400"):
                look |= own
        return look

    def page_height(self, master: str | None) -> str:
        pages = self._named.iter(STYLE + "master-page")
        names = [
            e.get(STYLE + "page-layout-name") for e in pages if e.get(STYLE + "name") == master
        ]
        layouts = [
            e for e in self._named.iter(STYLE + "page-layout") if e.get(STYLE + "name") in names
        ]
        return next(values(layouts, FO + "page-height"), "")

    def derive(
        self,
        draft: PackageDraft,
        family: str,
        name: str | None,
        ending: str,
        changes: dict[str, str],
    ) -> str:
        """Adds an automatic style like that one, with other properties, and gives its name."""
        own, root = f"{name or family}-{ending}", draft.copy(self._root)
        automatic = root.find(OFFICE + "automatic-styles")
        if automatic is None:
            automatic = root.makeelement(OFFICE + "automatic-styles")
            root.insert(len(root) - 1, automatic)  # before the body
        find = partial(automatic.xpath, _NAMED, family=family)
        if not find(name=own):
            style = automatic.makeelement(STYLE + "style", {STYLE + "family": family})
            if same := find(name=name or ""):  # an automatic style can't be a parent
                style = deepcopy(same[0])
            elif name:
                style.set(STYLE + "parent-style-name", name)
            style.set(STYLE + "name", own)
            _properties(style, is_text=family in ("text", "paragraph")).attrib.update(changes)
            automatic.append(style)
        return own

    def for_code(self) -> set[str]:
        return code_styles(
            {
                name: (name.replace("_20_", " "), style.get(STYLE + "parent-style-name", ""))
                for (family, name), style in self._styles.items()
                if family in ("paragraph", "text") and name
            }
        )


def values(styles: Sequence[Element], attribute: str) -> Iterator[str]:
    """Of one property in several styles, the strongest first."""
    return (value for style in styles for each in style if (value := each.get(attribute)))


def follow_target(root: Element, options: ReadOptions, draft: PackageDraft) -> None:
    """Sets the language and the direction, and formats the target's script as the source's was."""
    source, target = writing_system(options.source), writing_system(options.target)
    language, country = _attribute("language", target), _attribute("country", target)
    region = language_tag(options.target).partition("-")[2]
    for properties in root.iter(STYLE + "text-properties"):
        is_default = any(True for _ in properties.iterancestors(STYLE + "default-style"))
        if is_default or properties.get(language) not in (None, "zxx", "none"):
            draft.copy(properties).set(language, languages.base(options.target))
            draft.copy(properties).set(country, region if len(region) == 2 else "none")
        for name in ("font-size", "font-weight", "font-style") if source is not target else ():
            if shown := properties.get(_attribute(name, source)):
                draft.copy(properties).set(_attribute(name, target), shown)
    if changes_direction(options):
        _turn(root, languages.is_right_to_left(options.target), draft)


def _turn(root: Element, is_right_to_left: bool, draft: PackageDraft) -> None:
    """Sides are named, since LibreOffice takes "start" for the left in either direction."""
    direction, start = ("rl-tb", "right") if is_right_to_left else ("lr-tb", "left")
    sides = {"left": "right", "right": "left", "start": start, "end": "left"}
    for page in root.iter(STYLE + "page-layout-properties"):
        draft.copy(page).set(STYLE + "writing-mode", direction)
    for layout in root.iter(STYLE + "paragraph-properties"):
        style = next(layout.iterancestors())
        is_default = style.tag == STYLE + "default-style"
        if layout.get(STYLE + "writing-mode", "lr" if is_default else "")[:2] in ("lr", "rl"):
            draft.copy(layout).set(STYLE + "writing-mode", direction)
        side = sides.get(layout.get(FO + "text-align", "start" if is_default else ""))
        if side and style.get(STYLE + "family") != "table-cell":  # a sheet keeps its direction
            draft.copy(layout).set(FO + "text-align", side)


def _properties(style: Element, is_text: bool) -> Element:
    """Made if they are missing: those of text come last, and those of a shape first."""
    tag = STYLE + ("text-properties" if is_text else "graphic-properties")
    if style.find(tag) is None:
        style.insert(len(style) if is_text else 0, style.makeelement(tag))
    return style.findall(tag)[0]


def _attribute(name: str, system: WritingSystem) -> str:
    return FO + name if system is WritingSystem.WESTERN else f"{STYLE}{name}-{system.value}"
