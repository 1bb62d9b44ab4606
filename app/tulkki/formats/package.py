"""The zip of XML parts that an office document is."""

import io
import zipfile
import zlib
from collections.abc import Collection, Mapping
from copy import deepcopy

from lxml import etree

from tulkki_engine import InputError

Element = etree._Element

MAX_UNPACKED_BYTES = 1000 * 10**6
MAX_XML_BYTES = 100 * 10**6
MAX_MEMBERS = 20_000
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_NOT_IN_XML = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF])


def writable(text: str) -> str:
    return text.translate(_NOT_IN_XML)


class Package:
    """An office file's parts. The trees that it hands out are for reading only."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise InputError("it is damaged: not a whole zip file") from None
        members = self._zip.infolist()
        if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB "
                f"or {MAX_MEMBERS:,} parts"
            )
        self.names = self._zip.namelist()
        self._parts: dict[str, Element] = {}
        self._xml_bytes = 0

    def xml(self, name: str) -> Element:
        if name not in self._parts:
            if name not in self.names:
                raise InputError(f"it is damaged: {name} is missing")
            self._xml_bytes += self._zip.getinfo(name).file_size
            if self._xml_bytes > MAX_XML_BYTES:
                raise InputError(f"its XML is over the limit of {MAX_XML_BYTES // 10**6} MB")
            self._parts[name] = _parsed(name, self._read(name))
        return self._parts[name]

    def optional_xml(self, name: str) -> Element:
        """Empty if the part is missing or damaged: the text can be translated without it."""
        try:
            return self.xml(name)
        except InputError:
            return etree.Element("missing")

    def copy(
        self, name: str, wanted: Collection[Element]
    ) -> tuple[Element, dict[Element, Element]]:
        """A part to change, and which of its elements stands for each of the `wanted` ones."""
        root = self.xml(name)
        copy = deepcopy(root.getroottree()).getroot()
        pairs = zip(root.iter(), copy.iter(), strict=True)
        return copy, {old: new for old, new in pairs if old in wanted}

    def written(self, changed: Mapping[str, Element]) -> bytes:
        """Every part that is not `changed` keeps its bytes, its place and its compression."""
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name in dict.fromkeys(self.names):
                old = self._zip.getinfo(name)
                new = zipfile.ZipInfo(name, old.date_time)
                new.compress_type, new.external_attr = old.compress_type, old.external_attr
                archive.writestr(
                    new, _serialised(changed[name]) if name in changed else self._read(name)
                )
        return out.getvalue()

    def _read(self, name: str) -> bytes:
        try:
            with self._zip.open(name) as member:  # a size, or a false one would be inflated whole
                return member.read(self._zip.getinfo(name).file_size + 1)
        except _ZIP_ERRORS:
            raise InputError(f"it is damaged: {name} can't be unpacked") from None


def _serialised(root: Element) -> bytes:
    tree = root.getroottree()
    standalone = tree.docinfo.standalone or None
    return etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=standalone)


def _parsed(name: str, data: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise InputError(f"{name} is nested deeper than the limit of 256 levels") from None
        raise InputError(f"it is damaged: {name} is not well-formed XML") from None
    if root.getroottree().docinfo.doctype:
        raise InputError(f"{name} has a document type declaration, which office files never need")
    return root
