"""gettext's catalogues and templates. Empty entries are filled in, and marked as fuzzy."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from tulkki.errors import UsageError
from tulkki.formats.encoding import Decoded, decode, encoding_named
from tulkki.formats.inline import Blocks
from tulkki.formats.localisation.accelerators import markers_of
from tulkki.formats.localisation.message import Dialect, Message
from tulkki.formats.localisation.plurals import plurals_of, stated_plurals
from tulkki.formats.localisation.po_entries import PoEntry, read_entries, written
from tulkki.formats.localisation.stated_language import check_no_mixing, is_stated, seemingly_mixed
from tulkki.formats.localisation.syntax import PLACEHOLDER
from tulkki.formats.splicing import Edit, is_unchanged, spliced
from tulkki.formats.untranslated import is_prose
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr
from tulkki.text.appearance import Where
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_CHARSET = re.compile(r'^"Content-Type:[^"]*charset=([\w-]+)', re.MULTILINE)
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")
_PRINTF_FLAG = re.compile(r"(?:c|objc|python|php|perl|awk|ruby|javascript|lua|go|tcl)-format")
_BRACE_FLAGS = {"python-brace-format", "csharp-format", "c++-format", "rust-format"}
_WRAPPED = re.compile(r"(?<=[^\n]{40}[\w,]) ?\n(?=[a-z])")


class Po:
    """A PO or POT file."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._source, self._target = _decoded(data, options.encoding), options.target
        entries = list(read_entries(self._source.text))
        self._header = next((each for each in entries if each.is_header), None)
        entries = [each for each in entries if not each.is_header]
        has_translations = any(any(each.translations) for each in entries)
        if has_translations:
            check_no_mixing(self._field("Language"), self._target)
        is_ours = has_translations or is_stated(self._field("Language"), self._target)
        stated = stated_plurals(self._field("Plural-Forms")) if is_ours else None
        self._plurals = stated or plurals_of(self._target)
        self._markers = self._field("X-Accelerator-Marker")[:1].strip("\\") or markers_of(
            each.strings["msgid"] for each in entries
        )
        self._blocks = Blocks(options)
        empty = [each for each in entries if not any(each.translations)]
        forms = [(e, self._forms(e)) for e in empty if e.strings["msgid"] not in _CREDITS]
        self._filled = [(e, own) for e, own in forms if any(form.has_words for form in own)]
        if not self._filled and entries and all(all(each.translations) for each in entries):
            raise InputError(tr("all of its messages have a translation already"))
        self.segments, self.encoding = self._blocks.segments, self._source.guessed
        self.skipped = list(dict.fromkeys(_kinds_left(entries)))
        left = (e.strings["msgid"] for e, own in forms if not any(f.has_words for f in own))
        if any(has_letters(PLACEHOLDER.sub("", text)) for text in left):
            self.skipped.append(tr("messages that seem to be only markup"))
        existing = (text for each in entries for text in each.translations if text)
        self.skipped += seemingly_mixed(self._field("Language"), existing, self._target)

    def _field(self, name: str) -> str:
        header = self._header.translations[0] if self._header else ""
        match = re.search(rf"(?im)^{name}:(.*)", header)
        return match[1].strip() if match else ""

    def _forms(self, entry: PoEntry) -> list[Message]:
        singular, plural = entry.strings["msgid"], entry.strings.get("msgid_plural")
        sources = [(singular, {})] if plural is None else self._plurals.sources(singular, plural)
        dialect = Dialect(markers=self._markers, doubled=_doubled(entry))
        messages: dict[str, Message] = {}
        context = entry.strings.get("msgctxt")
        self._blocks.where = Where("message", context) if context else None
        for text, examples in sources:
            if repr((text, examples)) not in messages:
                pieces, own = [_WRAPPED.sub(" ", text)], replace(dialect, examples=examples)
                messages[repr((text, examples))] = Message(pieces, self._blocks, own)
        return [messages[repr(each)] for each in sources]

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        if is_unchanged(self.segments, translations):
            return self._source.data
        found = re.search(r"\r\n|\r|\n", self._source.text)
        line_end = found[0] if found else "\n"
        edits = [self._new_header(line_end)]
        for entry, forms in self._filled:
            is_plural = "msgid_plural" in entry.strings
            texts = (_laid_out(form.written(translations, links), entry) for form in forms)
            lines = (
                written(f"msgstr[{number}]" if is_plural else "msgstr", text, line_end)
                for number, text in enumerate(texts)
            )
            edits += [
                *_fuzzy(entry, line_end),
                (entry.translation_start, entry.end, line_end.join(lines)),
            ]
        return self._source.encode(spliced(self._source.text, edits))

    def _new_header(self, line_end: str) -> Edit:
        fields = {"Content-Type": "text/plain; charset=UTF-8"}
        if self._target and not is_stated(self._field("Language"), self._target):
            fields["Language"] = self._target.replace("-", "_")
        fields["Plural-Forms"] = self._plurals.rule
        old = self._header.translations[0] if self._header else ""
        new = old
        for name, value in fields.items():
            if self._field(name).lower() != value.lower():
                new, count = re.subn(rf"(?im)^{name}:.*", f"{name}: {value}", new)
                if not count:
                    new = f"{new.rstrip()}\n{name}: {value}\n".lstrip()
        lines = written("msgstr", new, line_end)
        if not self._header:
            return 0, 0, f'msgid ""{line_end}{lines}{line_end * 2}'
        return (
            (0, 0, "") if new == old else (self._header.translation_start, self._header.end, lines)
        )


def _decoded(data: bytes, encoding: str | None) -> Decoded:
    """Its header knows its old encoding better than a guess does."""
    source = decode(data, encoding)
    if source.guessed and (declared := _CHARSET.search(source.text)):
        with suppress(UsageError, InputError):  # CHARSET in a template, or simply wrong
            return decode(data, encoding_named(declared[1]))
    return source


def _doubled(entry: PoEntry) -> str:
    """xgettext takes "100% done" for a format too. Such a sign is left as it is."""
    message = entry.strings["msgid"] + entry.strings.get("msgid_plural", "")
    is_printf = any(map(_PRINTF_FLAG.fullmatch, entry.flags))
    signs = "%" if is_printf and "%" not in PLACEHOLDER.sub("", message.replace("%%", "")) else ""
    return signs + "{}" if _BRACE_FLAGS.intersection(entry.flags) else signs


def _laid_out(text: str, entry: PoEntry) -> str:
    """Wrapped if its source is. gettext demands the same line breaks at both ends."""
    source = entry.strings["msgid"]
    text = text.strip("\n")
    if _WRAPPED.search(source):
        width = max(map(len, source.split("\n")))
        text = "\n".join(
            textwrap.fill(
                line,
                width,
                expand_tabs=False,
                replace_whitespace=False,
                break_long_words=False,
                break_on_hyphens=False,
            )
            for line in text.split("\n")
        )
    return (
        source[: len(source) - len(source.lstrip("\n"))] + text + source[len(source.rstrip("\n")) :]
    )


def _fuzzy(entry: PoEntry, line_end: str) -> Iterator[Edit]:
    if "fuzzy" in entry.flags:
        return
    if entry.flags_start is not None:
        yield entry.flags_start, entry.flags_start, " fuzzy,"
    elif entry.start is not None:
        yield entry.start, entry.start, f"#, fuzzy{line_end}"


def _kinds_left(entries: Sequence[PoEntry]) -> Iterator[str]:
    for entry in entries:
        if any(entry.translations) and not all(entry.translations):
            yield tr("the empty plural forms of messages that are partly translated")
        elif not any(entry.translations) and any(map(is_prose, entry.comments)):
            yield tr("comments for translators")
