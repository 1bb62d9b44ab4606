"""Which way to translate a text that comes from another program."""

from tulkki import languages
from tulkki.languages.detection import SAMPLE, detect, other_language
from tulkki.session.library import ModelLibrary
from tulkki.session.selection import LanguageSelection
from tulkki.text.protection import prose_of
from tulkki.user.settings import DETECT, Settings


def direction_of(
    text: str, source: str | None, target: str, second: str, installed: tuple[str, ...]
) -> tuple[str, str]:
    """Into `target`, or into `second` if it is in that already.

    `source` is the language that the user has chosen, if any. It holds unless the text is surely
    in another, or looks most like one of the `installed` source languages.
    """
    words = prose_of(text[: 4 * SAMPLE])
    found = detect(words, (target, second, source or second, *installed)) or source or second
    if source and found not in (target, *installed):
        found = other_language(words, source) or source
    return (target, second) if found in (target, languages.base(target)) else (found, target)


def second_language(settings: Settings, selection: LanguageSelection, models: ModelLibrary) -> str:
    """The one that was chosen, else the window's source, else one that there is a model for."""
    target = selection.target
    for code in (settings.second_language, settings.source):
        if code not in ("", DETECT, target):
            return code
    offers = ((code, models.offer(target, code)) for code in selection.favourites())
    ready = (code for code, offer in offers if offer and not offer.missing)
    return next(ready, None) or selection.other_than(target)
