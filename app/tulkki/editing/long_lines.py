"""Lines that are too long to show as one."""

SOFT_BREAK = "\u2063\n"
"""Qt lays out a paragraph as a whole, and a huge one freezes it. So a pane breaks it with this,
which is taken out again when the text is read."""

LONGEST_LINE = 4000


def without_soft_breaks(text: str) -> str:
    return text.replace(SOFT_BREAK, "").replace(SOFT_BREAK[0], "")


def with_soft_breaks(text: str) -> str:
    return "\n".join(
        line if len(line) <= LONGEST_LINE else _broken(line) for line in text.split("\n")
    )


def _broken(line: str) -> str:
    pieces, start = [], 0
    while len(line) - start > LONGEST_LINE:
        end = line.rfind(" ", start + LONGEST_LINE // 2, start + LONGEST_LINE) + 1
        pieces.append(line[start : end or start + LONGEST_LINE])
        start += len(pieces[-1])
    return SOFT_BREAK.join([*pieces, line[start:]])
