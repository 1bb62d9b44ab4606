"""The key that a program must give."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from tulkki.errors import StoreError, UsageError
from tulkki.storage.records import NewerFormat, read_record
from tulkki_engine import replacing

FORMAT = 1
_FIT_FOR_A_HEADER = re.compile(r"[!-~]+")


def checked_key(key: str) -> str:
    if not _FIT_FOR_A_HEADER.fullmatch(key):
        raise UsageError("a key is one or more ASCII letters, digits or signs, without spaces")
    return key


def stored_key(path: Path) -> str:
    """It is made when first needed, and again if its file is damaged."""
    try:
        key = read_record(path, FORMAT).get("key")
    except NewerFormat:
        raise
    except (FileNotFoundError, StoreError):
        key = None
    if isinstance(key, str) and _FIT_FOR_A_HEADER.fullmatch(key):
        with suppress(OSError):  # a copy or a backup may have opened it to others
            path.chmod(0o600)
        return key
    key = str(UUID(bytes=secrets.token_bytes(16)))  # the shape that both kinds of client expect
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, 0o600) as file:
        file.write(json.dumps({"format": FORMAT, "key": key}, indent=1).encode())
    return key
