"""The paragraphs of a text that are not in its source language."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice

from tulkki import languages
from tulkki.languages import detection
from tulkki.text.document import Segment
from tulkki.text.protection import prose_of
from tulkki.translation.checks import Flag
from tulkki.translation.events import Translation

KnownLanguages = dict[tuple[str, str], str | None]
"""By a paragraph's text and the source language, so that typing does not ask again."""
_SENTENCES_READ, _PARAGRAPHS_READ = 20, 200


class ForeignParagraphs:
    """Looks at a paragraph when first asked. Short ones are judged only together."""

    def __init__(
        self,
        segments: Sequence[Segment],
        pair: tuple[str, str],
        known: KnownLanguages,
        goes_on: bool,
    ) -> None:
        """A text that `goes_on` from an earlier one is known to have the source language."""
        self._segments, self._known, self._goes_on = segments, known, goes_on
        self._source, self._target = pair[0], languages.base(pair[1])
        self._texts = {
            number: " ".join(each.text for each in islice(group, _SENTENCES_READ))
            for number, group in groupby(segments, lambda segment: segment.paragraph)
        }
        self._long = {n: text for n, text in self._texts.items() if detection.is_long_enough(text)}

    def judged(self, index: int, translation: Translation) -> Translation:
        """Flagged if its paragraph is foreign; left as it was if that is in the target language."""
        segment = self._segments[index]
        if segment.paragraph in self._long:
            language = self._language_of(self._long[segment.paragraph])
            if self._is_target(language) and self._is_mixed:
                return Translation(index, segment.text)
        else:
            language = self._language_of_short_text
        flags = (*translation.flags, Flag.LANGUAGE) if language else translation.flags
        return replace(translation, index=index, flags=flags)

    def language_of_whole(self) -> str | None:
        """The language that all of the text is surely in, if that is not the source."""
        if self._goes_on or not self._long:
            return self._language_of_short_text
        found = map(self._language_of, islice(self._long.values(), _PARAGRAPHS_READ))
        first = next(found)
        return first if first and all(each == first for each in found) else None

    @cached_property
    def _language_of_short_text(self) -> str | None:
        if self._long or self._goes_on:
            return None
        return self._language_of(" ".join(islice(self._texts.values(), _PARAGRAPHS_READ)))

    @cached_property
    def _is_mixed(self) -> bool:
        """If all of it reads as the target, it is still translated as the user asked."""
        found = map(self._language_of, islice(self._long.values(), _PARAGRAPHS_READ))
        has_short = len(self._long) < len(self._texts)
        return self._goes_on or has_short or not all(map(self._is_target, found))

    def _is_target(self, language: str | None) -> bool:
        return language is not None and languages.base(language) == self._target

    def _language_of(self, text: str) -> str | None:
        if not self._source:
            return None
        try:
            return self._known[text, self._source]
        except KeyError:
            language = detection.other_language(prose_of(text), self._source)
            self._known[text, self._source] = language
            return language
