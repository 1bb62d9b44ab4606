"""Small books that epubcheck accepts."""

import io
import zipfile

_CONTAINER = """<?xml version="1.0"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
<rootfile full-path="text/book.opf" media-type="application/oebps-package+xml"/>
</rootfiles></container>"""
_PACKAGE = """<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://www.idpf.org/2007/opf" version="{version}.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">urn:example:1</dc:identifier><dc:language>en-GB</dc:language>
<dc:title>{title}</dc:title><dc:creator>Red Brown</dc:creator>{metadata}
</metadata>
<manifest>
<item id="one" href="caf%C3%A9.xhtml" media-type="application/xhtml+xml"/>
<item id="ncx" href="../toc.ncx" media-type="application/x-dtbncx+xml"/>
<item id="style" href="style.css" media-type="text/css"/>{items}
</manifest>
<spine toc="ncx"><itemref idref="one"/></spine>
<guide><reference type="text" title="{guide}" href="caf%C3%A9.xhtml"/></guide>
</package>"""
_NCX = """<?xml version="1.0"?>
<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1" xml:lang="en">
<head><meta name="dtb:uid" content="urn:example:1"/></head><docTitle><text>{title}</text></docTitle>
<navMap><navPoint id="a" playOrder="1"><navLabel><text>{ncx}</text></navLabel>
<content src="text/caf%C3%A9.xhtml"/></navPoint></navMap></ncx>"""
_PAGE = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE html{doctype}>
<html xmlns="http://www.w3.org/1999/xhtml"{namespace} xml:lang="en">
<head><title>{title}</title><link rel="stylesheet" type="text/css" href="style.css"/></head>
<body>{body}</body></html>"""
_NAV = """<nav epub:type="toc"><ol><li><a href="caf%C3%A9.xhtml">{nav}</a></li></ol></nav>"""
_XHTML_1 = ' PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd"'
_MODIFIED = '<meta property="dcterms:modified">2024-01-01T00:00:00Z</meta>'
_NAV_ITEM = '<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>'

CHAPTER = "text/café.xhtml"
WORDS = {
    "title": "The red car",
    "metadata": "<dc:description>&lt;p&gt;It is a good book.&lt;/p&gt;</dc:description>",
    "guide": "The beginning",
    "ncx": "The first day",
    "nav": "The first night",
    "body": '<h1>A new house</h1><p>My <em>father</em> has <a id="p2"/>a dog.&#160;It is old.</p>',
}


def book(version=3, parts=(), **pieces):
    """What is not among the `pieces` has no words."""
    words = dict.fromkeys(("title", "guide", "ncx", "nav"), "1") | {"version": version}
    words |= dict.fromkeys(("metadata", "items", "body", "doctype", "namespace"), "") | pieces
    files = {"mimetype": "application/epub+zip", "META-INF/container.xml": _CONTAINER}
    if version == 3:
        words["metadata"] += _MODIFIED
        words["items"] += _NAV_ITEM
        words["namespace"] = ' xmlns:epub="http://www.idpf.org/2007/ops"'
        files["text/nav.xhtml"] = _PAGE.format_map(words | {"body": _NAV.format_map(words)})
    else:
        words["doctype"] = _XHTML_1
    for name, template in (("text/book.opf", _PACKAGE), ("toc.ncx", _NCX), (CHAPTER, _PAGE)):
        files[name] = template.format_map(words)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in (files | {"text/style.css": "p { margin: 0 }"} | dict(parts)).items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()
