"""Opening a PDF, and reading values from one that may be damaged."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pikepdf

from tulkki.errors import PasswordNeeded
from tulkki.formats.pdf.geometry import Box, around
from tulkki.messages import tr
from tulkki_engine import InputError

MALFORMED = (pikepdf.PdfError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What comes of a value of the wrong type, or a missing one."""

# Their warnings quote the file.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
logging.getLogger("pikepdf").setLevel(logging.CRITICAL)
warnings.filterwarnings("ignore", module=r"pikepdf|tulkki\.formats\.pdf", category=UserWarning)


@contextmanager
def opened(data: bytes, password: str) -> Iterator[pikepdf.Pdf]:
    try:
        with pikepdf.open(io.BytesIO(data), password=password) as pdf:
            yield pdf
    except pikepdf.PasswordError:
        cause = (
            tr("that password does not open it") if password else tr("it is locked with a password")
        )
        raise PasswordNeeded(cause) from None
    except pikepdf.PdfError:
        raise InputError(tr("it is a damaged PDF")) from None


def get(holder: Any, *keys: str) -> Any:
    """None unless the keys lead somewhere."""
    for key in keys:
        is_dictionary = isinstance(holder, pikepdf.Dictionary | pikepdf.Stream)
        holder = holder.get(key) if is_dictionary else None
    return holder


def items_of(array: Any) -> list[Any]:
    return list(array.as_list()) if isinstance(array, pikepdf.Array) else []


def tree(root: Any, *branches: str) -> Iterator[Any]:
    """The dictionaries under `root` in order, each once, though a damaged file may have loops."""
    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        if not isinstance(node, pikepdf.Array | pikepdf.Dictionary) or node.objgen in seen:
            continue
        if node.is_indirect:
            seen.add(node.objgen)
        if isinstance(node, pikepdf.Array):
            waiting += reversed(items_of(node))
        else:
            yield node
            waiting += [get(node, branch) for branch in reversed(branches)]


def box_of(array: Any) -> Box | None:
    try:
        left, top, right, bottom = map(float, array)
    except MALFORMED:
        return None
    return around([(left, top), (right, bottom)])


def visible_box(page: pikepdf.Page) -> Box:
    media = box_of(get(page.obj, "/MediaBox")) or Box(0, 0, 612, 792)
    return (box_of(get(page.obj, "/CropBox")) or media).within(media)


def rotation_of(page: pikepdf.Page) -> int:
    """Clockwise, as a viewer turns it."""
    rotation = get(page.obj, "/Rotate")
    return rotation // 90 * 90 % 360 if isinstance(rotation, int) else 0


def annotations_of(page: pikepdf.Page) -> list[Any]:
    return items_of(get(page.obj, "/Annots"))


def written(*numbers: float) -> str:
    """As operands, which may have no exponent."""
    return " ".join(f"{number:.4f}".rstrip("0").rstrip(".") for number in numbers)
