"""The zip of XML parts that an office document is."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO

from lxml import etree

from tulkki.messages import tr
from tulkki_engine import InputError

Element = etree._Element

MAX_UNPACKED_BYTES = 1000 * 10**6
MAX_XML_BYTES = 100 * 10**6
MAX_MEMBERS = 20_000
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_NOT_IN_XML = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF])


def writable(text: str) -> str:
    return text.translate(_NOT_IN_XML)


@dataclass
class _Usage:
    members: int = 0
    unpacked_bytes: int = 0
    xml_bytes: int = 0


class Package:
    """An office file's parts. The trees that it hands out are for reading only."""

    def __init__(self, data: bytes, outer: "Package | None" = None) -> None:
        """A package inside an `outer` one counts towards that one's limits."""
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise InputError(tr("it is damaged: not a whole zip file")) from None
        members = self._zip.infolist()
        self._used: _Usage = outer._used if outer else _Usage()
        self._used.members += len(members)
        self._used.unpacked_bytes += sum(each.file_size for each in members)
        if self._used.members > MAX_MEMBERS or self._used.unpacked_bytes > MAX_UNPACKED_BYTES:
            raise InputError(
                tr(
                    "it unpacks to more than the limit of {limit:,} MB or {other_limit:,} parts",
                    limit=MAX_UNPACKED_BYTES // 10**6,
                    other_limit=MAX_MEMBERS,
                )
            )
        self.names = self._zip.namelist()
        self.parsed: dict[str, Element] = {}
        """The parts that have been asked for."""

    def xml(self, name: str) -> Element:
        if name not in self.parsed:
            self.parsed[name] = _parsed(name, self.read_text(name))
        return self.parsed[name]

    def optional_xml(self, name: str) -> Element:
        """Empty if the part is missing or damaged: the text can be translated without it."""
        try:
            return self.xml(name)
        except InputError:
            return etree.Element("missing")

    def written(self, changed: Mapping[str, Element | bytes | None]) -> bytes:
        """None removes a part. One that is not `changed` keeps its bytes, place and compression."""
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name in dict.fromkeys(self.names):
                content = changed[name] if name in changed else self.read(name)
                if content is None:
                    continue
                old = self._zip.getinfo(name)
                new = zipfile.ZipInfo(name, old.date_time)
                new.compress_type, new.external_attr = old.compress_type, old.external_attr
                with archive.open(new, "w") as member:
                    _write(content, member)
        return out.getvalue()

    def parse(self, name: str) -> Element:
        """A new tree of a part that `xml` has read, which may be changed."""
        return _parsed(name, self.read(name))

    def read_text(self, name: str) -> bytes:
        """A part that is going to be parsed, which takes many times its size in memory."""
        if name not in self.names:
            raise InputError(tr("it is damaged: {name} is missing", name=name))
        self._used.xml_bytes += self._zip.getinfo(name).file_size
        if self._used.xml_bytes > MAX_XML_BYTES:
            raise InputError(
                tr("its XML is over the limit of {limit} MB", limit=MAX_XML_BYTES // 10**6)
            )
        return self.read(name)

    def read(self, name: str) -> bytes:
        try:
            with self._zip.open(name) as member:  # a size, or a false one would be inflated whole
                return member.read(self._zip.getinfo(name).file_size + 1)
        except _ZIP_ERRORS:
            raise InputError(tr("it is damaged: {name} can't be unpacked", name=name)) from None


def _write(content: Element | bytes, member: IO[bytes]) -> None:
    if isinstance(content, bytes):
        member.write(content)
    else:
        tree = content.getroottree()
        standalone = tree.docinfo.standalone or None
        tree.write(member, xml_declaration=True, encoding="UTF-8", standalone=standalone)


def _parsed(name: str, data: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise InputError(
                tr("{name} is nested deeper than the limit of 256 levels", name=name)
            ) from None
        raise InputError(tr("it is damaged: {name} is not well-formed XML", name=name)) from None
    if root.getroottree().docinfo.doctype:
        raise InputError(
            tr("{name} has a document type declaration, which office files never need", name=name)
        )
    return root
