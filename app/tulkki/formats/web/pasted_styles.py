"""What a pasted tag says of its text, by its name or, as Word and Google Docs do, by its style."""

import re

from tulkki.formats.web.formatted_text import Tag
from tulkki.formats.web.html_tokens import Token, names

Style = dict[str, str]
_BY_NAME = {
    name: kept
    for kept, given in {
        "b": "b strong",
        "i": "i em cite dfn var",
        "u": "u ins",
        "s": "s strike del",
        "code": "code kbd samp tt",
        "sub": "sub",
        "sup": "sup",
    }.items()
    for name in names(given)
}
# The tag that a property stands for, and the values that turn it on.
_BY_STYLE = (
    ("b", "font-weight", re.compile(r"bold|[6-9]00")),
    ("i", "font-style", re.compile("italic|oblique")),
    ("u", "text-decoration", re.compile("underline")),
    ("s", "text-decoration", re.compile("line-through")),
    ("sub", "vertical-align", re.compile("sub")),
    ("sup", "vertical-align", re.compile("super")),
)
_UNSEEN = names(
    "head title style script template noscript svg select textarea iframe object xml video audio"
    " canvas rt rp"
)
_ADDRESS = re.compile(r"(?:https?://|ftp://|mailto:|tel:)[^\x00-\x1f\x7f]{1,4000}", re.IGNORECASE)


def style_of(tag: Token) -> Style:
    pairs = (each.partition(":") for each in tag.attributes.get("style", "").lower().split(";"))
    return {name.strip().removesuffix("-line"): value.strip() for name, _, value in pairs}


def is_unseen(tag: Token, style: Style) -> bool:
    is_hidden = style.get("display") == "none" or style.get("mso-hide") == "all"
    return is_hidden or tag.name in _UNSEEN or "hidden" in tag.attributes


def keeps_spacing(tag: Token, style: Style, outer: bool) -> bool:
    stated = style.get("white-space-collapse") or style.get("white-space", "")
    if stated in ("", "inherit"):
        return outer or tag.name == "pre"
    return stated.startswith(("pre", "break-spaces"))


def inline_within(tag: Token, style: Style, outer: tuple[Tag, ...]) -> tuple[Tag, ...]:
    """Google Docs wraps all that it copies in a bold tag whose style says that it is not."""
    states = {_BY_NAME[tag.name]: True} if tag.name in _BY_NAME else {}
    for name, key, turns_on in _BY_STYLE:
        if turns_on.search(value := style.get(key, "")):
            states[name] = True
        elif key.startswith("font") and value and value != "inherit":
            states[name] = False
    tags = [each for each in outer if states.get(each.name, True)]
    if tag.name == "a" and _ADDRESS.fullmatch(address := tag.attributes.get("href", "").strip()):
        tags = [*(each for each in tags if each.name != "a"), Tag("a", (("href", address),))]
    if any(each.name == "a" for each in tags):
        states.pop("u", None)  # it is the link's own
    return (
        *tags,
        *(Tag(name) for name, is_on in states.items() if is_on and Tag(name) not in tags),
    )
