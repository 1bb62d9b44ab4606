"""Glossaries as CSV and TSV, the way spreadsheets save them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tulkki import languages
from tulkki.formats.delimited import TITLE_ROWS, Row, table_bytes, table_rows
from tulkki.formats.encoding import decode
from tulkki.formats.exchange.glossary_entry import (
    EXACT,
    KEEP_WORDS,
    IncompleteEntry,
    entry_in_row,
    made_exact,
    says_exact,
    within_limits,
    written_forms,
)
from tulkki.formats.exchange.glossary_header import (
    Columns,
    columns_named,
    is_exact_title,
    language_named,
)
from tulkki.languages import base
from tulkki.languages.detection import is_rather
from tulkki.messages import both, tr, tr_count
from tulkki.text.protection import prose_of
from tulkki.user.glossary import MAX_ENTRIES, GlossaryEntry, merged
from tulkki_engine import InputError

MAX_BYTES = 20_000_000
_LINES_NAMED = 10


_Terms = tuple[list[Row], Columns]


def read_glossary(
    path: Path, source: str, target: str, warn: Callable[[str], object], encoding: str | None = None
) -> list[GlossaryEntry]:
    """The languages tell the columns apart. `warn` hears of the rows that are left out."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise InputError(tr("it is over the limit of {limit} MB", limit=MAX_BYTES // 10**6))
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError(tr("it is a workbook; save it as CSV first"))
        entries, gaps = _entries(decode(data, encoding).text, source, target)
        if gaps and not entries:
            raise InputError("; ".join(_described(*gap) for gap in gaps.items()))
    except InputError as error:
        raise InputError(
            tr("{name} can't be read as a glossary: {cause}", name=path.name, cause=error)
        ) from None
    for lack, lines in gaps.items():
        warn(
            tr_count(
                "in {name}, {problem}, so it is skipped",
                "in {name}, {problem}, so they are skipped",
                len(lines),
                name=path.name,
                problem=_described(lack, lines),
            )
        )
    return entries


def glossary_bytes(
    entries: Sequence[GlossaryEntry], source: str, target: str, suffix: str
) -> bytes:
    header = languages.english_name(source), languages.english_name(target)
    rows = ((entry.term, written_forms(entry, "|;")) for entry in entries)
    # An import drops a row that repeats the header.
    distinct = ((row[0], row[1] + " |") if row == header else row for row in rows)
    table: list[tuple[str, ...]] = [header, *distinct]
    if any(entry.is_exact for entry in entries):
        switches = [EXACT.title(), *("yes" if entry.is_exact else "no" for entry in entries)]
        table = [(*row, switch) for row, switch in zip(table, switches, strict=True)]
    return table_bytes(table, "," if suffix.lower() == ".csv" else "\t")


def _described(lack: str, lines: list[int]) -> str:
    if len(lines) == 1:
        return tr("line {line} has {lack}", line=lines[0], lack=lack)
    *first, last = map(str, lines[:_LINES_NAMED])
    if len(lines) > _LINES_NAMED:
        more = len(lines) - len(first)
        last = tr_count("{n} more", "{n} more", more)
    return tr("lines {names} and {last} have {lack}", names=", ".join(first), last=last, lack=lack)


def _entries(
    text: str, source: str, target: str
) -> tuple[list[GlossaryEntry], dict[str, list[int]]]:
    """Also the numbers of the incomplete lines, by what they lack."""
    rows = table_rows(text, lambda cells: columns_named(cells, source, target) is not None)
    if not rows:
        raise InputError(tr("it is empty"))
    rows, columns = (
        _with_languages(rows, source, target)
        or _under_header(rows, source, target)
        or _without_header(rows, source, target)
    )
    if len(rows) > MAX_ENTRIES:
        raise InputError(tr("it is over the limit of {limit:,} terms", limit=MAX_ENTRIES))
    entries = []
    gaps: dict[str, list[int]] = {}
    for row in rows:
        try:
            if len(row.cells) > columns.width:
                raise InputError(tr("there are more cells than in the header"))
            forms = [row.cells[n] for n in columns.targets if n < len(row.cells)]
            entry = entry_in_row(row.cell(columns.source), forms)
            is_exact = columns.exact is not None and says_exact(row.cell(columns.exact))
            entries.append(made_exact(entry, is_exact))
        except IncompleteEntry as error:
            gaps.setdefault(error.lack, []).append(row.line)
        except InputError as error:
            raise InputError(tr("on line {line}, {cause}", line=row.line, cause=error)) from None
    return list(map(within_limits, merged(entries))), gaps


def _names_in(row: Row) -> list[str | None]:
    """Codes aside, which are also ordinary words: is, it, no."""
    return [language_named(cell) if len(cell) > 3 else None for cell in row.cells]


def _with_languages(rows: list[Row], source: str, target: str) -> _Terms | None:
    """DeepL's form, in which each row ends with its two languages."""
    if any(len(row.cells) != 4 for row in rows):
        return None
    codes = {name: languages.find(name) for name in {c for row in rows for c in row.cells[2:]}}
    bases = {name: base(code) for name, code in codes.items() if code}
    if len(bases) < len(codes):
        return None
    if all(map(languages.find, rows[0].cells)):  # a header of four languages
        return None
    wanted = [base(source), base(target)]
    own = [row for row in rows if [bases[name] for name in row.cells[2:]] == wanted]
    if not own:
        raise InputError(tr("it has no terms for {pair}", pair=_pair_name(source, target)))
    return own, Columns(0, [1], 4)


def _under_header(rows: list[Row], source: str, target: str) -> _Terms | None:
    """A row that reads like a header is a term like any other if terms come before it."""
    for place, header in enumerate(rows[:TITLE_ROWS]):
        columns = columns_named(header.cells, source, target)
        if columns and (
            not place
            or columns[:2] != (0, [1])
            or sum(map(bool, rows[0].cells)) == 1
            or rows[0].cells[0].endswith(":")
            or (rows[place - 1].line < header.line - 1 and place < len(rows) / 2)
        ):
            # Exports that were joined repeat their header.
            return [row for row in rows[place + 1 :] if row.cells != header.cells], columns
    return None


def _pair_name(source: str, target: str) -> str:
    return both(map(languages.name, (source, target)))


def _without_header(rows: list[Row], source: str, target: str) -> _Terms:
    pair = _pair_name(source, target)
    advice = tr("name the columns {pair} in a header row", pair=pair)
    names = _names_in(rows[0])
    named = list(dict.fromkeys(base(code) for code in names if code))
    coded = {base(code) for code in map(language_named, rows[0].cells) if code}
    if len(named) > 1 or (len(coded) > 1 and coded & {base(source), base(target)}):
        raise InputError(
            tr(
                "its columns are {languages}, not {pair}",
                languages=languages.list_names(named or sorted(coded), 9),
                pair=pair,
            )
        )
    if len(names) == 2 and named and any(map(is_exact_title, rows[0].cells)):
        raise InputError(advice)
    if len(names) == 2 and None in names and named in ([base(source)], [base(target)]):
        # Deutsch, Englisch: the language's own name is known, and tells the other column too.
        column = names.index(None) if named == [base(target)] else 1 - names.index(None)
        return rows[1:], Columns(column, [1 - column], 2)
    for row in rows:
        is_marked = len(row.cells) == 3 and row.cell(2).strip().casefold() == EXACT
        if (len(row.cells) > 2 and not is_marked) or (row is rows[0] and row.width == 1):
            raise InputError(
                tr(
                    "line {line} is not a term and its translation; {advice}",
                    line=row.line,
                    advice=advice,
                )
            )
    left, right = (
        " ".join(row.cell(n) for row in rows[:200] if _is_translated(row)) for n in (0, 1)
    )
    if is_rather(prose_of(left), target, source) and is_rather(prose_of(right), source, target):
        raise InputError(
            tr(
                "{language} seems to come first; {advice}",
                language=languages.name(target),
                advice=advice,
            )
        )
    return rows, Columns(0, [1], 3, exact=2)


def _is_translated(row: Row) -> bool:
    return row.cell(0) != row.cell(1) and not KEEP_WORDS & set(map(str.casefold, row.cells))
