"""The text beside a PDF's pages that is translated: bookmarks and comments."""

from collections.abc import Iterator
from typing import Any

import pikepdf

from tulkki.formats.pdf.objects import annotations_of, get, tree

NOT_COMMENTS = ("/Widget", "/Link", "/FreeText", "/Popup")
"""A free text is drawn on the page, by an appearance of its own."""


def labels_in(pdf: pikepdf.Pdf) -> Iterator[tuple[Any, str]]:
    """The dictionary and the key of each, always in the same order."""
    bookmarks = tree(get(pdf.Root, "/Outlines"), "/First", "/Next")
    places = [(each, "/Title") for each in bookmarks]
    for page in pdf.pages:
        comments = (e for e in annotations_of(page) if get(e, "/Subtype") not in NOT_COMMENTS)
        places += [(each, "/Contents") for each in comments]
    return (place for place in places if isinstance(get(*place), pikepdf.String))


def relabel(holder: Any, key: str, text: str) -> None:
    holder[key] = text
    if "/RC" in holder:  # the same comment with formatting, which a viewer would show instead
        del holder["/RC"]
