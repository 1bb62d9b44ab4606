"""PyTorch's two containers, written by hand so that they can declare anything."""

import io
import pickle
import struct
import zipfile

from tulkki_engine.checkpoints.torch_file import LEGACY_START

VALUES = struct.pack("<6f", *range(6))
"""The one storage that each file really holds."""
_DICT = b"ccollections\nOrderedDict\n)R"


def _plain(value):
    """Without the protocol and stop marks."""
    return pickle.dumps(value, 2)[2:-1]


def view(name, shape, strides, count, offset=0):
    storage = (_plain("storage"), b"ctorch\nFloatStorage\n", *map(_plain, ("0", "cpu", count)))
    start = _plain(name) + b"ctorch._utils\n_rebuild_tensor_v2\n((" + b"".join(storage) + b"tQ"
    return start + b"".join(map(_plain, (offset, shape, strides, False))) + _DICT + b"tR"


def state_dict(views):
    return b"\x80\x02" + _DICT + b"(" + b"".join(views) + b"u."


def index(name="w", shape=(2, 3), strides=(3, 1), count=6, offset=0):
    """The pickle of a state dict with one tensor."""
    return state_dict([view(name, shape, strides, count, offset)])


def zipped(state, values=VALUES):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in (("data.pkl", state), ("data/0", values)):
            archive.writestr(zipfile.ZipInfo(f"archive/{name}"), data)
    return out.getvalue()


def legacy(state, values=VALUES):
    version, system, keys = (pickle.dumps(v, 2) for v in (1001, {"little_endian": True}, ["0"]))
    count = struct.pack("<q", len(values) // 4)
    return LEGACY_START + b"." + version + system + state + keys + count + values


CONTAINERS = {"zip": zipped, "legacy": legacy}
