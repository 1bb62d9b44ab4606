"""Rules for markdown-it that read the blocks which common dialects add to CommonMark.

They yield no tokens for the markers, which therefore stay as they are, each on its own line.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from tulkki.formats.web.phrases import has_phrase
from tulkki.messages import tr

_CALLOUT = re.compile(r"\[![\w|-]{1,64}\][+-]?(?![(\[])(?P<title>.*)")
_ADMONITION = re.compile(
    r"""(?:(?:!!!|\?\?\?\+?) ?[\w-]+(?: [\w-]+){0,4}|===[+!]{0,2}) +(["'])(?P<quoted>.*)\1"""
    r"|(?:!!!|\?\?\?\+?) ?[\w-]+(?: inline(?: end)?| (?P<title>.*))?"
)
_CONTAINER = re.compile(
    r":{3,}+ *+(?:[\w.-]++|\{[^{}]*+\})?(?:\[(?P<quoted>.*)\])?"
    r"(?: *+\{[^{}]*+\})?(?: *+:*+| (?P<title>.*))"
    r"|/{3,}+(?: *+[\w-]++(?: *+\|(?P<named>.*))?)?"
)
_KEPT_LINE = re.compile(
    r"\{%(?:(?!%\}).)*+%\}|\{\{[<%][^{}]*+\}\}|\{:[^{}]*+\}|\[TOC\]|\[toc\]|--8<--.*"
    r"|(?P<abbreviation>\*\[[^\]]++\]:.*)"
)
_OPTION = re.compile(r":[\w-]+:(?: .*)?")
_DEFINITION = re.compile(r"\[\^[^\]\s]{1,64}\]:[ \t]*|:[ \t]+(?=\S)")
_INDENT = 4


def add_block_rules(parser: MarkdownIt) -> None:
    """What they leave untranslated is named in a token of the type "skipped"."""
    interrupted = ["paragraph", "reference", "blockquote", "list"]
    for rule in (_callout, _admonition, _marker_line, _definition):
        parser.block.ruler.before("hr", rule.__name__, rule, {"alt": interrupted})


def _line(state: StateBlock, number: int) -> str:
    if state.is_code_block(number):
        return ""
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _push_title(state: StateBlock, number: int, match: re.Match[str]) -> None:
    if title := next(filter(None, match.groupdict().values()), "").strip():
        token = state.push("inline", "", 0)
        token.content, token.map = title, [number, number + 1]
    if has_phrase(match[0].replace(title, "")):
        state.push("skipped", "", 0).content = tr("options of containers")
    state.line = number + 1


def _read_indented(state: StateBlock, start: int, end: int) -> None:
    state.push("indented_open", "", 1)
    state.blkIndent += _INDENT
    state.md.block.tokenize(state, start, end)
    state.blkIndent -= _INDENT
    state.push("indented_close", "", -1)


def _callout(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if silent or not state.tokens or state.tokens[-1].type != "blockquote_open":
        return False
    if match := _CALLOUT.fullmatch(_line(state, start)):
        _push_title(state, start, match)
        state.push("marker", "", 0)
    return match is not None


def _admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    match = _ADMONITION.fullmatch(_line(state, start))
    if match and not silent:
        _push_title(state, start, match)
        outside = (
            number
            for number in range(start + 1, end)
            if state.sCount[number] < state.blkIndent + _INDENT and not state.isEmpty(number)
        )
        last_line, state.lineMax = state.lineMax, next(outside, end)  # no line joins it lazily
        _read_indented(state, start + 1, state.lineMax)
        state.lineMax = last_line
    return match is not None


def _marker_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = _line(state, start)
    container, kept = _CONTAINER.fullmatch(line), _KEPT_LINE.fullmatch(line)
    if container and not silent:
        _push_title(state, start, container)
        while state.line < end and _OPTION.fullmatch(option := _line(state, state.line)):
            if has_phrase(option):
                state.push("skipped", "", 0).content = tr("options of containers")
            state.line += 1
    elif kept and not silent:
        state.line = start + 1
        if kept["abbreviation"]:
            state.push("skipped", "", 0).content = tr("definitions of abbreviations")
        elif has_phrase(line.partition('"')[2]):
            state.push("skipped", "", 0).content = tr("text in template tags")
    return bool(container or kept)


def _definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Of a footnote or a term. What follows the marker is read as if it were indented."""
    match = _DEFINITION.match(_line(state, start))
    if match and not silent:
        before = state.bMarks[start], state.tShift[start], state.sCount[start]
        state.bMarks[start] += state.tShift[start] + match.end()
        state.tShift[start], state.sCount[start] = 0, state.blkIndent + _INDENT
        _read_indented(state, start, end)
        state.bMarks[start], state.tShift[start], state.sCount[start] = before
    return match is not None
