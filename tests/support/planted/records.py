"""Formats that are a list of records: tables, catalogues of messages and scripts."""

_ROWS = [
    ("Text,Count\n{},1", ""),
    ('Text,Count\n"{}",1', ""),
    ("{},,\nText,Count\n1,1", ""),
    ("Text,Count\n1,1,{}", ""),
    ("Text,Count\n<p>{}</p>,1", ""),
    ("Text,Key\n1,{}", "column Key"),
]
_EMPTY = 'msgid "1"\nmsgstr ""'
_PO = [
    ('msgid "{}"\nmsgstr ""', ""),
    ('msgctxt "a"\nmsgid ""\n"{}"\nmsgstr ""', ""),
    ('msgid "1"\nmsgid_plural "{}"\nmsgstr[0] ""\nmsgstr[1] ""', ""),
    ('msgid "{}"\nmsgid_plural "2"\nmsgstr[0] ""\nmsgstr[1] ""', ""),
    ('msgid "1"\nmsgid_plural "{}"\nmsgstr[0] "1"\nmsgstr[1] ""', "partly"),
    ('msgid "<img alt=\'{}\'>"\nmsgstr ""', "markup"),
    (f"#. {{}}\n{_EMPTY}", "comments"),
    (f"# {{}}\n{_EMPTY}", "comments"),
]
_UNIT = '<trans-unit id="1"><source>{}</source></trans-unit>'
_XLIFF = [
    (_UNIT, ""),
    (f"<group><bin-unit>{_UNIT}</bin-unit></group>", ""),
    (_UNIT.format('<g id="1">{}</g>'), ""),
    (_UNIT.format("<![CDATA[{}]]>"), ""),
    (_UNIT.format('<ph id="1">a<sub>{}</sub></ph>'), "inline codes"),
    (_UNIT.replace("id=", 'translate="no" id='), "marked"),
    (_UNIT.replace("id=", 'approved="yes" id='), "locked"),
    ("<group><note>{}</note></group>", "notes"),
]
_DIALOGUE = "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,"
_ASS = [
    (_DIALOGUE + "{}", ""),
    (_DIALOGUE + r"{\p1}m 0 0 l 1 1{\p0}{}", ""),
    (_DIALOGUE + "1{{}}", "comments"),
    (_DIALOGUE.replace("Dialogue", "Comment") + "{}", "comments"),
    (_DIALOGUE.replace("Default,", "Default,{}") + "1", "speakers"),
    (_DIALOGUE.replace("0,,", "0,fx,") + "{}", "karaoke"),
    (f"Title: {{}}\n{_DIALOGUE}1", "title"),
]


def _csv(piece, beside):
    return f"{piece}\n{beside},2\n".encode()


def _tsv(piece, beside):
    return _csv(piece, beside).replace(b",", b"\t")


def _po(piece, beside):
    return f'{piece}\n\nmsgid "{beside or 3}"\nmsgstr ""\n'.encode()


def _xliff(piece, beside):
    body = f"<body>{piece}{_UNIT.format(beside)}</body>"
    return f'<xliff version="1.2"><file>{body}</file></xliff>'.encode()


def _ass(piece, beside):
    return f"{piece}\n{_DIALOGUE}{beside}\n".encode()


FORMATS = {
    "csv": (_csv, _ROWS),
    "tsv": (_tsv, _ROWS),
    "po": (_po, _PO),
    "xlf": (_xliff, _XLIFF),
    "ass": (_ass, _ASS),
    "ssa": (_ass, _ASS[:1]),
}
