"""Text that arrives bit by bit, cut where what follows can't change how it is read."""

from collections.abc import Iterable, Iterator

from tulkki.text.fences import may_open_block

_LONGEST_BLOCK = 200  # lines; a fence that is open for longer is taken for a stray one


def whole_paragraphs(arriving: Iterable[str]) -> Iterator[str]:
    """Of whole lines: all that has come up to a blank line, unless code or a formula is open."""
    waiting: list[str] = []
    for lines in arriving:
        known = len(waiting)
        waiting += lines.splitlines(keepends=True)
        blanks = (n for n in range(len(waiting), known, -1) if not waiting[n - 1].strip())
        end = next(blanks, 0)
        if end and not may_open_block([each.rstrip() for each in waiting[:end]], _LONGEST_BLOCK):
            yield "".join(waiting[:end])
            del waiting[:end]
    if waiting:
        yield "".join(waiting)
