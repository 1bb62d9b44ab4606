"""Tulkki's translation engine. The public API is `__all__` and nothing else."""

from tulkki_engine.cancel import CancelToken
from tulkki_engine.errors import Cancelled, InputError, ModelError, OptionError, TulkkiError
from tulkki_engine.events import Draft, Hypothesis, NextWord, Result
from tulkki_engine.options import Options, Request
from tulkki_engine.search.step import beam_step
from tulkki_engine.terms import Term
from tulkki_engine.translator import Translator

__all__ = [
    "CancelToken",
    "Cancelled",
    "Draft",
    "Hypothesis",
    "InputError",
    "ModelError",
    "NextWord",
    "OptionError",
    "Options",
    "Request",
    "Result",
    "Term",
    "Translator",
    "TulkkiError",
    "beam_step",
]
