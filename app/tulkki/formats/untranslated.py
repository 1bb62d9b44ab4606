"""What the formats share in listing the text that they leave as it is."""

from collections.abc import Sequence

import regex

from tulkki.languages.scripts import UNSPACED

PROPERTIES = "document properties"
DESCRIPTIONS = "descriptions of pictures and tables"
FIELDS = "the text of fields, such as dates and citations"
FORMS = "the labels, choices and values of form controls"
LINK_TIPS = "the tips of links"
NUMBERING = "the words in automatic numbering"
DELETIONS = "tracked deletions"
RUBY = "ruby text"
SIGNATURE = "the digital signature, which the translation makes invalid"
OTHER = "text outside ordinary paragraphs"

_PROSE = regex.compile(rf"\p{{L}}\p{{M}}*[,.:;]?\s+\p{{L}}{{2}}|[{UNSPACED}]{{2}}")


def is_prose(text: str) -> bool:
    """Whether it has words in a row, in a place that more often holds a name or a code."""
    return _PROSE.search(text) is not None


def why_nothing_is_translated(skipped: Sequence[str]) -> str:
    kinds = [kind for kind in skipped if kind != SIGNATURE]
    if not kinds:
        return "it has no text to translate"
    return f"all of its text is of a kind that is not translated ({'; '.join(kinds)})"
