"""Finding a font on this computer that has the letters of a text."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal

import platformdirs
import regex
import uharfbuzz as hb
from fontTools import unicodedata

from tulkki.messages import tr
from tulkki_engine import InputError

FontKind = Literal["sans", "serif", "mono"]

_FOLDERS = (
    platformdirs.user_fonts_path(),
    Path.home() / ".fonts",
    *(Path(each) / "fonts" for each in ("/usr/share", "/usr/local/share", "/run/host")),
    *(Path(each) / "Library/Fonts" for each in ("/System", "/")),
    Path(os.environ.get("WINDIR", "C:/Windows")) / "Fonts",
)
_ENDINGS = (".ttf", ".otf", ".ttc", ".otc")
# The first of each have the widths of Arial, Times and Courier, which most documents are set in.
_FAVOURITES: dict[FontKind, tuple[str, ...]] = {
    "sans": ("Liberation Sans", "Arial", "Helvetica", "Noto Sans", "Segoe UI", "DejaVu Sans"),
    "serif": ("Liberation Serif", "Times New Roman", "Times", "Noto Serif", "DejaVu Serif"),
    "mono": ("Liberation Mono", "Courier New", "Menlo", "Noto Sans Mono", "DejaVu Sans Mono"),
}
_SAME_WIDTHS = {
    "Calibri": "Carlito",
    "Cambria": "Caladea",
    "Arial Narrow": "Liberation Sans Narrow",
}
# One Han character is drawn differently from country to country.
_HAN_FAMILIES = {
    "ja": r" JP|Yu Gothic|Meiryo|Hiragino",
    "ko": r" KR|Malgun|Apple SD",
    "zh-Hant": r" TC|JhengHei",
    "yue": r" HK|JhengHei",
}
_SIMPLIFIED_FAMILIES = r" SC|YaHei|SimSun"
_UNDRAWN = regex.compile(r"[\s\p{Cc}\p{Default_Ignorable_Code_Point}]")
_WORD = regex.compile(r"(?:[\p{L}\p{M}\u200c\u200d]+)|\X")
_NO_EMBEDDING = 2


class MissingFont(InputError):
    """No font on this computer has some letter."""


@dataclass(frozen=True)
class FontFile:
    """A font's file, and which of the file's fonts it is."""

    path: Path
    index: int


@dataclass(frozen=True)
class _Installed:
    file: FontFile
    family: str
    weight: float
    width: float
    is_italic: bool


def font_for(
    text: str,
    *,
    bold: bool = False,
    italic: bool = False,
    kind: FontKind = "sans",
    language: str = "",
    family: str = "",
) -> FontFile:
    """The likest font that has all of the text. `family` comes first if it is installed."""
    letters = set(map(ord, _UNDRAWN.sub("", text)))
    ranked = _ranked(bold, italic, kind, language, family)
    for file in ranked:
        if all(map(open_font(file).get_nominal_glyph, letters)):
            return file
    # The rarest letter is the one to name.
    rarest = min(
        sorted(letters),
        key=lambda code: sum(bool(open_font(each).get_nominal_glyph(code)) for each in ranked),
        default=ord("a"),
    )
    raise MissingFont(_advice(chr(rarest)))


def font_runs(
    text: str,
    *,
    bold: bool = False,
    italic: bool = False,
    kind: FontKind = "sans",
    language: str = "",
    family: str = "",
) -> list[tuple[str, FontFile]]:
    """For mixed scripts, which no one font may have. A word stays in one font if it can."""

    def found(part: str) -> FontFile:
        return font_for(part, bold=bold, italic=italic, kind=kind, language=language, family=family)

    def parts() -> Iterator[tuple[str, FontFile]]:
        for word in _WORD.findall(text):
            try:
                yield word, found(word)
            except MissingFont:
                yield from ((letter, found(letter)) for letter in regex.findall(r"\X", word))

    groups = groupby(parts(), lambda part: part[1])
    return [("".join(part for part, _ in group), file) for file, group in groups]


@cache
def open_font(file: FontFile) -> hb.Font:
    return hb.Font(hb.Face(hb.Blob.from_file_path(str(file.path)), file.index))


@lru_cache(maxsize=256)
def _ranked(
    bold: bool, italic: bool, kind: FontKind, language: str, family: str
) -> tuple[FontFile, ...]:
    favourites = (family, _SAME_WIDTHS.get(family), *_FAVOURITES[kind])
    regional = regex.compile(_HAN_FAMILIES.get(language, _SIMPLIFIED_FAMILIES))

    def unlikeness(font: _Installed) -> tuple[float, ...]:
        own_kind = "mono" if "Mono" in font.family else "sans"
        if regex.search(r"(?<!Sans )Serif|Naskh|Mincho|Song|SimSun", font.family):
            own_kind = "serif"
        return (
            favourites.index(font.family) if font.family in favourites else len(favourites),
            own_kind != kind,
            not regional.search(font.family),
            not font.family.startswith("Noto"),
            abs(font.weight - (700 if bold else 400)),
            font.is_italic != italic,
            abs(font.width - 100),
            len(font.family),
        )

    return tuple(font.file for font in sorted(_installed(), key=unlikeness))


@cache
def _installed() -> tuple[_Installed, ...]:
    paths = (path for folder in _FOLDERS for path in sorted(folder.rglob("*")))
    usable = (path for path in paths if path.suffix.lower() in _ENDINGS and path.is_file())
    return tuple(font for path in usable if os.access(path, os.R_OK) for font in _fonts_in(path))


def _fonts_in(path: Path) -> Iterator[_Installed]:
    """Those that have plain outlines, and whose licence lets them into a document."""
    blob = hb.Blob.from_file_path(str(path))
    for index in range(hb.Face(blob).count):
        face = hb.Face(blob, index)
        font, tables = hb.Font(face), set(face.table_tags)
        permission = int.from_bytes(face.reference_table("OS/2").data[8:10]) & 0xF
        family = face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""
        if not tables & {"glyf", "CFF "} or tables & {"sbix", "CBDT", "COLR"}:
            continue
        if permission != _NO_EMBEDDING and "LastResort" not in family:  # which is all boxes
            weight, width, italic = (
                font.get_style_value(tag)
                for tag in (hb.StyleTag.WEIGHT, hb.StyleTag.WIDTH, hb.StyleTag.ITALIC)
            )
            yield _Installed(FontFile(path, index), family, weight, width, bool(italic))


def _advice(letter: str) -> str:
    script = unicodedata.script_name(unicodedata.script(letter), default="Unknown")
    font, package = f"Noto Sans {script}", "fonts-noto-core"
    if script in ("Han", "Hiragana", "Katakana", "Hangul", "Bopomofo"):
        font, package = "Noto Sans CJK", "fonts-noto-cjk"
    elif script in ("Latin", "Greek", "Cyrillic", "Inherited"):
        font = "Noto Sans"
    elif script in ("Common", "Unknown"):
        font = "Noto Sans Symbols"
    return tr(
        "no font on this computer has the letter {code} ({script}); install "
        "{font}, from fonts.google.com/noto or as the package {package}",
        code=f"U+{ord(letter):04X}",
        script=script,
        font=font,
        package=package,
    )
