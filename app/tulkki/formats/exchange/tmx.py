"""The translation memory as TMX 1.4."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from itertools import permutations
from pathlib import Path

from lxml import etree

from tulkki import languages
from tulkki.formats.package import writable
from tulkki.messages import tr
from tulkki.user.entries import DatedPair, StoredPair, TextPair
from tulkki_engine import CancelToken, InputError

MAX_BYTES = 500_000_000
_MOST_LANGUAGES = 40
_YEARS = range(1971, 3000)  # what every system can show
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_CODES = {"bpt", "ept", "it", "ph", "ut"}  # they hold the original's markup, not text
_BREAK = re.compile(
    r"^(lb|x-tab|x-br)$|<(\w+:)?(br|tab|cr|line-break)\b|^(\\[nrt]|\s)+$", re.IGNORECASE
)


@dataclass
class TmxContents:
    """What a file holds, and what of it can't be used."""

    entries: list[DatedPair] = field(default_factory=list)
    incomplete: list[int] = field(default_factory=list)
    """The lines of the units that lack a text or a translation."""
    unknown_languages: Counter[str] = field(default_factory=Counter)


def read_tmx(path: Path, cancel: CancelToken) -> TmxContents:
    """From each unit's source language to its others; every way if it names none."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(tr("it is over the limit of {limit} MB", limit=MAX_BYTES // 10**6))
        with path.open("rb") as file:
            contents = _contents(file, cancel)
        if not contents.entries:
            raise InputError(tr("it has no sentence in two languages that Tulkki knows"))
    except (InputError, etree.XMLSyntaxError) as error:
        cause = (
            error
            if isinstance(error, InputError)
            else tr("it is not sound XML: {cause}", cause=error.msg)
        )
        raise InputError(
            tr("{name} can't be read as TMX: {cause}", name=path.name, cause=cause)
        ) from None
    return contents


def tmx_bytes(entries: Iterable[StoredPair]) -> bytes:
    root = etree.Element("tmx", version="1.4")
    tool = {"creationtool": "Tulkki", "creationtoolversion": version("tulkki"), "o-tmf": "Tulkki"}
    kind = {"segtype": "sentence", "datatype": "plaintext", "adminlang": "en", "srclang": "*all*"}
    etree.SubElement(root, "header", tool | kind)
    body = etree.SubElement(root, "body")
    for _, unit, changed, _ in entries:
        date = datetime.fromtimestamp(changed, UTC).strftime("%Y%m%dT%H%M%SZ")
        element = etree.SubElement(body, "tu", srclang=unit.source_language, changedate=date)
        for language, text in zip(unit[:2], unit[2:], strict=True):
            variant = etree.SubElement(element, "tuv", {_LANGUAGE: language})
            etree.SubElement(variant, "seg").text = writable(text)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _contents(file: io.BufferedReader, cancel: CancelToken) -> TmxContents:
    contents, usual, find = TmxContents(), "", cache(languages.find)
    for _, element in etree.iterparse(
        file, tag=("{*}header", "{*}tu"), resolve_entities=False, no_network=True
    ):
        cancel.check()
        if etree.QName(element).localname == "header":
            usual = element.get("srclang", "")
            continue
        texts, unknown, dates = [], [], [_date(element)]
        for variant in element.findall("{*}tuv")[:_MOST_LANGUAGES]:
            language = find(code := variant.get(_LANGUAGE) or variant.get("lang") or "")
            text = "".join(part for each in variant.findall("{*}seg") for part in _text(each))
            if language and text.strip():
                texts.append((language, text.strip()))
                dates.append(_date(variant))
            elif text.strip():
                unknown.append(re.sub(r"[^\w-]", "", code)[:20] or "?")
        contents.unknown_languages.update(unknown)
        present = {language for language, _ in texts}
        if len(present) < 2 and not unknown:
            contents.incomplete.append(element.sourceline or 0)
        source = find(element.get("srclang", usual))
        # Two regions' texts may be in one language, such as en-US and en-GB.
        for (first, text), (second, translation) in permutations(dict.fromkeys(texts), 2):
            if first != second and (first == source or source not in present):
                unit = TextPair(first, second, text, translation)
                contents.entries.append(DatedPair(unit, max(dates) or None))
        element.clear()
    return contents


def _date(element: etree._Element) -> int:
    """0 if it has none that can be true."""
    if written := element.get("changedate") or element.get("creationdate"):
        with suppress(ValueError):
            date = datetime.fromisoformat(written.strip())
            if date.year in _YEARS:
                return int(date.replace(tzinfo=date.tzinfo or UTC).timestamp())
    return 0


def _is_break(code: etree._Element) -> bool:
    """A line break or a tab, without which two words would run together."""
    return any(_BREAK.search(each or "") for each in (code.get("type"), code.text))


def _text(element: etree._Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if isinstance(child, etree._Entity):
            raise InputError(
                tr("it uses the entity {name}, which is not expanded", name=f"{child.text:.40}")
            )
        if isinstance(child.tag, str) and etree.QName(child).localname not in _CODES:
            yield from _text(child)
        elif isinstance(child.tag, str) and _is_break(child):
            yield " "
        yield child.tail or ""
