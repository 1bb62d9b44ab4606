"""Plain stand-ins for typographic characters that many vocabularies lack.

Each replaces one character by one, so offsets into the original text still hold.
"""

_FORMS = {
    "'": "‘’‚‛‹›′`´ʼ",
    '"': "“”„‟«»″《》〈〉「」『』",
    "-": "‐‑‒–—―−",
    ".": "。",
    ",": "、",
    "[": "【",
    "]": "】",
}
PLAIN_FORMS = {ord(fancy): plain for plain, forms in _FORMS.items() for fancy in forms}
