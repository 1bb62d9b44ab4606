"""Fetching the recogniser for a script: resumed, checked against its hash, then renamed."""

from functools import partial

from tulkki.messages import tr
from tulkki.models.download import Progress, TooLarge, fetch, has_hash
from tulkki.models.hub import Bucket
from tulkki.models.recognisers import ADDRESS, Recogniser
from tulkki.storage.home import Home
from tulkki_engine import CancelToken, rename

_MAX_BYTES = 100 * 10**6


def install_recogniser(
    home: Home, recogniser: Recogniser, progress: Progress, cancel: CancelToken
) -> None:
    path = home.recognisers / recogniser.file_name
    if path.is_file() and has_hash(path, recogniser.sha256, cancel):
        return
    part = path.with_suffix(".part")

    def report(done: int, size: int | None) -> None:
        if max(done, size or 0) > _MAX_BYTES:
            raise TooLarge(tr("{name} is larger than a recogniser can be", name=path.name))
        progress(done, size or 0)

    bucket = Bucket(recogniser.id, "TULKKI_OCR_MIRROR", ADDRESS, cancel)
    remote = bucket.find(recogniser.file_name)
    home.recognisers.mkdir(parents=True, exist_ok=True)
    fetch(bucket, remote, part, report, partial(has_hash, part, recogniser.sha256, cancel))
    rename(part, path)
