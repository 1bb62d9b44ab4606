"""The fonts that a PDF has: what their codes say, how wide they are, and what they look like."""

import re
import statistics
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import pikepdf
from pdfminer import pdffont
from pdfminer.pdftypes import PDFStream
from pdfminer.psparser import LIT

from tulkki.formats.fonts import FontKind
from tulkki.formats.pdf.objects import get, items_of

UNKNOWN = "\ufffd"
_MONO = re.compile(r"mono(?!type)|courier|consol|menlo|typewriter|code|^(cm|sf|ec|tx)\w?tt", re.I)
_SANS = re.compile(
    r"sans|arial|helvet|calibri|carlito|verdana|tahoma|segoe|gothic|grotes|roboto|lato|univers"
    r"|frutiger|futura|myriad|aptos|trebuchet|avenir|inter\b|hei|meiryo|^(cm|sf)ss|nimbussan",
    re.I,
)
_SERIF = re.compile(
    r"serif|times|roman|georgia|garamond|cambria|palat|minion|melior|century|book|baskerv|caslon"
    r"|charter|libertin|mincho|song|simsun|nimbusrom|^(cm|sf|ec)(r|b|ti|sl|cs)",
    re.I,
)
_MATH = re.compile(r"math|^(cm|lm|mt|r?tx|r?px)(mi|b?sy|ex)|^ms[ab]m|^eu[fs]m|^symbol|extra$", re.I)
_PICTURES = re.compile(r"dings|dingbats|awesome", re.I)
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|-bd|^(cm|sf|ec)(ss)?bx?", re.I)
_ITALIC = re.compile(r"ital|obli|-\w*it$|^(cm|sf|ec)(bx)?(ti|sl)", re.I)
_COMPATIBLE = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")  # ligatures, joined forms
_FIXED_FLAG, _SERIF_FLAG, _ITALIC_FLAG = 1, 2, 64
_DEEPEST = 6


class Typeface(NamedTuple):
    """What a font looks like."""

    family: str = ""
    kind: FontKind = "sans"
    is_bold: bool = False
    is_italic: bool = False
    is_math: bool = False


class GlyphCode(NamedTuple):
    """One glyph of a string."""

    data: bytes
    text: str
    width: float
    """At a font size of 1."""


class SourceFont:
    """Cuts strings into glyphs. One that can't be read gives glyphs without a meaning."""

    def __init__(self, font: Any) -> None:
        self.object = font
        self._is_composite = get(font, "/Subtype") == "/Type0"
        inner = next(iter(items_of(get(font, "/DescendantFonts"))), font)
        name = str(get(inner, "/BaseFont") or get(inner, "/FontDescriptor", "/FontName") or "")
        name = re.sub(r"^/([A-Z]{6}\+)?", "", name)
        self._has_pictures = _PICTURES.search(name) is not None
        self._codes: dict[bytes, GlyphCode] = {}
        self._metrics: Any = None
        with suppress(Exception):  # pdfminer raises every kind of error on a damaged font
            self._metrics = _metrics_of(font, inner)
        self.is_vertical = bool(self._metrics and self._metrics.is_vertical())
        self.face = _typeface(name, self._metrics.flags if self._metrics else 0, inner)
        self.em = 1.0
        """The size of its letters at a font size of 1, which a Type 3 font is free to choose."""
        if get(font, "/Subtype") == "/Type3":
            widths = [code.width for code in self.codes(bytes(range(256))) if code.width > 0]
            if widths and not 0.25 < (usual := statistics.median(widths)) < 1.4:
                self.em = 2 * usual

    def codes(self, string: bytes) -> list[GlyphCode]:
        known = self._codes
        return [known.get(data) or self._learn(data) for data in self._cut(string)]

    def _cut(self, string: bytes) -> Iterator[bytes]:
        table = getattr(getattr(self._metrics, "cmap", None), "code2cid", None)
        if not table:
            step = 2 if self._is_composite else 1
            yield from (string[at : at + step] for at in range(0, len(string), step))
            return
        start, node = 0, table
        for end, byte in enumerate(string, 1):
            if not isinstance(node := node.get(byte), dict):
                yield string[start:end]
                start, node = end, table

    def _learn(self, data: bytes) -> GlyphCode:
        text, width = UNKNOWN, 0.5
        with suppress(Exception):
            (cid,) = self._metrics.decode(data)
            width = float(self._metrics.char_width(cid))
            text = self._metrics.to_unichr(cid)
        if _COMPATIBLE.search(text):
            text = unicodedata.normalize("NFKC", text)
        is_damaged = any(unicodedata.category(each) in ("Cc", "Cs", "Cn") for each in text)
        if (is_damaged or self._has_pictures) and not text.isspace():
            text = UNKNOWN
        self._codes[data] = GlyphCode(data, text, width)
        return self._codes[data]


class SourceFonts:
    """Reads each font of a file once."""

    def __init__(self) -> None:
        self._known: dict[object, SourceFont] = {}

    def named(self, resources: Any, name: Any) -> SourceFont:
        font = get(resources, "/Font", str(name))
        key = None
        if isinstance(font, pikepdf.Dictionary):
            key = font.objgen if font.is_indirect else font.unparse()
        if key not in self._known:
            self._known[key] = SourceFont(font)
        return self._known[key]


def _metrics_of(font: Any, inner: Any) -> Any:
    manager: Any = None  # which these classes ask for, and never use
    entries = _plain(inner)
    if get(font, "/Subtype") == "/Type0":
        entries |= {
            key: _plain(font[f"/{key}"]) for key in ("Encoding", "ToUnicode") if f"/{key}" in font
        }
        return pdffont.PDFCIDFont(manager, entries)
    if get(font, "/Subtype") == "/Type3":
        entries.pop("FontDescriptor", None)
        return pdffont.PDFType3Font(manager, entries)
    metrics = pdffont.PDFType1Font(manager, entries)
    if "Widths" in entries:  # they outrank a standard font's own
        metrics.widths = dict(enumerate(entries["Widths"], entries.get("FirstChar", 0)))
    return metrics


def _plain(value: Any, depth: int = 0) -> Any:
    """As pdfminer would have parsed it."""
    if depth > _DEEPEST:
        return None
    if isinstance(value, pikepdf.Stream):
        return PDFStream(_plain(value.stream_dict, depth + 1), value.read_bytes())
    if isinstance(value, pikepdf.Dictionary):
        unused = ("/Filter", "/DecodeParms", "/CharProcs", "/Resources", "/FontFile3")
        return {
            key[1:]: _plain(each, depth + 1) for key, each in value.items() if key not in unused
        }
    if isinstance(value, pikepdf.Array):
        return [_plain(each, depth + 1) for each in items_of(value)]
    if isinstance(value, pikepdf.Name):
        return LIT(value.unparse()[1:].decode("latin-1"))
    if isinstance(value, pikepdf.String):
        return bytes(value)
    return float(value) if isinstance(value, Decimal) else value


def _typeface(name: str, flags: int, font: Any) -> Typeface:
    kind: FontKind = "sans"
    if _MONO.search(name) and "unicode" not in name.lower():
        kind = "mono"
    elif not _SANS.search(name) and (_SERIF.search(name) or flags & _SERIF_FLAG):
        kind = "serif"
    elif flags & _FIXED_FLAG and get(font, "/Widths") is not None:
        kind = "mono"
    weight = get(font, "/FontDescriptor", "/FontWeight")
    family = re.sub(r"(PS)?MT$|PS$", "", re.split("[-,]", name)[0])
    family = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", family).replace("Deja Vu", "DejaVu")
    return Typeface(
        family,
        kind,
        bool(_BOLD.search(name)) or (isinstance(weight, int) and weight >= 600),
        bool(_ITALIC.search(name) or flags & _ITALIC_FLAG),
        bool(_MATH.search(name)),
    )
