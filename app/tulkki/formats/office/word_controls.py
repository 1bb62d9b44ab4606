"""Word's content controls and form fields."""

import re
from collections.abc import Iterator
from functools import partial

from lxml import etree

from tulkki.formats.office.names import W
from tulkki.formats.office.parts import Parts
from tulkki.formats.package import Element
from tulkki.formats.packaged.draft import PackageDraft
from tulkki.formats.packaged.plan import PackagePlan
from tulkki.messages import tr_later

BOUND_DATA = tr_later("the data behind content controls, from which Word may fill them again")
FIXED_CONTROLS = tr_later("names, addresses and dates in content controls")
_BUILT_IN_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "docProps/core.xml",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "docProps/app.xml",
}
_NAMES_AND_ADDRESSES = re.compile(r"[/:](?:creator|Manager|Company\w*)(?:\[\d+\])?$")
_STEPS = re.compile(r"(?:/(?:[\w.-]+:)?[\w.-]+(?:\[\d{1,6}\])?)+(?:/@[\w.:-]+)?")
_PREFIX = re.compile(r"""xmlns:([\w.-]+)=["']([^"']+)["']""")
_LONGEST = {"alias": 64, "helpText": 255, "statusText": 138, "listEntry": 50, "default": 255}
_LONGEST_CHOICE = 255


class Controls:
    """Word fills a bound control from the file's data on opening, so that is translated too."""

    def __init__(self, parts: Parts, plan: PackagePlan) -> None:
        self._parts, self._plan = parts, plan
        self._stores = dict(_BUILT_IN_STORES)
        for name in parts.package.names:
            if re.fullmatch(r"customXml/[^/]+", name, re.IGNORECASE):
                for properties in parts.related(name, "customXmlProps"):
                    for key in parts.package.optional_xml(properties).values():
                        self._stores[key.upper()] = name

    def add(self, root: Element) -> set[Element]:
        """Gives the paragraphs and other holders of runs that must stay as they are."""
        for name, longest in _LONGEST.items():
            for element in root.iter(W + name):
                if name != "default" or _is_free_text(next(element.iterancestors())):
                    self._plan.attribute(element, W + "val", longest)
        for choices in root.iter(W + "dropDownList", W + "comboBox"):
            self._add_choices(choices)
        fixed: set[Element] = set()
        for control in root.iter(W + "sdt"):
            if not self._add_control(control):
                self._plan.skip(FIXED_CONTROLS)
                self._plan.handled.update(control.iter(W + "t"))
                fixed.update(control.iter(W + "p", W + "sdtContent"))
        return fixed

    def _add_choices(self, choices: Element) -> None:
        """What a choice shows is translated. Its value, which is what gets stored, stays."""
        shown = {each: each.get(W + "displayText") or each.get(W + "value", "") for each in choices}
        for item, text in shown.items():
            self._plan.handled.update([(item, W + "displayText"), (item, W + "value")])
            self._plan.label(text, partial(_set_shown, item), _LONGEST_CHOICE)
        self._plan.passages.keep_distinct(shown.values())

    def _add_control(self, control: Element) -> bool:
        """Whether its text may be translated."""
        binding = control.find(W + "sdtPr/{*}dataBinding")
        if binding is not None:
            self._plan.handled.add(binding)
        if _has(control, "showingPlcHdr", "picture", "checkbox", "repeatingSection"):
            return True
        path = "" if binding is None else binding.get(W + "xpath", "")
        if _has(control, "date") or _NAMES_AND_ADDRESSES.search(path):
            return False
        if binding is not None and not _has(control, "dropDownList"):
            values = {each.get(W + "value") for each in control.iterfind(f"{W}sdtPr/*/{W}listItem")}
            self._add_data(binding, values)
        return True

    def _add_data(self, binding: Element, values: set[str | None]) -> None:
        found = list(self._bound(binding))
        if not found:
            self._plan.skip(BOUND_DATA)
        for element, attribute in found:
            text = element.get(attribute) if attribute else element.text
            if (len(element) and not attribute) or (text or "").startswith(("<?xml", "<pkg:")):
                self._plan.skip(BOUND_DATA)  # formatted text is stored as a document of its own
            elif attribute and text not in values:
                self._plan.attribute(element, attribute)
            elif text not in values:
                self._plan.text(element)

    def _bound(self, binding: Element) -> Iterator[tuple[Element, str | None]]:
        """Only plain steps are followed, as Word writes them: any other path may take for ever."""
        store = self._stores.get(binding.get(W + "storeItemID", "").upper())
        path = binding.get(W + "xpath", "")
        if not store or not _STEPS.fullmatch(path):
            return
        prefixes = dict(_PREFIX.findall(binding.get(W + "prefixMappings", "")))
        try:
            nodes = self._parts.package.optional_xml(store).xpath(path, namespaces=prefixes)
        except etree.XPathError:
            return
        for node in nodes[:1]:
            yield (node.getparent(), node.attrname) if "@" in path else (node, None)


def _is_free_text(field: Element) -> bool:
    """Unlike a check box, or a field for a date or a number."""
    kinds = {each.get(W + "val") for each in field.iterchildren(W + "type")}
    return field.tag == W + "textInput" and kinds <= {"regular"}


def _has(control: Element, *names: str) -> bool:
    return any(control.find(f"{W}sdtPr/{{*}}{name}") is not None for name in names)


def _set_shown(item: Element, draft: PackageDraft, text: str) -> None:
    draft.copy(item).set(W + "displayText", text)
