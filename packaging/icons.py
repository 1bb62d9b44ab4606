"""The application's icon, in the forms that each system wants."""

from importlib.resources import files
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

DRAWING = files("tulkki_resources").joinpath("icons", "tulkki.svg").read_bytes()


def write_icon(path: Path, size: int) -> Path:
    """As PNG, ICO or ICNS, by the suffix. The last two also hold the smaller sizes."""
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(DRAWING).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGBA", (size, size), bytes(image.constBits())).save(path)
    return path
