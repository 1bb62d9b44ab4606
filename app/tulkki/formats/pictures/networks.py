"""PaddleOCR's two networks, loaded when first needed, and kept from reaching out.

They come in RapidOCR's wheel. Its own code is never imported: that would need OpenCV.
"""

import os
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tulkki.formats.pictures.weights import without_vanishing_weights
from tulkki.messages import tr
from tulkki_engine import InputError, usable_threads

INSTALL = "pip install 'tulkki[pictures]'"
STRIDE = 32
"""The sides of a picture in which lines are found must be multiples of it."""
_LINE_HEIGHT, _LEAST_WIDTH = 48, 96
_loading = threading.Lock()


def text_chances(image: Image.Image) -> NDArray[np.float32]:
    """For each pixel, how likely it is to lie in the core of a line."""
    chances: NDArray[np.float32] = _run(_network("det", None), _levels(image))[0]
    return chances


def recognise(line: Image.Image, recogniser: Path | None) -> tuple[str, tuple[float, ...]]:
    """Its characters from left to right, and how sure each is. None is the bundled recogniser."""
    width = max(1, round(line.width * _LINE_HEIGHT / line.height))
    levels = _levels(line.resize((width, _LINE_HEIGHT), Image.Resampling.BILINEAR))
    levels = np.pad(levels, ((0, 0), (0, 0), (0, max(0, _LEAST_WIDTH - width))))
    network = _network("rec", recogniser)
    chances, alphabet = _run(network, levels), _alphabet(network)
    # Each step gives a letter or the blank, 0. A letter lasts for as many steps as it likes.
    best = chances.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    surest = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    letters = [(alphabet[n], float(sure)) for n, sure in zip(best[starts], surest, strict=True)]
    return "".join(text for text, _ in letters), tuple(sure for text, sure in letters for _ in text)


def _levels(image: Image.Image) -> NDArray[np.float32]:
    """Blue, green and red planes, from -1 to 1."""
    planes = np.asarray(image).transpose(2, 0, 1)[::-1]
    return np.ascontiguousarray(planes, np.float32) / np.float32(127.5) - np.float32(1)


def _run(network: Any, levels: NDArray[np.float32]) -> Any:
    return network.run(None, {network.get_inputs()[0].name: levels[None]})[0][0]


@cache
def _alphabet(network: Any) -> list[str]:
    return ["", *network.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _network(kind: str, path: Path | None) -> Any:
    with _loading:
        return _loaded(kind, path)


@cache
def _loaded(kind: str, path: Path | None) -> Any:
    package = find_spec("rapidocr")
    if not (package and package.submodule_search_locations and find_spec("onnxruntime")):
        raise InputError(
            tr(
                "reading pictures is an extra for Python up to 3.14; install it with {install}",
                install=INSTALL,
            )
        )
    # ONNX Runtime reports to Microsoft unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    folder = Path(next(iter(package.submodule_search_locations)), "models")
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.enable_cpu_mem_arena = False  # it would keep the largest picture's memory for good
    # A line is too small to share out, so each thread reads lines of its own.
    options.intra_op_num_threads = usable_threads() if kind == "det" else 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = path or folder / f"PP-OCRv6_{kind}_small.onnx"
    model = without_vanishing_weights(path.read_bytes()) if kind == "det" else path
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
