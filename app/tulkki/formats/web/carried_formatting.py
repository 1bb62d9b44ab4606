"""Carrying a pasted text's formatting over to its translation, piece by piece."""

from collections.abc import Callable
from difflib import SequenceMatcher

from tulkki.formats.web.formatted_text import FormattedText, HtmlLook
from tulkki.text.document import Links
from tulkki.text.plain import PlainText
from tulkki.text.projection import project_styles
from tulkki.text.sequences import shared_length


def sentence_of(source: FormattedText, document: PlainText, index: int) -> FormattedText:
    return source.part(*document.place(index))


def gap_before(source: FormattedText, document: PlainText, index: int, text: str) -> FormattedText:
    """`text` is what the translation has there. One index past the sentences is what ends it."""
    start = document.place(index - 1)[1] if index else 0
    gap = source.part(start, start + len(document.gaps[index]))
    return as_edited(gap, text, source.looks[min(start, len(source.looks) - 1)])


def needs_alignment(sentence: FormattedText, translation: str) -> bool:
    return bool(translation) and translation != sentence.text and len(list(sentence.runs())) > 1


def roughly(sentence: FormattedText, translation: str) -> FormattedText:
    """With what all of the sentence has, which for most sentences is exact."""
    if translation == sentence.text:
        return sentence
    first = sentence.looks[0]
    depth = min(shared_length(first.inline, look.inline) for _, look in sentence.runs())
    return FormattedText.of([(translation, HtmlLook(first.blocks, first.inline[:depth]))])


def aligned(sentence: FormattedText, translation: str, links: Callable[[], Links]) -> FormattedText:
    styles = project_styles(
        sentence.text,
        [look.inline for look in sentence.looks],
        translation,
        links,
        is_exact=lambda tag: tag.name == "a",
        is_emphasis=lambda _: False,
    )
    blocks = sentence.looks[0].blocks
    return FormattedText(translation, [HtmlLook(blocks, style) for style in styles])


def as_edited(old: FormattedText, text: str, otherwise: HtmlLook) -> FormattedText:
    """What is new looks like what it replaces, or else like what it follows."""
    if text == old.text:
        return old
    if not old.text:
        return FormattedText.of([(text, otherwise)])
    looks: list[HtmlLook] = []
    for kind, first, last, start, end in SequenceMatcher(None, old.text, text).get_opcodes():
        if kind == "equal":
            looks += old.looks[first:last]
        else:
            looks += [old.looks[first if first < last else max(0, first - 1)]] * (end - start)
    return FormattedText(text, looks)
