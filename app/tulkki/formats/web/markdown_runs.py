"""A paragraph of Markdown as runs. markdown-it parses it, and our rules note where things stand."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

import regex
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tulkki.formats.runs import Role, Run, Style, Wrapper, check_depth
from tulkki.formats.web import html_tokens
from tulkki.formats.web.html_elements import Element, element_of, elements_of
from tulkki.formats.web.html_prose import text_attributes, untranslated
from tulkki.formats.web.phrases import has_phrase
from tulkki.languages.scripts import UNSPACED, WIDE_MARKS, has_letters
from tulkki.messages import tr
from tulkki.text.appearance import look_of_tag

_Rule = Callable[[StateInline, bool], bool]

_ADDRESS = r"(?<![A-Za-z0-9])(?:https?://|www\.)"
_NOT_IN_ADDRESS = rf"\s<>\[\]*`{UNSPACED}{WIDE_MARKS}"
_TEXT_END = re.compile(rf"[\n!$&*:<\[\\\]_`{{~]|{_ADDRESS}|\Z")
_DIALECTS = regex.compile(
    rf"(?P<word>{_ADDRESS}[^{_NOT_IN_ADDRESS}]{{0,2000}}[^{_NOT_IN_ADDRESS}.,;:!?)_~\\]"
    r"|\$\$(?s:.{1,2000}?)\$\$|\$(?=[^\s\d$])[^$\n]{1,300}(?<=\S)\$"
    r"|!?\[\[[^\[\]\n]{1,200}+\]\](?![(\[])|\[-?@[^\[\]\n]{1,200}+\](?![(\[])"
    r"|\{\{[^{}\n]{1,300}+\}\}|\{%[^{}\n]{1,300}%\}|(?<![\w:]):[a-z][a-z0-9_+-]{1,40}+:(?!\w))"
    r"|(?P<break>\A\[[ xX]\][ \t])"
    r"|(?P<mark>\[\^[^\[\]\s]{1,64}+\](?!\()|\{(?::| ?[#.][A-Za-z_])[^{}\n]{0,200}+\})"
)
_START_TAG = re.compile(r"<([A-Za-z][\w-]{0,40})(?:\s[^<>]{0,500})?>")
_LONGEST_ELEMENT = 2000
_ROLES = {"word": Role.WORD, "code_inline": Role.WORD, "break": Role.BREAK, "mark": Role.MARK}


def add_inline_rules(parser: MarkdownIt) -> None:
    ruler = parser.inline.ruler
    ruler.at("text", _text)
    ruler.before("text", "dialects", _located(_dialects))
    ruler.before("html_inline", "kept_element", _located(_kept_element))
    ruler.at("backticks", _located(rules_inline.backtick))
    ruler.at("autolink", _located(_autolink))
    for name in ("newline", "escape", "link", "image", "html_inline"):
        ruler.at(name, _located(getattr(rules_inline, name)))


def _located(rule: _Rule) -> _Rule:
    """Notes on the rule's last token where it began and ended, and where a link's text ended."""
    is_link = rule in (rules_inline.link, rules_inline.image)

    def located(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if is_link and state.html_terminator_last("]") < start:  # spares a search at every [
            return False
        if not rule(state, silent):
            return False
        if len(state.tokens) > count:
            meta = state.tokens[-1].meta
            meta["span"] = start, state.pos
            if is_link:
                bracket = state.src.index("[", start)
                meta["text"] = bracket + 1, state.md.helpers.parseLinkLabel(state, bracket)
        return True

    return located


def _text(state: StateInline, silent: bool) -> bool:
    """Like markdown-it's own rule, but it also stops at a bare address."""
    found = _TEXT_END.search(state.src, state.pos, state.posMax)
    if not found or found.start() == state.pos:
        return False
    if not silent:
        state.append_pending(state.src[state.pos : found.start()])
    state.pos = found.start()
    return True


def _dialects(state: StateInline, silent: bool) -> bool:
    if match := _DIALECTS.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push(match.lastgroup or "", "", 0)
        state.pos = match.end()
    return match is not None


def _autolink(state: StateInline, silent: bool) -> bool:
    found = rules_inline.autolink(state, True)
    if found and not silent:
        state.push("word", "", 0)
    return found


def _kept_element(state: StateInline, silent: bool) -> bool:
    """An HTML element whose text is not translated, such as <kbd>."""
    if not (tag := _START_TAG.match(state.src, state.pos, state.posMax)):
        return False
    rest = state.src[tag.end() : min(tag.end() + _LONGEST_ELEMENT, state.posMax)]
    if f"</{tag[1]}>" not in rest:
        return False
    element = element_of(next(html_tokens.tokenize(tag[0])), Element(""), rest.partition("<")[0])
    if element.is_translated:
        return False
    depth = 1
    for match in re.finditer(rf"<{tag[1]}[\s>]|(</{tag[1]}>)", rest):
        depth += -1 if match[1] else 1
        if depth == 0:
            if not silent:
                is_mark = element.kept_as in ("icon", "svg", "rt", "rp")
                state.push("mark" if is_mark else "word", "", 0)
            state.pos = tag.end() + match.end()
            return True
    return False


class MarkdownParagraph:
    """`line_ends` is what stood between its lines, with the marks of the containers around it."""

    def __init__(self, content: str, line_ends: Sequence[str], tokens: Sequence[Token]) -> None:
        self._content, self._line_ends = content, line_ends
        self._breaks = [match.start() for match in re.finditer("\n", content)]
        self.skipped: list[str] = []
        self.runs = list(self._runs(tokens, (), 0))

    def _written(self, start: int, end: int) -> str:
        ends = iter(range(bisect_left(self._breaks, start), len(self._breaks)))
        return re.sub("\n", lambda _: self._line_ends[next(ends)], self._content[start:end])

    def _runs(self, tokens: Sequence[Token], style: Style, offset: int) -> Iterator[Run]:
        link_ends = (token for token in tokens if token.type == "link_close")
        for index, token in enumerate(tokens):
            if has_letters(str(token.attrs.get("title", ""))):
                self.skipped.append(tr("link titles"))
            if token.type in ("text", "text_special"):
                if token.content:
                    yield Run(token.content, style)
            elif token.type == "softbreak":
                yield Run(" ", style)
            elif token.type == "image":
                inner = check_depth((*style, self._link(token, offset)))
                start = offset + token.meta["text"][0]
                yield from self._runs(token.children or (), inner, start)
                if not token.children:
                    yield Run("", inner, Role.MARK, "")
            elif token.type == "link_open":
                style = check_depth((*style, self._link(next(link_ends), offset)))
                if tokens[index + 1].type == "link_close":
                    yield Run("", style, Role.MARK, "")
            elif token.nesting == 1:
                emphasis = Wrapper(
                    object(), (token.markup, token.markup), "emphasis", look_of_tag(token.tag)
                )
                style = check_depth((*style, emphasis))
            elif token.nesting == -1:
                style = style[:-1]
            else:
                yield self._kept(token, style, offset)

    def _link(self, token: Token, offset: int) -> Wrapper:
        start, end, first, last = (offset + n for n in (*token.meta["span"], *token.meta["text"]))
        closer = self._written(last, end)
        if closer in ("]", "][]"):  # its text is its label, and is about to change
            closer = f"][{self._written(first, last)}]"
        return Wrapper(object(), (self._content[start:first], closer), "link")

    def _kept(self, token: Token, style: Style, offset: int) -> Run:
        start, end = (offset + n for n in token.meta["span"])
        written = self._written(start, end)
        if token.type == "hardbreak":
            return Run("", style, Role.BREAK, written if written[0] == "\\" else "  " + written)
        if written.startswith("<") and token.type != "word" and has_html_prose(written):
            self.skipped.append(tr("text in HTML tags"))
        elif written.startswith(("[[", "![[")) and has_letters(written.partition("|")[2]):
            self.skipped.append(tr("labels of wiki links"))
        elif written.startswith("{") and has_phrase(written.partition('"')[2]):
            self.skipped.append(tr("text in template tags"))
        is_break = re.match(r"(?i)<br\b", written)
        return Run(
            "", style, Role.BREAK if is_break else _ROLES.get(token.type, Role.MARK), written
        )


def has_html_prose(markup: str) -> bool:
    tokens = list(html_tokens.tokenize(markup))
    elements = elements_of(tokens)
    return any(untranslated(tokens, elements)) or any(
        (token.kind == "text" and element.is_translated and has_letters(token.text))
        or any(has_letters(token.attributes[name]) for name in text_attributes(token))
        for token, element in zip(tokens, elements, strict=True)
        if not element.is_refused
    )
