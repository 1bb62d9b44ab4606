import io
import shutil
import zipfile
from pathlib import Path

import numpy as np

from tests.support.models import MODELS
from tulkki.formats.opening import open_document
from tulkki.models import installed
from tulkki.models.loaded import Runtime
from tulkki.models.routes import Leg
from tulkki.session import Session
from tulkki.session.request import TranslationRequest
from tulkki.text.document import ReadOptions
from tulkki_engine import CancelToken

SAMPLES = Path(__file__).parent.parent / "formats" / "samples"


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(name, changes):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, content in (parts_of((SAMPLES / name).read_bytes()) | changes).items():
            archive.writestr(part, content)
    return out.getvalue()


def translate_file(
    sample, folder, models=("en-de",), target="de", progress=lambda *_: None, cancel=None
):
    """`sample` is a path, or the name of a sample to copy into `folder`."""
    path = sample if isinstance(sample, Path) else Path(shutil.copy(SAMPLES / sample, folder))
    found = [installed.describe(installed.UNLISTED, MODELS / name, None, None) for name in models]
    stops = [*(model.sources[0] for model in found), target]
    route = [Leg(*stops[n : n + 2], (model,)) for n, model in enumerate(found)]
    request = TranslationRequest(
        stops[0], target, route=tuple(route), runtime=Runtime("float32"), batch_size=4
    )
    return Session().save_translation(path, request, None, cancel or CancelToken(), progress).path


def opened(name, data=None, target="de", encoding=None):
    data = (SAMPLES / name).read_bytes() if data is None else data
    return open_document(Path(name), data, ReadOptions("en", target, encoding=encoding))


def texts(document):
    return [segment.text for segment in document.segments]


def rendered(document, change):
    """With `change` as the model, and every character aligned to its own place."""
    new = list(map(change, texts(document)))

    def links(index):
        return np.eye(len(new[index]), len(document.segments[index].text), dtype=np.float32)

    return document.render(new, links)
