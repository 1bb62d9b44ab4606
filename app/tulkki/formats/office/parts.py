"""Finding the parts of an Office file, by their types and by what refers to them."""

import posixpath
import re
from typing import NamedTuple

from tulkki.formats.office.names import R
from tulkki.formats.package import Element, Package
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import SIGNATURE_REMOVED, PackagePlan
from tulkki.messages import tr
from tulkki_engine import InputError

_TYPES = "[Content_Types].xml"
_PROGRAMS = {"document": "Word", "presentation": "PowerPoint", "workbook": "Excel"}


class Relationship(NamedTuple):
    """A part's reference to another part of the package."""

    id: str
    kind: str
    """The last word of its type, such as slideLayout."""
    target: str


class Parts:
    """An Office file's parts. Their names are matched in any case, as the format asks."""

    def __init__(self, package: Package) -> None:
        self.package, self.xml = package, package.xml
        self._names = {name.lower(): name for name in package.names}
        types = package.xml(_TYPES)
        by_ending = {each.get("Extension", "").lower(): each for each in types.iter("{*}Default")}
        by_name = {
            self._found(each.get("PartName", "")): each for each in types.iter("{*}Override")
        }
        self._types = {
            name: entry.get("ContentType", "")
            for name in package.names
            if (entry := by_name.get(name, by_ending.get(name.lower().rpartition(".")[2])))
            is not None
        }
        self._related: dict[str, dict[str, Relationship]] = {}
        self.translated: set[str] = set()
        """The files inside this one that are translated."""

    def main(self, usual_name: str, namespace: str) -> str:
        """The part that holds the document, which must be of the kind that the ending promises."""
        name = next(iter(self.related("", "officeDocument")), usual_name)
        tag, wanted = str(self.xml(name).tag), posixpath.basename(usual_name).removesuffix(".xml")
        if tag.startswith("{http://purl.oclc.org/"):
            raise InputError(tr("it is in Strict Open XML; save it in the ordinary Office format"))
        if tag != namespace + wanted:
            other = _PROGRAMS.get(tag.rpartition("}")[2])
            raise InputError(
                tr("it is a file of {other}, with the wrong ending", other=other)
                if other and other != _PROGRAMS[wanted]
                else tr(
                    "it is damaged: {name} is not what {program} writes",
                    name=name,
                    program=_PROGRAMS[wanted],
                )
            )
        return name

    def type_of(self, name: str) -> str:
        return self._types.get(name, "")

    def of_type(self, *kinds: str) -> list[str]:
        """By the last words of their content types, such as header or drawingml.chart."""
        pattern = re.compile(rf"[./](?:{'|'.join(map(re.escape, kinds))})\+xml$", re.IGNORECASE)
        return sorted(name for name, kind in self._types.items() if pattern.search(kind))

    def related(self, name: str, kind: str) -> list[str]:
        return [each.target for each in self._relationships(name).values() if each.kind == kind]

    def target(self, name: str, element: Element, attribute: str = R + "id") -> str | None:
        """The part to which an element of the part `name` refers."""
        found = self._relationships(name).get(element.get(attribute, ""))
        return found.target if found else None

    def remove_signatures(self, plan: PackagePlan) -> None:
        stale = [name for name in self.package.names if name.lower().startswith("_xmlsignatures/")]
        if not stale:
            return
        entries = [*self.xml(_TYPES), *self.package.optional_xml("_rels/.rels")]

        def remove(draft: PackageDraft) -> None:
            for name in stale:
                draft.replace(self.package, name, None)
            for entry in entries:
                if "digital-signature" in entry.get("ContentType", entry.get("Type", "")):
                    draft.remove(entry)

        plan.edits.append(remove)
        plan.note(SIGNATURE_REMOVED)

    def _relationships(self, name: str) -> dict[str, Relationship]:
        if name not in self._related:
            folder, own = posixpath.split(name)
            listing = self._found(posixpath.join(folder, "_rels", own + ".rels"))
            self._related[name] = {}
            for each in self.xml(listing).iter("{*}Relationship") if listing else ():
                target = self._found(posixpath.join("/", folder, each.get("Target", "")))
                if target and each.get("TargetMode") != "External":
                    key, kind = each.get("Id", ""), each.get("Type", "").rpartition("/")[2]
                    self._related[name][key] = Relationship(key, kind, target)
        return self._related[name]

    def _found(self, path: str) -> str | None:
        key = posixpath.normpath(path).lstrip("/").lower()
        return self._names.get(key) or self._names.get(key.replace("%20", " "))
