_CUE = "00:00:01.000 --> 00:00:02.000"
_PLACES = {
    "txt": [("{}", ""), ("> {}", ""), ("- {}", ""), ("    {}", ""), ("# {}", ""), ("| {} |", "")],
    "md": [
        ("# {}", ""),
        ("> - {}", ""),
        ("| {} |\n|---|", ""),
        ("[{}](a)", ""),
        ("![{}](a)", ""),
        ("[^1]: {}", ""),
        ('[a](b "{}")', "title"),
        ('![a](b "{}")', "title"),
        ('[a]: b "{}"', "title"),
        ("<div>{}</div>", "HTML"),
        ('A <abbr title="{}">b</abbr>', "HTML"),
        ("<!-- {} -->", "comment|HTML"),
        ("---\ntitle: {}\n---", "front matter"),
        ("::: tip {}\nA\n:::", "container"),
        ('!!! note "{}"\n    A', "container"),
        ("*[AB]: {}", "abbreviation"),
        ("[[Page|{}]]", "wiki"),
    ],
    "html": [
        ("<title>{}</title>", ""),
        ('<meta name="description" content="{}">', ""),
        ('<meta property="og:title" content="{}">', "meta"),
        ('<meta name="keywords" content="{}">', "meta"),
        ('<img alt="{}">', ""),
        ('<a title="{}">1</a>', ""),
        ('<input placeholder="{}">', ""),
        ('<input type="submit" value="{}">', ""),
        ('<input type="text" value="{}">', "form|value|field"),
        ('<i aria-description="{}"></i>', "attribute"),
        ('<table summary="{}"></table>', "attribute"),
        ('<select><optgroup label="{}"></select>', "attribute"),
        ("<select><option>{}</select>", ""),
        ("<textarea>{}</textarea>", "text ?area|form"),
        ("<noscript>{}</noscript>", "noscript"),
        ("<template>{}</template>", "template"),
        ("<pre>{}</pre>", "pre"),
        ("<svg><text>{}</text></svg>", "SVG|drawing"),
        ("<math><mtext>{}</mtext></math>", "formula|math"),
        ('<iframe srcdoc="{}"></iframe>', "embedded pages"),
        ("<ruby>A<rt>{}</rt></ruby>", "ruby"),
        ("<!-- {} -->", "comment"),
    ],
    "srt": [
        (f"1\n{_CUE}\n{{}}", ""),
        (f"1\n{_CUE}\n[{{}}]", ""),
        (f"1\n{_CUE}\nHello\n\n{{}}", ""),
        (f"1\n{_CUE}\n<{{}}>", "angle brackets"),
        (f"1\n{_CUE} {{}}\n1", "outside cues"),
        (f"{{}}\n\n1\n{_CUE}\n1", "outside cues"),
    ],
    "vtt": [
        (f"WEBVTT\n\n{_CUE}\n<c.loud>{{}}</c>", ""),
        (f"WEBVTT - {{}}\n\n{_CUE}\n1", "header"),
        (f"WEBVTT\n{{}}\n\n{_CUE}\n1", "header"),
        (f"WEBVTT\n\nNOTE {{}}\n\n{_CUE}\n1", "notes"),
        (f"WEBVTT\n\n{_CUE}\n1\n\nNOTE\n{{}}", "notes"),
        (f"WEBVTT\n\n{_CUE}\n1\n\n{{}}", "outside cues"),
        (f"WEBVTT\n\n{{}}\n{_CUE}\n1", "names of cues"),
        (f"WEBVTT\n\n{_CUE}\n<v {{}}>1", "speakers"),
        (f"WEBVTT\n\n{_CUE}\n<ruby>1<rt>{{}}</rt></ruby>", "ruby"),
    ],
}


def _text(piece, beside):
    return f"{piece}\n\n{beside}\n".encode()


def _cues(piece, beside):
    return _text(piece, beside and f"9\n{_CUE}\n{beside}")


FORMATS = {
    ending: (_cues if ending in ("srt", "vtt") else _text, places)
    for ending, places in _PLACES.items()
}
