"""A file that was sent to be translated. Its name is never used as a path."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from flask import Response, request, send_file
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from tulkki.formats.opening import format_of
from tulkki.formats.table import BY_ENDING, format_names
from tulkki.server import limits, parameters


@dataclass(frozen=True)
class Upload:
    """The bytes, with what is safe to keep of the name."""

    name: Path
    data: bytes = field(repr=False)
    saved_as: str
    """The translation's ending."""


def uploaded(output_format: str = "") -> Upload:
    if (file := request.files.get("file")) is None:
        raise BadRequest("file is missing; send it as multipart/form-data")
    given = parameters.word("filename") or file.filename or ""
    name = Path(re.sub(r"[^\w .()-]", "_", PureWindowsPath(given).name)[-100:])
    if (ending := name.suffix.lower()) not in BY_ENDING:
        raise BadRequest(f"the file's name must end as one of these formats does: {format_names()}")
    if len(data := file.read()) > limits.MAX_FILE_BYTES:
        raise RequestEntityTooLarge(f"a file may have {limits.MAX_FILE_BYTES // 10**6} MB at most")
    kind = format_of(name, data)
    possible = [kind.saved_ending, *kind.other_endings] if kind.saved_ending else [*kind.endings]
    if not output_format:
        return Upload(name, data, ending if ending in possible else possible[0])
    if (wanted := "." + output_format.lower().lstrip(".")) not in possible:
        raise BadRequest(f"output_format must be one of: {', '.join(e[1:] for e in possible)}")
    return Upload(name, data, wanted)


def as_download(name: str, data: bytes) -> Response:
    """Of no type that a browser would show or run."""
    return send_file(io.BytesIO(data), "application/octet-stream", True, name)
