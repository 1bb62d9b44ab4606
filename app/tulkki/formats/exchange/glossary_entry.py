"""One glossary entry as text, in a file or in the editor.

Forms are parted by bars, and in a file by semicolons too. A form that would be misread stands in
double quotes. Quotes that are not needed belong to the form.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from tulkki.messages import tr
from tulkki.user.glossary import MAX_FORMS, MAX_TERM_CHARS, GlossaryEntry, merged
from tulkki_engine import InputError

KEEP, EXACT = "do not translate", "exact"
KEEP_WORDS = {KEEP, "don't translate", "don’t translate", "dnt", "(keep)"}
_YES = re.compile(r"exa[ck]t|y(es)?|true|x|1([.,]0+)?|[✓✔]|ja|wahr|oui|vrai|s[ií]|kyllä|tosi")
_NO = re.compile(r"inflect(s|ed)?|no?|false|0([.,]0+)?|[-–—]|nein|falsch|non|faux|ei|epätosi|")
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-Z/0]{3,8}[!?]|N/A|NV)|Err:\d{3}")
_LEFT_OPEN = re.compile(r"[-–—]+|\?+|TBD")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_UP_TO_BAR, _UP_TO_BAR_OR_SEMICOLON = (
    re.compile(rf'"(?:[^"\r\n]|"")*+"(?= *(?:[{ends}]|$))|[^{ends}\s][^{ends}]*')
    for ends in (r"|\r\n", r"|;\r\n")
)


class IncompleteEntry(InputError):
    """A term or its translation is missing, which need not stop the rest of a file."""

    def __init__(self, message: str, lack: str) -> None:
        super().__init__(message)
        self.lack = lack
        """What is wrong, without the user's words."""


def forms_text(forms: Iterable[str], separators: str = "|") -> str:
    return " | ".join(
        '"' + form.replace('"', '""') + '"' if _needs_quotes(form, separators) else form
        for form in forms
    )


def written_forms(entry: GlossaryEntry, separators: str = "|") -> str:
    text = forms_text(entry.forms, separators)
    if text == entry.term and entry.forms != (entry.term,):
        return text + " |"  # the term again would mean that it is kept
    return text or KEEP


def entry_from(term: str, *fields: str) -> GlossaryEntry:
    """From the editor's fields."""
    return _entry(tidy(term), fields, _UP_TO_BAR)


def entry_in_row(term: str, cells: Sequence[str]) -> GlossaryEntry:
    """From a file's cells. A term with a semicolon is likely to have one in its translation."""
    return _entry(tidy(term), cells, _UP_TO_BAR if ";" in term else _UP_TO_BAR_OR_SEMICOLON)


def made_exact(entry: GlossaryEntry, is_exact: bool = True) -> GlossaryEntry:
    """What is not translated needs no switch."""
    return entry._replace(is_exact=is_exact and bool(entry.forms))


def says_exact(cell: str) -> bool:
    text = tidy(cell).casefold()
    if not (_YES.fullmatch(text) or _NO.fullmatch(text)):
        raise InputError(
            tr("{term} does not say whether the term is exact; write yes or no", term=_shown(cell))
        )
    return bool(_YES.fullmatch(text))


def within_limits(entry: GlossaryEntry) -> GlossaryEntry:
    if max(map(len, [entry.term, *entry.forms])) > MAX_TERM_CHARS or len(entry.forms) > MAX_FORMS:
        raise InputError(
            tr(
                "{term} is over the limit of {characters} characters or {forms} forms",
                term=_shown(entry.term),
                characters=MAX_TERM_CHARS,
                forms=MAX_FORMS,
            )
        )
    return entry


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\xad]", "", text)).split())


def _entry(term: str, cells: Sequence[str], part: re.Pattern[str]) -> GlossaryEntry:
    _refuse_error_value(term)
    forms = tuple(form for cell in dict.fromkeys(cells) for form in _forms(term, cell, part))
    if not term:
        cause = (
            tr("there is no term for {term}", term=_shown(forms[0]))
            if forms
            else tr("there is no term for it")
        )
        raise IncompleteEntry(cause, tr("no term"))
    if not forms:
        cause = tr(
            "{term} has no translation; give one, or write '{keep}'", term=_shown(term), keep=KEEP
        )
        raise IncompleteEntry(cause, tr("no translation"))
    return within_limits(merged([GlossaryEntry(term, forms)])[0])


def _forms(term: str, cell: str, part: re.Pattern[str]) -> Iterator[str]:
    if tidy(cell) == term:
        yield term
        return
    for text in filter(None, map(tidy, dict.fromkeys(part.findall(cell)))):
        _refuse_error_value(text)
        quoted = _QUOTED.fullmatch(text)
        if quoted and _needs_quotes(inside := quoted[1].replace('""', '"').strip(), "|;"):
            yield inside
        elif text.casefold() in KEEP_WORDS:
            yield term
        elif not _LEFT_OPEN.fullmatch(text):
            yield text


def _needs_quotes(form: str, separators: str) -> bool:
    return bool(
        any(separator in form for separator in separators)
        or form.startswith('"')
        or form.casefold() in KEEP_WORDS
        or _LEFT_OPEN.fullmatch(form)
        or _SPREADSHEET_ERROR.fullmatch(form)
    )


def _refuse_error_value(text: str) -> None:
    if _SPREADSHEET_ERROR.fullmatch(text):
        lack = tr("a spreadsheet's error value")
        raise IncompleteEntry(
            tr("{text} is a spreadsheet's error value, not a word", text=text), lack
        )


def _shown(text: str) -> str:
    return f"'{text[:40]}…'" if len(text) > 40 else f"'{text}'"
