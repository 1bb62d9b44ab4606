"""Quotation marks. Each string of marks can stand inside a character class."""

DOUBLE_PAIRS = ('""', "“”", "„“", "„”", "””", "«»", "»«", "»»", "「」", "『』")
SINGLE_PAIRS = ("''", "‘’", "‚‘", "’’", "‹›", "›‹")
PAIRS = (*DOUBLE_PAIRS, *SINGLE_PAIRS)

DOUBLE = "".join(dict.fromkeys("".join(DOUBLE_PAIRS)))
"""None of these is ever an apostrophe."""
USUALLY_OPENING = "“„«‘‚‹「『"
USUALLY_CLOSING = "”»’›」』"
STRAIGHT = "\"'"
CLOSING = "".join(dict.fromkeys(pair[1] for pair in PAIRS))
"""All that close a quotation in some language, as “ does in German."""

STRAIGHTENED = dict.fromkeys(map(ord, "‘’‚‛"), "'") | dict.fromkeys(map(ord, "“”„‟"), '"')
"""For `str.translate`."""
