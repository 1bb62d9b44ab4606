"""XLIFF 1 and 2. Units without a translation get one, marked as a machine's."""

from collections.abc import Callable, Iterator, Sequence

from tulkki.formats.encoding import decode
from tulkki.formats.inline import Blocks
from tulkki.formats.localisation.accelerators import markers_of
from tulkki.formats.localisation.message import Dialect, Message
from tulkki.formats.localisation.stated_language import check_no_mixing, is_stated, seemingly_mixed
from tulkki.formats.localisation.xliff_codes import pieces_of
from tulkki.formats.localisation.xliff_units import Unit, marked_segments, units_in
from tulkki.formats.splicing import Edit, is_unchanged, spliced
from tulkki.formats.untranslated import is_prose
from tulkki.formats.xml_source import Node, XmlSource, attribute, escaped
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr, tr_later
from tulkki.text.appearance import Where
from tulkki.text.document import Links, ReadOptions
from tulkki_engine import InputError

_MACHINE_TARGET = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
_MACHINE_SEGMENT = {"state": "translated", "subState": "tulkki:mt"}
_LOCKED = tr_later("units that are locked or marked as not to be translated")


class Xliff:
    """An XLIFF file. Only targets, their states and the target language are written."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        source, self._target = decode(data, options.encoding), options.target
        self._xml, self._blocks = XmlSource(source), Blocks(options)
        root = self._xml.root
        if root.name != "xliff":
            raise InputError(tr("it is XML, but not XLIFF"))
        self._is_second = root.get("version").startswith("2")
        self._language_attribute = "trgLang" if self._is_second else "target-language"
        self._labelled: list[Node] = []
        self._filled: list[tuple[Unit, dict[Node, Message]]] = []
        self.skipped: list[str] = []
        for part in [root] if self._is_second else root.children("file"):
            self._read(part)
        self.skipped = list(dict.fromkeys(self.skipped))
        if not self._filled and any(unit.has_translation for unit in units_in(root)):
            raise InputError(tr("all of its units have a translation already, or are locked"))
        self.segments, self.encoding = self._blocks.segments, source.guessed

    def _read(self, part: Node) -> None:
        """`part` is what has one target language."""
        units, stated = list(units_in(part)), part.get(self._language_attribute)
        dialect = Dialect(escaped, markers_of(unit.source.text for unit in units))
        count = len(self._filled)
        for unit in units:
            waiting = self._waiting(unit)
            if unit.is_locked:
                self.skipped += [_LOCKED for each in waiting if has_letters(each.text)]
                continue
            name = unit.node.get("resname") or unit.node.get("id")
            self._blocks.where = Where("message", name) if name else None
            messages = {
                each: Message(
                    list(pieces_of(each, self._xml, unit.keeps_spacing)), self._blocks, dialect
                )
                for each in waiting
            }
            # In version 2 a pair of codes may span segments, so none is left without a target.
            if any(
                each.has_words or (self._is_second and node.children())
                for node, each in messages.items()
            ):
                self._filled.append((unit, messages))
            self.skipped += (kind for each in waiting for kind in _kinds_left(each))
        if any(is_prose(note.text) for note in part.descendants("note")):
            self.skipped.append(tr("notes for translators"))
        if len(self._filled) > count:
            replaced = {unit.target for unit, _ in self._filled if not unit.has_translation}
            kept = [t for t in part.descendants("target") if t not in replaced and t.text.strip()]
            for language in {stated or target.get("xml:lang") for target in kept}:
                check_no_mixing(language, self._target)
            self.skipped += seemingly_mixed(stated, (each.text for each in kept), self._target)
            if self._target and not is_stated(stated, self._target):
                self._labelled.append(part)

    def _waiting(self, unit: Unit) -> list[Node]:
        """The source, or those of its segments that have no translation."""
        segments = marked_segments(unit.source)
        if not unit.target or not unit.has_translation:
            return segments or [unit.source]
        empty = {each.get("mid") for each in marked_segments(unit.target) if not each.content}
        return [each for each in segments if each.get("mid") in empty]

    def render(self, translations: Sequence[str], links: Callable[[int], Links]) -> bytes:
        if is_unchanged(self.segments, translations):
            return self._xml.written([])
        language = {self._language_attribute: self._target}
        edits = [self._xml.setting(part, language) for part in self._labelled]
        for unit, messages in self._filled:
            new = {node: each.written(translations, links) for node, each in messages.items()}
            edits += self._edits(unit, new)
        return self._xml.written(edits)

    def _edits(self, unit: Unit, new: dict[Node, str]) -> Iterator[Edit]:
        xml, source, target = self._xml, unit.source, unit.target
        values = {} if self._is_second else dict(_MACHINE_TARGET)
        if self._is_second:
            yield xml.setting(unit.node, _MACHINE_SEGMENT)
            if source.get("xml:space"):
                values["xml:space"] = source.get("xml:space")
        if target and unit.has_translation:
            by_name = {node.get("mid"): markup for node, markup in new.items()}
            yield xml.setting(target, values)
            for each in marked_segments(target):
                if each.get("mid") in by_name:
                    yield xml.filling(each, by_name[each.get("mid")])
            return
        start = source.inner_start
        inner = [(n.inner_start - start, n.inner_end - start, text) for n, text in new.items()]
        markup = spliced(xml.text[start : source.inner_end], inner)
        if target:
            if (
                self._target
                and target.get("xml:lang")
                and not is_stated(target.get("xml:lang"), self._target)
            ):
                values["xml:lang"] = self._target
            yield xml.filling(target, markup, values)
        else:
            tag = f"{source.prefix}target"
            opening = " ".join([tag, *(attribute(*each) for each in values.items())])
            before = xml.text[max(0, source.start - 200) : source.start]
            indentation = before[len(before.rstrip()) :]
            yield source.end, source.end, f"{indentation}<{opening}>{markup}</{tag}>"


def _kinds_left(source: Node) -> Iterator[str]:
    if any(has_letters(each.text) for each in source.descendants("sub")):
        yield tr("text inside inline codes")
