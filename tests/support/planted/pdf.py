# Entries of the page, the catalogue or the trailer, or the page's own drawing.
_PDF = [
    ({"content": "BT /F 9 Tf 9 9 Td ({}) Tj ET"}, ""),
    ({"page": "/Annots [<< /Subtype /Text /Contents ({}) >>]"}, "comments"),
    ({"page": "/Annots [<< /Subtype /FreeText /RC (<p>{}</p>) >>]"}, "comments"),
    ({"page": "/Annots [<< /Subtype /Link /Contents ({}) >>]"}, "tips"),
    ({"page": "/Annots [<< /Subtype /Widget /MK << /CA ({}) >> >>]"}, "form controls"),
    ({"root": "/AcroForm << /Fields [<< /Kids [<< /V ({}) >>] >>] >>"}, "form controls"),
    ({"root": "/AcroForm << /Fields [<< /Opt [[(1) ({})]] >>] >>"}, "form controls"),
    ({"root": "/Outlines << /First << /Title (1) /Next << /Title ({}) >> >> >>"}, "bookmarks"),
    ({"root": "/StructTreeRoot << /K [<< /S /Figure /Alt ({}) >>] >>"}, "descriptions"),
    (
        {"root": "/Names << /EmbeddedFiles << /Names [(1) << /EF << /F 4 0 R >> >>] >> >>"},
        "attached",
    ),
    ({"trailer": "/Info << /Subject ({}) >>"}, "properties"),
]


def _pdf(pieces, beside):
    content = f"BT /F 9 Tf 9 99 Td ({beside}) Tj ET {pieces.get('content', '')}"
    font = "/Resources << /Font << /F << /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {pieces.get('root', '')} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /Contents 4 0 R {font} {pieces.get('page', '')} >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
    ]
    body, table = "%PDF-1.7\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<< /Size 5 /Root 1 0 R {pieces.get('trailer', '')} >>"
    return f"{body}{table}{trailer}\nstartxref\n{len(body)}\n%%EOF\n".encode()


FORMATS = {"pdf": (_pdf, _PDF)}
