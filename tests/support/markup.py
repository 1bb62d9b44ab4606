"""Stand-ins for a model, whose alignment is known, and the parsed structure of Markdown."""

import codecs
import re

import numpy as np
from markdown_it import MarkdownIt

from tests.support.files import opened, texts

WORD = re.compile(r"\{_\d+\}|[^\W\d_]+")


def same_length(words):
    return [(number, codecs.encode(word, "rot13")) for number, word in enumerate(words)]


def reordered(words):
    """Backwards, with long words made shorter and short ones longer."""
    changed = [word[:3] if len(word) > 4 else word + "en" for _, word in same_length(words)]
    return list(enumerate(changed))[::-1]


def chinese(words):
    return [(number, "汉字词"[: 1 + len(word) % 3]) for number, word in enumerate(words)][::-1]


def translate(model, source):
    """The model gives new words for the old ones' places, each with the number of its origin."""
    matches, gaps = list(WORD.finditer(source)), WORD.split(source)
    if model is chinese:
        gaps = [
            gap.replace(" ", "").translate(str.maketrans('.,:()"', "。，：（）“")) for gap in gaps
        ]
    edges = [0, *(edge for match in matches for edge in match.span()), len(source)]
    pieces = [(gaps[0], 0, edges[1])]
    for place, (number, word) in enumerate(model([match[0] for match in matches])):
        old = matches[number]
        pieces.append((old[0] if old[0][0] == "{" else word, *old.span()))
        pieces.append((gaps[place + 1], *edges[2 * place + 2 : 2 * place + 4]))
    origins = [a + n * (b - a) // len(text) for text, a, b in pieces for n in range(len(text))]
    return "".join(text for text, _, _ in pieces), np.eye(len(source), dtype=np.float32)[origins]


def translated(name, source, model=same_length):
    document = opened(name, source.encode(), target="zh" if model is chinese else "de")
    results = [translate(model, text) for text in texts(document)]
    return document.render([text for text, _ in results], lambda n: results[n][1]).decode()


def structure(markdown):
    """Every block in order. Within one, every element with those around it, in any order."""
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    return [
        sorted(_elements(token.children, ()))
        if token.type == "inline"
        else (token.type, token.tag, token.attrs, token.info, token.content, token.hidden)
        for token in tokens
    ]


def _elements(tokens, around):
    for token in tokens or ():
        if token.nesting == -1:
            around = around[:-1]
        elif token.type not in ("text", "text_special", "softbreak"):
            content = "" if token.type == "image" else token.content
            path = (*around, (token.type, str(token.attrs), content))
            yield path
            yield from _elements(token.children, path)
            if token.nesting == 1:
                around = path
