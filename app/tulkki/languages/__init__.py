"""Facts about languages, each once: codes and names, scripts, quotes, word forms, detection."""

from tulkki.languages.codes import (
    ENGLISH,
    Language,
    all_languages,
    base,
    common,
    english_name,
    find,
    is_right_to_left,
    list_names,
    name,
    pair_key,
    pair_name,
    require,
    script_of,
    token_for,
    uses_spaces,
)

__all__ = [
    "ENGLISH",
    "Language",
    "all_languages",
    "base",
    "common",
    "english_name",
    "find",
    "is_right_to_left",
    "list_names",
    "name",
    "pair_key",
    "pair_name",
    "require",
    "script_of",
    "token_for",
    "uses_spaces",
]
