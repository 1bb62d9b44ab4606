"""Putting the glyphs that a translation uses into the PDF, as subset fonts."""

import re
import zlib
from itertools import groupby

import pikepdf
import uharfbuzz as hb
from pikepdf import Name

from tulkki.formats.fonts import FontFile, open_font
from tulkki.formats.pdf.objects import written
from tulkki.formats.pdf.shaping import Cluster, Shaped

_SYMBOLIC, _ITALIC = 4, 64
_MOST_IN_A_BLOCK = 100
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


class EmbeddedFont:
    """A glyph's code is its number in the font's file."""

    def __init__(self, pdf: pikepdf.Pdf, file: FontFile) -> None:
        self.object = pdf.make_indirect(pikepdf.Dictionary(Type=Name.Font, Subtype=Name.Type0))
        self._pdf, self._font = pdf, open_font(file)
        self._em: int = self._font.face.upem
        self._widths: dict[int, float] = {}
        self._texts: dict[int, str] = {}

    def operators(self, shaped: Shaped) -> str:
        """They show the text at a font size of 1."""
        parts = []
        for is_plain, group in groupby(shaped.clusters, self._note):
            if is_plain:
                parts.append(self._shown(list(group)))
                continue
            for cluster in group:
                actual = f"/Span <</ActualText <FEFF{_hex(cluster.text)}>>> BDC"
                parts.append(f"{actual} {self._shown([cluster])} EMC")
        return " ".join(parts)

    def finish(self) -> None:
        face, wanted = self._font.face, hb.SubsetInput()
        wanted.glyph_set.update(self._widths)
        wanted.flags = (
            hb.SubsetFlags.RETAIN_GIDS
            | hb.SubsetFlags.NO_LAYOUT_CLOSURE
            | hb.SubsetFlags.CFF_IDENTITY_CHARSET
        )
        wanted.drop_table_tag_set.update(map(int.from_bytes, (b"GSUB", b"GPOS", b"GDEF", b"MATH")))
        if face.has_var_data:
            wanted.pin_all_axes_to_default(face)
        subset, is_cff = hb.subset(face, wanted), "CFF " in face.table_tags
        data = subset.reference_table("CFF ").data if is_cff else subset.blob.data
        tag = "".join(chr(ord("A") + (zlib.crc32(data) >> 5 * n) % 26) for n in range(6))
        own_name = face.get_name(hb.OTNameIdPredefined.POSTSCRIPT_NAME) or "Font"
        name = Name(f"/{tag}+{re.sub(r'[^A-Za-z0-9-]', '', own_name)}")
        glyphs = pikepdf.Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType0 if is_cff else Name.CIDFontType2,
            BaseFont=name,
            CIDSystemInfo={"/Registry": "Adobe", "/Ordering": "Identity", "/Supplement": 0},
            FontDescriptor=self._descriptor(name, data, is_cff),
            W=[each for id, width in sorted(self._widths.items()) for each in (id, [width])],
        )
        if not is_cff:
            glyphs.CIDToGIDMap = Name.Identity
        self.object.BaseFont, self.object.Encoding = name, Name("/Identity-H")
        self.object.DescendantFonts = [self._pdf.make_indirect(glyphs)]
        self.object.ToUnicode = self._pdf.make_stream(self._to_unicode().encode())

    def _note(self, cluster: Cluster) -> bool:
        """Whether the font's own table of meanings can say what the cluster does."""
        for glyph in cluster.glyphs:
            if glyph.id not in self._widths:
                self._widths[glyph.id] = round(
                    1000 * self._font.get_glyph_h_advance(glyph.id) / self._em
                )
        if len(cluster.glyphs) > 1:
            return False
        return self._texts.setdefault(cluster.glyphs[0].id, cluster.text) == cluster.text

    def _shown(self, clusters: list[Cluster]) -> str:
        parts = []
        for rise, group in groupby((g for each in clusters for g in each.glyphs), lambda g: g.y):
            items = []
            for glyph in group:
                after = round(self._widths[glyph.id] - 1000 * (glyph.advance - glyph.x))
                before = f"{round(-1000 * glyph.x)}" if glyph.x else ""
                items.append(f" {before}<{glyph.id:04X}>{after or ''}")
            shown = f"[{''.join(items).replace('> <', '')}] TJ"
            parts.append(f"{written(rise)} Ts {shown} 0 Ts" if rise else shown)
        return " ".join(parts)

    def _descriptor(self, name: Name, data: bytes, is_cff: bool) -> pikepdf.Object:
        extents, head = self._font.get_font_extents("ltr"), self._font.face.reference_table("head")
        corners = [int.from_bytes(head.data[at : at + 2], signed=True) for at in (36, 38, 40, 42)]
        slant = self._font.get_style_value(hb.StyleTag.SLANT_ANGLE)
        descriptor = pikepdf.Dictionary(
            Type=Name.FontDescriptor,
            FontName=name,
            Flags=_SYMBOLIC | (_ITALIC if slant else 0),
            FontBBox=[1000 * each // self._em for each in corners],
            ItalicAngle=round(slant),
            Ascent=1000 * extents.ascender // self._em,
            Descent=1000 * extents.descender // self._em,
            CapHeight=700,
            StemV=80,
        )
        if is_cff:
            descriptor.FontFile3 = self._pdf.make_stream(data, Subtype=Name.CIDFontType0C)
        else:
            descriptor.FontFile2 = self._pdf.make_stream(data, Length1=len(data))
        return self._pdf.make_indirect(descriptor)

    def _to_unicode(self) -> str:
        pairs = [f"<{id:04X}> <{_hex(text)}>" for id, text in sorted(self._texts.items())]
        blocks = (
            pairs[at : at + _MOST_IN_A_BLOCK] for at in range(0, len(pairs), _MOST_IN_A_BLOCK)
        )
        return _TO_UNICODE.format(
            "\n".join(
                "\n".join([f"{len(each)} beginbfchar", *each, "endbfchar"]) for each in blocks
            )
        )


def _hex(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()
