"""What papers and encyclopedias put into prose: citation marks, formulas and TeX commands."""

from collections.abc import Iterator

import regex

MATH_ENVIRONMENT = (
    r"(?:equation|align(?:at|ed)?|gather|multline|eqnarray|(?:display)?math|split|cases|array"
    r"|[pbvBV]?matrix|verbatim|lstlisting|minted|tikzpicture)\*?"
)
"""The names of the TeX environments that hold no prose."""

_NUMBER = r"\d{1,4}[a-z]?"
CITATION = regex.compile(
    rf"""(?:\[(?:
        {_NUMBER}(?:\ ?[,;，–-]\ ?(?:pp?\.\ ?|S\.\ ?)?{_NUMBER}){{0,20}}
        |\^[\w-]{{1,40}}|(?:[a-zA-Zα-ω]|[ivx]{{2,4}}|[*†‡])(?!\]\p{{Ll}})          # not [t]he
        |(?i:notes?|nota|nb|fn|n|ref|anm|прим|注釈?|註|주)\.?\ ?\d{{1,3}}
        |\p{{Lu}}[\p{{L}}+]{{1,20}}\d\d|\p{{Lu}}[\p{{L}}\ .&-]{{1,40}},?\ (?:19|20)\d\d[a-z]?
        |(?:citation|clarification|page|better\ source|verification)\ needed|(?:who|when|which)\?
        |edit|sic|réf\.\ nécessaire|cita\ requerida|senza\ fonte|要出典|来源请求|來源請求
    )\])++""",
    regex.VERBOSE,
)
# After these a citation is part of the sentence: "as shown in [3]".
_NEEDS_OBJECT = regex.compile(
    r"(?<=\b(?i:in|by|see|of|from|and|to|with|as|siehe|von|und|dans|par|voir|et|en|por|в) )"
)
_FORMULA = regex.compile(
    rf"""\$\$(?!\$|\ \p{{L}}{{2,}}\ )[^$]{{1,2000}}+\$\$(?!\$)
    # Pandoc's rule, by which "$5 and $10" is no formula.
    |(?<![A-Za-z\d\\$])\$(?![\s$]|\d[\d.,]*+[kKmM]?[,;)]?\ \(?\p{{L}}{{2}})[^$\n]{{1,500}}+
        (?<![\s\\(])\$(?![\d$])
    |(?<![\w$])\$\ (?!\d)(?=[^$\n]{{0,500}}?[\\^_=])[^$\n]{{1,500}}+(?<=\D\ |[=^_]\ ?\d+\ )\$
        (?!\ ?\d)
    |\\\((?:[^\\]|\\[^()]){{1,2000}}+\\\)|\\\[(?:[^\\]|\\\\|\\[^][]){{1,2000}}+\\\]
    |\\begin\{{(?P<name>{MATH_ENVIRONMENT})\}}
        (?:(?!\\(?:begin|end)\{{(?P=name)\}}).){{0,2000}}+\\end\{{(?P=name)\}}
    |\\verb(?P<edge>[^\w\s]).{{1,200}}?(?P=edge)""",
    regex.VERBOSE | regex.DOTALL,
)
_OPTION = r"(?:\[[^][\n]{0,100}\])"
_ARGUMENT = r"(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,100}+\}){0,200}+\}){0,300}+\})"
_COMMAND = regex.compile(
    rf"""(?P<mark>
        # Only the braces are kept of these, since they hold prose.
        \\(?:emph|text(?:bf|it|sc|sl|sf|rm)|underline|footnote|caption|title|chapter|part
            |(?:sub){{0,2}}(?:section|paragraph))\*?{_OPTION}?\{{
        |\\(?:label|index|begin|end|[hv]space)\*?{_ARGUMENT}(?:{_OPTION}|{_ARGUMENT}){{0,3}}
        |\\(?:item|noindent|par|newline|centering|maketitle|l?dots)\b{_OPTION}?
        |(?<!\\)\\\\(?!\S)|[{{}}]
    )
    |~?\\(?P<name>[A-Za-z]{{1,40}}+)\*?{_OPTION}{{0,2}}{_ARGUMENT}{{1,4}}
    |(?<![\w\\])\\(?![nrtNh]\p{{Lu}})[A-Za-z]{{2,40}}\b|\\[%&$\#_]""",
    regex.VERBOSE,
)


def scholarly_marks(text: str) -> Iterator[tuple[int, int, bool]]:
    """Start, end, and whether the sentence's grammar needs something in its place."""
    for match in CITATION.finditer(text):
        yield *match.span(), _is_object(text, *match.span())
    yield from ((*match.span(), True) for match in _FORMULA.finditer(text))
    for match in _COMMAND.finditer(text):
        if "cite" in (match["name"] or "") and match["name"] not in ("citet", "textcite"):
            yield *match.span(), _is_object(text, *match.span())
        else:
            yield *match.span(), not match["mark"]


def _is_object(text: str, start: int, end: int) -> bool:
    if start == 0:  # "[3] shows it", but not "[3] Smith, A."
        return text[end : end + 2].strip().islower()
    return _NEEDS_OBJECT.match(text, start) is not None
