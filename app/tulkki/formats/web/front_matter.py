"""The settings that a site generator reads from the top of a page."""

import re

from tulkki.formats.web.phrases import has_phrase

_OPENING = re.compile(r"\s*(---|\+\+\+|;;;)(ya?ml|toml|json|js)?[ \t]*\n")
_KEY = re.compile(r"""(?:"[^"]*"|'[^']*'|[\w$@<][^\s:]*(?: [^\s:]+){0,2}) *:(?!//)|[\w.-]+ *=""")
_OTHER_YAML = re.compile(r"""[\s#{}\[\]"'?:]|-(?: |$)|$""")
_UNFENCED = re.compile(
    r'\{\s*"[^"\n]*"\s*:(?:[^\n]*\}|(?s:.*?)\n\})[ \t]*$'  # Hugo's JSON
    r"|(?=(?i:title|authors?|date|slug):)(?:[\w-]+:.*\n(?:[ \t]+\S.*\n)*+){2,}+$"  # MultiMarkdown
    r"|(?:% .*\n){1,3}$",  # Pandoc's title block
    re.MULTILINE,
)
_SHOWN = re.compile(
    r"(?i)(?:title|description|summary|excerpt|abstract|caption|label)[\"']? ?[:=][ \"']*[^\W\d]"
    r"|\A% "
)


def front_matter(text: str) -> str:
    """The start of the text that is front matter, if any."""
    same_length = text.replace("\r\n", " \n").replace("\r", "\n")
    if not (opening := _OPENING.match(same_length)):
        unfenced = _UNFENCED.match(re.sub(r"(?m)^ \n", "\n\n", same_length))
        return text[: len(unfenced[0].rstrip())] if unfenced else ""
    fence = re.compile(rf"^(?:{re.escape(opening[1])}|\.\.\.)(?=[ \t]*$)", re.MULTILINE)
    if not (closing := fence.search(same_length, opening.end())):
        return ""
    lines = same_length[opening.end() : closing.start()].split("\n")
    is_sure = opening[1] != "---" or opening[2]
    return text[: closing.end()] if is_sure or _are_settings(lines) else ""


def has_prose(settings: str) -> bool:
    return has_phrase(settings) or _SHOWN.search(settings) is not None


def _are_settings(lines: list[str]) -> bool:
    """By their shape, as much real front matter is not valid YAML. Slides also begin with ---."""
    if not all(_KEY.match(line) or _OTHER_YAML.match(line) for line in lines):
        return False
    keys = [line for line in lines if _KEY.match(line.lstrip(" {"))]
    if any(line.startswith("#") for line in lines):  # a comment, or a slide's heading
        return any(not key[0].isupper() for key in keys)
    return bool(keys) or not "".join(lines).strip()
