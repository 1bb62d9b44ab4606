"""The annotations that mark some words, and so move with them: links, highlights and the like."""

from collections.abc import Sequence
from typing import Any

from tulkki.formats.pdf.geometry import Box, around, union
from tulkki.formats.pdf.objects import MALFORMED, box_of, get, items_of

_ON_WORDS = ("/Link", "/Highlight", "/Underline", "/StrikeOut", "/Squiggly")


def links_among(annotations: Sequence[Any]) -> dict[int, list[int]]:
    """The numbers of each one's annotations, by the first. A wrapped link may have several."""
    links: dict[int, list[int]] = {}
    own: list[int] = []
    for number, annotation in enumerate(annotations):
        if own and _goes_on(annotations[own[-1]], annotation, len(own) > 1):
            own.append(number)
        elif get(annotation, "/Subtype") in _ON_WORDS:
            links[number] = own = [number]
    return links


def places_of(link: Sequence[Any]) -> list[Box]:
    return [box for annotation in link for box in _places(annotation)]


def move_link(link: Sequence[Any], places: Sequence[Box]) -> None:
    """Each annotation takes a line, and the last takes the rest."""
    *others, last = link
    for number, annotation in enumerate(others):
        _move(annotation, places[number : number + 1] or places[-1:])
    _move(last, places[len(others) :] or places[-1:])


def _goes_on(annotation: Any, following: Any, is_wrapped: bool) -> bool:
    address = get(annotation, "/A", "/URI")
    upper, lower = (box_of(get(each, "/Rect")) for each in (annotation, following))
    if address is None or address != get(following, "/A", "/URI") or not (upper and lower):
        return False
    starts_line = lower.left < upper.left + (1 if is_wrapped else -1)
    return starts_line and 0.5 < (upper.top - lower.top) / max(1, upper.height) < 1.5


def _places(annotation: Any) -> list[Box]:
    try:
        numbers = [float(each) for each in items_of(get(annotation, "/QuadPoints"))]
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
    except MALFORMED:
        points = []
    whole = box_of(get(annotation, "/Rect"))
    return [around(points[at : at + 4]) for at in range(0, len(points), 4)] or (
        [whole] if whole else []
    )


def _move(annotation: Any, places: Sequence[Box]) -> None:
    annotation.Rect = list(union(places))
    annotation.QuadPoints = [
        number
        for box in places
        for y in (box.bottom, box.top)
        for number in (box.left, y, box.right, y)
    ]
    if "/AP" in annotation:  # a viewer draws it anew
        del annotation["/AP"]
