"""The languages of a window that has no stored settings yet."""

from collections.abc import Callable, Iterable

from tulkki import languages
from tulkki.user.settings import DETECT


def first_pair(wanted: Iterable[str], can_write: Callable[[str], bool]) -> tuple[str, str] | None:
    """The source and target for someone who reads the `wanted` languages, best first.

    None if no model writes any of them.
    """
    codes = [code for code in map(languages.find, wanted) if code and can_write(code)]
    if not codes:
        return None
    # Systems list pt-Latn-BR before pt-BR, and only the second names a variant of ours.
    variants = (code for code in codes if languages.base(code) == languages.base(codes[0]))
    target = max(variants, key=len)
    return DETECT if languages.base(target) == languages.ENGLISH else languages.ENGLISH, target
