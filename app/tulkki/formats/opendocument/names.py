"""The namespaces of OpenDocument, as lxml writes them before a name."""

_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
TEXT, TABLE, OFFICE, FORM = (_ODF % name for name in ("text", "table", "office", "form"))
STYLE, DRAW, PRESENTATION = (_ODF % name for name in ("style", "drawing", "presentation"))
FO, SVG, MANIFEST = (_ODF % name for name in ("xsl-fo-compatible", "svg-compatible", "manifest"))
PARAGRAPHS = (TEXT + "p", TEXT + "h")
CELLS = (TABLE + "table-cell", TABLE + "covered-table-cell")


def count(value: str | None) -> int:
    """Of an attribute that says how often something repeats."""
    return max(1, int(value[:9])) if value and value.isdecimal() else 1
