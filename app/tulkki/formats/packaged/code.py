"""Telling program code from prose by its style and font."""

import re
from collections.abc import Mapping

from tulkki.messages import tr_later

CODE = tr_later("program code")
_STYLE = re.compile(
    r"(?:(?:source|program|inline|html|quell)?code(?:block|listing|sample|snippet|example|inline)?"
    r"|(?:html)?preformatted|verbatim|macro|sourcetext|quelltext|teletype)(?:text)?(?:char)?\d*"
)
_MONOSPACED = re.compile(
    r"courier|consolas|menlo|monaco|lucida console|\bmono(?:space)?\b|\bcode\b", re.IGNORECASE
)
_SYNTAX = re.compile(r"[={}]|\w\((?!s\))|[^\W_]_[^\W_]|\);|^\s+[a-z]+(?: \S+){0,2}$")


def code_styles(styles: Mapping[str, tuple[str, str]]) -> set[str]:
    """Given each style's name and parent: those for code, and those that are based on them."""
    found = {
        key
        for key, (name, _) in styles.items()
        if any(_STYLE.fullmatch(re.sub(r"[\W_]", "", each.lower())) for each in (key, name))
    }
    children: dict[str, list[str]] = {}
    for key, (_, parent) in styles.items():
        children.setdefault(parent, []).append(key)
    waiting = list(found)
    while waiting:
        heirs = children.pop(waiting.pop(), [])
        found.update(heirs)
        waiting += heirs
    return found


def is_monospaced(font: str) -> bool:
    return _MONOSPACED.search(font) is not None


def has_syntax(text: str) -> bool:
    """A monospaced font alone proves nothing: letters and screenplays are typed in one too."""
    return _SYNTAX.search(text) is not None
