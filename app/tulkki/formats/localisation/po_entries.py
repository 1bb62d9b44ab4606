"""The entries of a gettext catalogue, and where each of their parts stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tulkki.messages import tr
from tulkki_engine import InputError

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_KEYWORD = re.compile(
    r'\s*(msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d+\s*\])?|domain)(?=[\s"]|$)'
)
_STRINGS = re.compile(r'(?:\s*+"(?:[^"\\]++|\\.)*+")*+(?=\s*+(?:#.*)?$)')
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"(?:\\[0-7]{1,3}|\\x[\dA-Fa-f]{1,2})+|\\(.)")
_MEANINGS = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPES = {0: "", 4: ""} | {ord(sign): f"\\{letter}" for letter, sign in _MEANINGS.items()}


@dataclass
class PoEntry:
    """A message and its translations."""

    comments: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    strings: dict[str, str] = field(default_factory=dict)
    """By keyword."""
    flags_start: int | None = None
    """Just after its last `#,`."""
    start: int | None = None
    """Of what follows the flags: the previous message, the context or the message."""
    translation_start: int = 0
    end: int = 0

    @property
    def translations(self) -> list[str]:
        return [text for keyword, text in self.strings.items() if keyword.startswith("msgstr")]

    @property
    def is_header(self) -> bool:
        return not self.strings["msgid"] and "msgctxt" not in self.strings


def read_entries(text: str) -> Iterator[PoEntry]:
    entry, keyword, parts, number = PoEntry(), "", dict[str, list[str]](), 0
    for number, match in enumerate(_LINE.finditer(text), 1):
        line, named = match[1].strip(), _KEYWORD.match(match[1])
        if not line:
            continue
        is_next = line[0] == "#" or (named and not named[1].startswith("msgstr"))
        if is_next and keyword.startswith("msgstr"):
            yield _finished(entry, parts, number)
            entry, keyword, parts = PoEntry(), "", {}
        if line.startswith("#~") or (named and named[1] == "domain"):
            entry = PoEntry()  # the comments so far were an obsolete entry's
        elif line[0] == "#":
            _add_comment(entry, line, match)
        else:
            strings = _STRINGS.match(match[1], named.end() if named else 0)
            if not strings or not (named or keyword) or (named and named[1] in parts):
                raise InputError(
                    tr("it is damaged: line {number} is not part of a PO entry", number=number)
                )
            if named:
                if named[1].startswith("msgstr") and not keyword.startswith("msgstr"):
                    entry.translation_start = match.start()
                keyword = named[1]
            parts.setdefault(keyword, []).extend(_STRING.findall(strings[0]))
            entry.start = match.start() if entry.start is None else entry.start
            entry.end = match.start() + strings.end()
    if parts:
        yield _finished(entry, parts, number)


def written(keyword: str, text: str, line_end: str) -> str:
    """With a line for each of the text's own, as gettext writes it."""
    lines = [f'"{line.translate(_ESCAPES)}"' for line in re.findall(r"[^\n]*\n|[^\n]+", text)]
    return f"{keyword} " + line_end.join(lines if len(lines) == 1 else ['""', *lines])


def _add_comment(entry: PoEntry, line: str, match: re.Match[str]) -> None:
    if line.startswith("#,"):
        entry.flags += [flag.strip() for flag in line[2:].split(",")]
        entry.flags_start = match.start() + match[1].index("#,") + 2
    elif line.startswith("#|"):
        entry.start = match.start() if entry.start is None else entry.start
    elif not line.startswith("#:"):
        entry.comments.append(line)


def _finished(entry: PoEntry, parts: dict[str, list[str]], line: int) -> PoEntry:
    entry.strings = {name: "".join(map(_unescaped, each)) for name, each in parts.items()}
    if "msgid" not in parts or not entry.translations:
        raise InputError(
            tr("it is damaged: the entry before line {line} lacks msgid or msgstr", line=line)
        )
    return entry


def _unescaped(string: str) -> str:
    def meaning(match: re.Match[str]) -> str:
        if match[1]:
            return _MEANINGS.get(match[1], match[1])
        numbers = match[0].split("\\")[1:]
        data = bytes((int(n[1:], 16) if n[0] == "x" else int(n, 8)) & 255 for n in numbers)
        return data.decode("utf-8", "replace")

    return _ESCAPE.sub(meaning, string)
