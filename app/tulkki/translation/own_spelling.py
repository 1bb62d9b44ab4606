"""The user's characters, which a model can't write or writes in its own way."""

import re

from rapidfuzz.distance import Levenshtein

from tulkki.languages import quotes
from tulkki.models.loaded import LoadedLeg
from tulkki.text.masking import Masked
from tulkki.user.sentence_key import without_quote_kinds

_PIECE = re.compile(r"\w+|.", re.DOTALL)


def for_model(text: str, source: Masked, leg: LoadedLeg) -> str:
    """As the model can write it. What the source hides from the model stays whole."""
    spans = [*source.stand_ins.values(), *(span for _, span in source.removed)]
    hidden = sorted((re.escape(span.text) for span in spans), key=len, reverse=True)
    pieces = re.split(f"({'|'.join(hidden)})", text) if hidden else [text]
    pieces[::2] = [_writable(piece, leg) for piece in pieces[::2]]
    return "".join(pieces)


def _writable(text: str, leg: LoadedLeg) -> str:
    text = text.translate(quotes.STRAIGHTENED) if leg.translator.unknown_characters(text) else text
    return text.translate(dict.fromkeys(map(ord, leg.translator.unknown_characters(text))))


def as_user_wrote(text: str, own: str, source: Masked, leg: LoadedLeg) -> str:
    """Where the model's text follows `own`: with the letters, quotes, spaces and signs of that."""
    words = own.split()
    spellings = {
        plain: w for w in words if (plain := for_model(w, source, leg)) not in ("", *words)
    }
    ours = _PIECE.findall(" ".join(spellings.get(word, word) for word in text.split(" ")).strip())
    theirs, written = _PIECE.findall(own), ""
    for step in Levenshtein.opcodes(list(map(_kind, theirs)), list(map(_kind, ours))):
        old = "".join(theirs[step.src_start : step.src_end])
        is_lost = step.tag == "delete" and old.strip() and not for_model(old, source, leg).strip()
        is_own = step.tag == "equal" or is_lost
        written += old if is_own else "".join(ours[step.dest_start : step.dest_end])
    return written


def _kind(piece: str) -> str:
    return " " if piece.isspace() else without_quote_kinds(piece)
