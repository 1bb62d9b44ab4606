"""The headers and footers of a printed sheet: text with codes such as &P in it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from tulkki.formats.inline import Block
from tulkki.formats.office.cell_text import escaped, unescaped
from tulkki.formats.package import Element, writable
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.passages import unaligned
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.formats.runs import Role, Run
from tulkki.messages import tr

_LONGEST = 255
_CODE = re.compile(r'(&(?:"[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|P[+-]\d+|.))')
_ROLES = dict.fromkeys("LCR", Role.BREAK) | dict.fromkeys("PNDTFAZ", Role.WORD)


def add_page_header(element: Element, plan: PackagePlan) -> None:
    if block := plan.passages.block(list(_runs(unescaped(element.text)))):
        plan.edits.append(partial(_write, element, block))
        plan.notes.append(partial(_notes, block))


def _runs(text: str) -> Iterator[Run]:
    for number, piece in enumerate(_CODE.split(text)):
        if number % 2 and piece != "&&":
            yield Run("", (), _ROLES.get(piece[1], Role.MARK), piece)
        elif piece:
            yield Run("&" if number % 2 else piece, ())


def _joined(runs: Sequence[Run]) -> str:
    pieces = [""]
    for run in runs:
        text = writable(run.text).replace("&", "&&") if run.role is Role.TEXT else run.source or ""
        code = _CODE.match(pieces[-1] + text)
        if code and _CODE.fullmatch(pieces[-1]) and code[0] != pieces[-1]:
            text = " " + text  # or a digit would become part of the font's size before it
        pieces.append(text)
    return "".join(pieces)


def _is_too_long(block: Block, translations: Sequence[str]) -> bool:
    return len(_joined(unaligned(block, translations) or ())) >= _LONGEST


def _write(element: Element, block: Block, draft: PackageDraft) -> None:
    runs = block.translated(draft.translations, draft.links)
    if runs and not _is_too_long(block, draft.translations):
        draft.copy(element).text = escaped(_joined(runs))


def _notes(block: Block, translations: Sequence[str]) -> Iterator[str]:
    if _is_too_long(block, translations):
        yield tr(
            "a header or footer was left as it is: Excel allows only {limit} characters",
            limit=_LONGEST,
        )
