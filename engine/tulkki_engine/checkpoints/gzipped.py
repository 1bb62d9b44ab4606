"""Reading a model's file that may be gzipped, as Mozilla serves them."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from tulkki_engine.checkpoints.config import MAX_SMALL_FILE_BYTES, read_start
from tulkki_engine.errors import ModelError

_GZIP_START = b"\x1f\x8b"


@contextmanager
def unpacking(path: Path) -> Iterator[BufferedIOBase]:
    """The unpacked bytes. A ValueError raised while reading them says what the damage is."""
    is_packed = read_start(path, 64).startswith(_GZIP_START)
    try:
        with gzip.open(path) if is_packed else path.open("rb") as file:
            yield file
    except EOFError:
        raise ModelError(f"{path} is damaged: it is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise ModelError(f"{path} is damaged: it can't be unpacked") from None
    except ValueError as error:
        raise ModelError(f"{path} is damaged: {error}") from None
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from None


def read_unpacked(path: Path) -> bytes:
    with unpacking(path) as file:
        data = file.read(MAX_SMALL_FILE_BYTES + 1)
    if len(data) > MAX_SMALL_FILE_BYTES:
        raise ModelError(f"{path} is larger than the limit of {MAX_SMALL_FILE_BYTES >> 20} MB")
    return data
