from tests.support.books import book

_SVG = '<item id="s" href="a.svg" media-type="image/svg+xml"/>'
_SMIL = '<item id="s" href="a.smil" media-type="application/smil+xml"/>'
_NOTES = '<item id="s" href="b.xhtml" media-type="application/xhtml+xml"/>'
# The pieces of `book`, or whole parts.
_EPUB = [
    ({"body": "<p>{}</p>"}, ""),
    *(({name: "{}"}, "") for name in ("title", "guide", "ncx", "nav")),
    ({"body": '<p><img alt="{}"/></p>'}, ""),
    ({"body": '<aside epub:type="footnote"><p>{}</p></aside>'}, ""),
    ({"items": _NOTES, "text/b.xhtml": "<html><p>{}</p></html>"}, ""),
    ({"metadata": "<dc:description>{}</dc:description>"}, ""),
    ({"metadata": "<dc:subject>{}</dc:subject>"}, "metadata"),
    ({"metadata": '<meta name="calibre:series" content="{}"/>'}, "metadata"),
    ({"metadata": '<meta property="schema:accessibilitySummary">{}</meta>'}, "metadata"),
    ({"body": "<pre>{}</pre>"}, "preformatted"),
    ({"items": _SVG, "text/a.svg": "<svg><text>{}</text></svg>"}, "SVG"),
    ({"items": _SMIL, "text/a.smil": "<smil/>"}, "narration"),
]


def _epub(pieces, beside):
    parts = {name: pieces.pop(name) for name in list(pieces) if "/" in name}
    return book(parts=parts, **pieces | {"body": f"{pieces.get('body', '')}<p>{beside}</p>"})


FORMATS = {"epub": (_epub, _EPUB)}
