"""One glossary entry as text, in a file or in the editor."""

import re
import unicodedata
from collections.abc import Iterable

from tulkki.store.glossaries import MAX_FORMS, MAX_TERM_CHARS, Entry, merged
from tulkki_engine import InputError

KEEP = "do not translate"
KEEP_WORDS = {KEEP, "don't translate", "don’t translate", "dnt", "(keep)"}
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-Z/0]{3,8}[!?]|N/A|NV)|Err:\d{3}")


class IncompleteEntry(InputError):
    """A term or its translation is missing, which need not stop the rest of a file."""

    def __init__(self, message: str, lack: str) -> None:
        super().__init__(message)
        self.lack = lack
        """What is wrong, without the user's words."""


def written_forms(entry: Entry) -> str:
    return forms_text(entry.forms) or KEEP


def forms_text(forms: Iterable[str]) -> str:
    return " | ".join(forms)


def entry_from(term: str, *cells: str) -> Entry:
    term = tidy(term)
    parts = [
        part
        for cell in cells
        for part in ([term] if tidy(cell) == term else map(tidy, re.split(r"[|;\r\n]", cell)))
        if part
    ]
    if not term:
        shown = _quoted(parts[0]) if parts else "it"
        raise IncompleteEntry(f"there is no term for {shown}", "no term")
    if not parts:
        raise IncompleteEntry(
            f"{_quoted(term)} has no translation; give one, or write '{KEEP}'", "no translation"
        )
    if broken := next(filter(_SPREADSHEET_ERROR.fullmatch, [term, *parts]), None):
        raise IncompleteEntry(
            f"{broken} is a spreadsheet's error value, not a word", "a spreadsheet's error value"
        )
    forms = tuple(term if part.casefold() in KEEP_WORDS else part for part in parts)
    return within_limits(merged([Entry(term, forms)])[0])


def within_limits(entry: Entry) -> Entry:
    if max(map(len, [entry.term, *entry.forms])) > MAX_TERM_CHARS or len(entry.forms) > MAX_FORMS:
        limits = f"{MAX_TERM_CHARS} characters or {MAX_FORMS} forms"
        raise InputError(f"{_quoted(entry.term)} is over the limit of {limits}")
    return entry


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\xad]", "", text)).split())


def _quoted(text: str) -> str:
    return f"'{text[:40]}…'" if len(text) > 40 else f"'{text}'"
