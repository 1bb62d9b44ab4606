"""Setting the properties of Word's runs and paragraphs."""

from tulkki.formats.office.names import W
from tulkki.formats.package import Element
from tulkki.formats.packaged.writing_systems import WritingSystem, writing_system
from tulkki.text.document import ReadOptions

# Word insists on the schema's order. Each starts at the first property that is ever set.
_RUN_ORDER = [
    *("b", "bCs", "i", "iCs", "caps", "smallCaps", "strike", "dstrike", "outline", "shadow"),
    *("emboss", "imprint", "noProof", "snapToGrid", "vanish", "webHidden", "color", "spacing", "w"),
    *("kern", "position", "sz", "szCs", "highlight", "u", "effect", "bdr", "shd", "fitText"),
    *(
        "vertAlign",
        "rtl",
        "cs",
        "em",
        "lang",
        "eastAsianLayout",
        "specVanish",
        "oMath",
        "rPrChange",
    ),
]
_PARAGRAPH_ORDER = [
    *("bidi", "adjustRightInd", "snapToGrid", "spacing", "ind", "contextualSpacing"),
    *("mirrorIndents", "suppressOverlap", "jc", "textDirection", "textAlignment"),
    *("textboxTightWrap", "outlineLvl", "divId", "cnfStyle", "rPr", "sectPr", "pPrChange"),
]


def set_property(properties: Element, name: str, **values: str) -> Element:
    element = properties.find(W + name)
    if element is None:
        order = _PARAGRAPH_ORDER if properties.tag == W + "pPr" else _RUN_ORDER
        later = order[order.index(name) :]
        following = (
            n
            for n, each in enumerate(properties)
            if not str(each.tag).startswith(W) or str(each.tag).removeprefix(W) in later
        )
        element = properties.makeelement(W + name)
        properties.insert(next(following, len(properties)), element)
    for key, value in values.items():
        element.set(W + key, value)
    return element


def crosses_complex_script(options: ReadOptions) -> bool:
    systems = [writing_system(options.source), writing_system(options.target)]
    return systems.count(WritingSystem.COMPLEX) == 1


def mirror_formatting(properties: Element, options: ReadOptions) -> None:
    """Arabic, Hebrew and the like take bold, italic and size from properties of their own."""
    if not crosses_complex_script(options):
        return
    is_into = writing_system(options.target) is WritingSystem.COMPLEX
    for name in ("b", "i", "sz"):
        source, target = (name, name + "Cs") if is_into else (name + "Cs", name)
        shown, stale = properties.find(W + source), properties.find(W + target)
        if stale is not None and (is_into or shown is not None):
            properties.remove(stale)
        if shown is not None:
            set_property(properties, target).attrib.update(dict(shown.attrib))
    if not is_into:  # it would make Word use those properties for any script
        properties[:] = [each for each in properties if each.tag != W + "cs"]
