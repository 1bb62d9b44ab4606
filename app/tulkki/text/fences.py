"""The blocks of a plain text that are no prose: fenced code and displayed formulas."""

from collections.abc import Iterator, Sequence

import regex

from tulkki.languages.scripts import has_letters
from tulkki.text.scholarly import MATH_ENVIRONMENT

_FENCE = regex.compile(r"[\s>]*+(?P<rule>`{3,}+|~{3,}+) *+(?P<language>[^`~]*+)$")
_LANGUAGE = regex.compile(r"[a-z][\w+#.-]*(?: .*=.*)?|\{.*\}|(?i:c|r|sql|json|html|xml|python)")
_CODE = regex.compile(r"[={}_\\|]|\w\(|;$|^\s*[$#] | --?[a-z]|^\s*[a-z][\w ./:-]*[\w:/]$")
_FORMULA_START = regex.compile(rf"\s*+(?:\$\$|\\\[|\\begin\{{(?P<name>{MATH_ENVIRONMENT})\}})")
_LONGEST_FORMULA = 60  # lines
_PROSE = regex.compile(r"\p{L}{2,}[,.]? \p{L}{2,}[,.]? \p{L}{2,}[,.]? \p{L}{2,}")
_TEX_TEXT = regex.compile(r"\\\w+\{[^{}]*\}")


def copied_lines(lines: Sequence[str]) -> set[int]:
    return {number for block in (*_code(lines), *_formulas(lines)) for number in block}


def may_open_block(lines: Sequence[str], most: int) -> bool:
    """Whether one of the last `most` lines starts a block that later lines may close."""
    closed = copied_lines(lines)
    recent = (lines[n] for n in range(max(0, len(lines) - most), len(lines)) if n not in closed)
    return any(_FENCE.match(line) or _opens_formula(line) for line in recent)


def _opens_formula(line: str) -> bool:
    start = _FORMULA_START.match(line)
    return start is not None and _closing(start) not in line[start.end() :]


def _closing(start: regex.Match[str]) -> str:
    return {"$$": "$$", "\\[": "\\]"}.get(start[0].strip(), f"\\end{{{start['name']}}}")


def _code(lines: Sequence[str]) -> Iterator[range]:
    first, opening = 0, None
    for number, line in enumerate(lines):
        if not (fence := _FENCE.match(line)):
            continue
        if opening and not fence["language"] and fence["rule"].startswith(opening["rule"]):
            if _holds_code(opening, lines[first + 1 : number]):
                yield range(first, number + 1)
                opening = None
                continue
        elif opening and _is_sure(opening):
            continue  # a fence inside another
        first, opening = number, fence


def _is_sure(fence: regex.Match[str]) -> bool:
    return fence["rule"][0] == "`" or _LANGUAGE.fullmatch(fence["language"]) is not None


def _holds_code(fence: regex.Match[str], body: Sequence[str]) -> bool:
    """Writers also part scenes and underline headings with tildes, so those need evidence."""
    is_set_off = bool(body) and not body[0].strip() and not body[-1].strip()
    if _is_sure(fence) and (fence["language"] or not is_set_off):
        return True
    written = [line for line in body if has_letters(line)]
    if is_set_off and any(_PROSE.search(line) for line in written):
        return False
    return not fence["language"] and 2 * sum(bool(_CODE.search(e)) for e in written) > len(written)


def _formulas(lines: Sequence[str]) -> Iterator[range]:
    """Those of several lines. One within a line is protected like a word."""
    after = 0
    for first, line in enumerate(lines):
        if first < after or not (start := _FORMULA_START.match(line)):
            continue
        if (closing := _closing(start)) in line[start.end() :]:
            continue
        for last in range(first + 1, min(len(lines), first + _LONGEST_FORMULA)):
            if not start["name"] and _PROSE.search(_TEX_TEXT.sub("", lines[last])):
                break
            if closing in lines[last]:
                # Prose may follow on the closing line.
                after = last + 1
                yield range(first, last if has_letters(lines[last].split(closing)[-1]) else after)
                break
