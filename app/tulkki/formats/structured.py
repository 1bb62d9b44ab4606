"""Kinds of text that have no reader, and that translating as plain text would ruin."""

import re
from pathlib import Path

from tulkki.messages import tr, tr_later, translated
from tulkki_engine import InputError

_ENDINGS = {
    "JSON": "json jsonl ndjson json5 jsonc geojson arb xcstrings webmanifest",
    tr_later("a Jupyter notebook"): "ipynb",
    "YAML": "yaml yml",
    "TOML": "toml",
    tr_later("a settings file"): "ini cfg conf env desktop reg plist",
    "TeX": "tex latex ltx sty cls dtx",
    "BibTeX": "bib",
    "Typst": "typ",
    "Texinfo": "texi texinfo",
    "reStructuredText": "rst",
    "AsciiDoc": "adoc asciidoc",
    tr_later("an Org file"): "org",
    "MDX": "mdx",
    "RTF": "rtf",
    "SVG": "svg",
    "flat OpenDocument": "fodt fods fodp",
    "XML": "xml xsd xsl xslt dita ditamap rss atom fb2 opf ncx tbx xaml ui kml gpx",
    tr_later("a translation memory"): "tmx",
    tr_later("a file of a program's strings"): "properties strings stringsdict resx resw ftl rc",
    tr_later("a saved message or page"): "eml mbox mht mhtml",
    tr_later("a calendar or a contact"): "ics vcf",
    tr_later("subtitles of another format"): "sub sbv smi sami ttml dfxp lrc scc",
    tr_later("a patch"): "diff patch",
    tr_later("a style sheet"): "css scss sass less",
    tr_later(
        "source code"
    ): "py pyi js mjs cjs jsx ts tsx vue svelte c h cc cpp cxx hpp cs java kt scala go"
    " rs swift m mm rb php pl lua r jl dart hs ex erl clj lisp el vb f90 asm sql sh bash zsh fish"
    " ps1 bat cmd cmake mk gradle proto tf jsp asp aspx erb jinja j2 twig",
}
STRUCTURED = {f".{each}": name for name, endings in _ENDINGS.items() for each in endings.split()}
_BUILD_FILES = ("makefile", "dockerfile", "cmakelists.txt")
_BEGINNINGS = {
    "XML": re.compile(r"\s*<\?xml\s"),
    "JSON": re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:'),
    "RTF": re.compile(r"\{\\rtf"),
    "TeX": re.compile(r"(?:\s|%[^\n]*+)*+\\documentclass"),
    "source code": re.compile(r"#!\s?/|<\?php"),
}


class StructuredTextError(InputError):
    """A refusal that the user can overrule, by saying that the file is plain text."""

    def __init__(self, name: str, kind: str) -> None:
        super().__init__(name, kind)
        self.name, self.kind = name, kind

    def __str__(self) -> str:
        return tr(
            "{name} can't be translated: it is {kind}, whose structure a translation "
            "would ruin; to go on anyway, say that it is plain text (--plain-text)",
            name=self.name,
            kind=translated(self.kind),
        )


def check_is_plain(path: Path, beginning: str) -> None:
    """For a file of no format of ours. The ending .txt says that it is plain."""
    ending = path.suffix.lower()
    kind = "source code" if path.name.lower() in _BUILD_FILES else STRUCTURED.get(ending)
    if not kind and ending != ".txt":
        kind = next((name for name, sign in _BEGINNINGS.items() if sign.match(beginning)), None)
    if kind:
        raise StructuredTextError(path.name, kind)
