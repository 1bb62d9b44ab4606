"""Tulkki's translation engine. The public API is `__all__` and nothing else."""

from tulkki_engine.alignment import Alignment
from tulkki_engine.atomic import rename, replacing
from tulkki_engine.cancel import CancelToken
from tulkki_engine.compute.kernel import kernel_name, usable_threads
from tulkki_engine.errors import Cancelled, InputError, ModelError, OptionError, TulkkiError
from tulkki_engine.events import Draft, Hypothesis, NextWord, Result
from tulkki_engine.model_folder import ModelFolder
from tulkki_engine.options import Options, Request
from tulkki_engine.search.step import beam_step
from tulkki_engine.terms import Term
from tulkki_engine.translator import Precision, Translator

__all__ = [
    "Alignment",
    "CancelToken",
    "Cancelled",
    "Draft",
    "Hypothesis",
    "InputError",
    "ModelError",
    "ModelFolder",
    "NextWord",
    "OptionError",
    "Options",
    "Precision",
    "Request",
    "Result",
    "Term",
    "Translator",
    "TulkkiError",
    "beam_step",
    "kernel_name",
    "rename",
    "replacing",
    "usable_threads",
]
