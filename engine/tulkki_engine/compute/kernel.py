"""Whether the compiled kernel can run here, and with which instruction set."""

import os
from functools import cache
from importlib import import_module

from tulkki_engine.errors import OptionError

_VARIABLE = "TULKKI_KERNEL"
_MOST_USEFUL_THREADS = 8  # beyond this a step waits for memory, not for arithmetic


@cache
def kernel_name() -> str | None:
    """The instruction set in use; None if the kernel was not built or the processor has none.

    It is the quickest that the processor has, or the one that TULKKI_KERNEL names.
    """
    try:
        native = import_module("tulkki_engine.compute._native")
        paths: dict[str, str] = {path.casefold(): path for path in native.paths()}
    except (ImportError, AttributeError):  # not built, or built from an earlier source
        return None
    if not (wanted := os.environ.get(_VARIABLE)):
        quickest = next(iter(paths.values()))
        return None if quickest == "scalar" else quickest  # which NumPy outruns
    if wanted.casefold() not in paths:
        known = ", ".join(paths.values())
        raise OptionError(_VARIABLE, f"must be one of {known} on this processor, not {wanted!r}")
    native.use_path(paths[wanted.casefold()])
    return paths[wanted.casefold()]


def usable_threads() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MOST_USEFUL_THREADS)
