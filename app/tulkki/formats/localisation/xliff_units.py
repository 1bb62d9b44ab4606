"""The units of an XLIFF file, and which of them wait for a translation."""

from collections.abc import Iterator
from dataclasses import dataclass

from tulkki.formats.xml_source import Node

_DONE = ("final", "signed-off", "reviewed")
_WAITING = ("new", "needs-translation", "initial")


@dataclass(frozen=True)
class Unit:
    """A `trans-unit` of version 1, or a `segment` of version 2."""

    node: Node
    source: Node
    """The segmented one, if there are two."""
    target: Node | None
    is_locked: bool
    keeps_spacing: bool

    @property
    def has_translation(self) -> bool:
        """Many tools fill a new target with a copy of the source."""
        if not self.target or not self.target.text.strip():
            return False
        is_new = (self.target.get("state") or self.node.get("state")) in _WAITING
        return not (is_new and self.target.text.split() == self.source.text.split())


def units_in(node: Node, is_refused: bool = False, keeps_spacing: bool = False) -> Iterator[Unit]:
    """Each element inherits `translate` and `xml:space`, and may overrule them."""
    is_refused = {"yes": False, "no": True}.get(node.get("translate"), is_refused)
    keeps_spacing = _keeps_spacing(node, keeps_spacing)
    if node.name in ("trans-unit", "segment"):
        own = {each.name: each for each in node.children() if each.prefix == node.prefix}
        if source := own.get("seg-source") or own.get("source"):
            is_locked = is_refused or _is_locked(node, own.get("target"))
            yield Unit(
                node, source, own.get("target"), is_locked, _keeps_spacing(source, keeps_spacing)
            )
        return
    for child in node.children(
        "file", "body", "group", "bin-unit", "unit", "trans-unit", "segment"
    ):
        if child.prefix == node.prefix:
            yield from units_in(child, is_refused or _has_lock(node), keeps_spacing)


def marked_segments(node: Node) -> list[Node]:
    """Those of a `seg-source` or its target, in version 1."""
    return [each for each in node.descendants("mrk") if each.get("mtype") == "seg"]


def _keeps_spacing(node: Node, inherited: bool) -> bool:
    return {"preserve": True, "default": False}.get(node.get("xml:space"), inherited)


def _is_locked(unit: Node, target: Node | None) -> bool:
    state = (target and target.get("state")) or unit.get("state")
    locks = (unit, *unit.descendants("seg"))  # Trados locks a unit's segments
    return state in _DONE or unit.get("approved") == "yes" or any(map(_has_lock, locks))


def _has_lock(node: Node) -> bool:
    """The standard has no lock, so each tool has an attribute of its own."""
    return any(
        name.rpartition(":")[2] == "locked" and value.lower() not in ("false", "no", "0")
        for name, value in node.attributes.items()
    )
