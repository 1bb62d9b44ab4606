"""Declares the optional kernel. Without a compiler Tulkki still installs, and runs in NumPy."""

import sys
from pathlib import Path

from setuptools import Extension, setup

NATIVE = Path("engine/tulkki_engine/compute/native")

setup(
    ext_modules=[
        Extension(
            "tulkki_engine.compute._native",
            sources=sorted(path.as_posix() for path in NATIVE.rglob("*.c")),
            depends=sorted(path.as_posix() for path in NATIVE.rglob("*.h")),
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            extra_compile_args=["/O2", "/std:c11"]
            if sys.platform == "win32"
            else ["-O2", "-std=gnu11", "-fvisibility=hidden"],
            py_limited_api=True,
            optional=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
