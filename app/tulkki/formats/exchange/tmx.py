"""The translation memory as TMX 1.4."""

import io
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import permutations
from pathlib import Path

from lxml import etree

from tulkki import languages
from tulkki.formats.package import writable
from tulkki.user.memory import StoredPair, TextPair
from tulkki_engine import CancelToken, InputError

MAX_BYTES = 500_000_000
_MOST_LANGUAGES = 40
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_CODES = {"bpt", "ept", "it", "ph", "ut"}  # they hold the original's markup, not text


def read_tmx(path: Path, cancel: CancelToken) -> list[TextPair]:
    """From each unit's source language to its others; every way if it names none."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES // 10**6} MB")
        with path.open("rb") as file:
            units = list(_units(file, cancel))
        if not units:
            raise InputError("it has no sentence in two languages that Tulkki knows")
    except (InputError, etree.XMLSyntaxError) as error:
        cause = error if isinstance(error, InputError) else f"it is not sound XML: {error.msg}"
        raise InputError(f"{path.name} can't be read as TMX: {cause}") from None
    return units


def tmx_bytes(entries: Iterable[StoredPair]) -> bytes:
    root = etree.Element("tmx", version="1.4")
    tool = {"creationtool": "Tulkki", "creationtoolversion": version("tulkki"), "o-tmf": "Tulkki"}
    kind = {"segtype": "sentence", "datatype": "plaintext", "adminlang": "en", "srclang": "*all*"}
    etree.SubElement(root, "header", tool | kind)
    body = etree.SubElement(root, "body")
    for _, unit, changed in entries:
        date = datetime.fromtimestamp(changed, UTC).strftime("%Y%m%dT%H%M%SZ")
        element = etree.SubElement(body, "tu", srclang=unit.source_language, changedate=date)
        for language, text in zip(unit[:2], unit[2:], strict=True):
            variant = etree.SubElement(element, "tuv", {_LANGUAGE: language})
            etree.SubElement(variant, "seg").text = writable(text)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _units(file: io.BufferedReader, cancel: CancelToken) -> Iterator[TextPair]:
    usual = ""
    for _, element in etree.iterparse(
        file, tag=("{*}header", "{*}tu"), resolve_entities=False, no_network=True
    ):
        cancel.check()
        if etree.QName(element).localname == "header":
            usual = element.get("srclang", "")
            continue
        texts = {}
        for variant in element.findall("{*}tuv")[:_MOST_LANGUAGES]:
            language = languages.find(variant.get(_LANGUAGE) or variant.get("lang") or "")
            text = "".join(part for each in variant.findall("{*}seg") for part in _text(each))
            if language and text.strip():
                texts[language] = text.strip()
        source = languages.find(element.get("srclang", usual))
        for first, second in permutations(texts, 2):
            if first == source or source not in texts:
                yield TextPair(first, second, texts[first], texts[second])
        element.clear()


def _text(element: etree._Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if isinstance(child, etree._Entity):
            raise InputError(f"it uses the entity {child.text:.40}, which is not expanded")
        if isinstance(child.tag, str) and etree.QName(child).localname not in _CODES:
            yield from _text(child)
        yield child.tail or ""
