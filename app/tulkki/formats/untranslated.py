"""What the formats share in listing the text that they leave as it is."""

from collections.abc import Sequence

import regex

from tulkki.languages.scripts import UNSPACED
from tulkki.messages import tr, tr_later, translated

PROPERTIES = tr_later("document properties")
DESCRIPTIONS = tr_later("descriptions of pictures and tables")
FIELDS = tr_later("the text of fields, such as dates and citations")
FORMS = tr_later("the labels, choices and values of form controls")
LINK_TIPS = tr_later("the tips of links")
NUMBERING = tr_later("the words in automatic numbering")
DELETIONS = tr_later("tracked deletions")
RUBY = tr_later("ruby text")
SIGNATURE = tr_later("the digital signature, which the translation makes invalid")
OTHER = tr_later("text outside ordinary paragraphs")

_PROSE = regex.compile(rf"\p{{L}}\p{{M}}*[,.:;]?\s+\p{{L}}{{2}}|[{UNSPACED}]{{2}}")


def is_prose(text: str) -> bool:
    """Whether it has words in a row, in a place that more often holds a name or a code."""
    return _PROSE.search(text) is not None


def why_nothing_is_translated(skipped: Sequence[str]) -> str:
    kinds = [translated(kind) for kind in skipped if kind != SIGNATURE]
    if not kinds:
        return tr("it has no text to translate")
    return tr(
        "all of its text is of a kind that is not translated ({kinds})", kinds="; ".join(kinds)
    )
