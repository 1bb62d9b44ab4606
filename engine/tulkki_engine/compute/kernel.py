"""Whether the compiled kernel can run here."""

import os
from importlib import import_module

_MOST_USEFUL_THREADS = 8  # beyond this a step waits for memory, not for arithmetic


def kernel_name() -> str | None:
    """AVX2 or NEON; None if the kernel was not built or the processor can't run it."""
    try:
        name: str | None = import_module("tulkki_engine.compute._native").instruction_set()
    except ImportError:
        return None
    return name


def usable_threads() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MOST_USEFUL_THREADS)
