"""A flag for each field of `Options` that can be typed."""

import argparse
from dataclasses import Field, fields
from typing import Any

from tulkki_engine import Options

_NOT_FLAGS = ("logits_processors", "callback", "raw")
_TOKEN_LISTS = ("disable_ids", "disable_ids_begin", "end_ids", "disable_sequences", "shortlist")


def _layer_and_head(text: str) -> tuple[int, int]:
    layer, _, head = text.partition(":")
    try:
        return int(layer), int(head)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected LAYER:HEAD, not {text!r}") from None


def _how_to_parse(option: Field[Any]) -> dict[str, Any]:
    if option.name in _TOKEN_LISTS:
        return {"action": "append", "metavar": "TEXT"}
    if option.name == "alignment_heads":
        return {"action": "append", "type": _layer_and_head, "metavar": "LAYER:HEAD"}
    if option.type in (bool, bool | None):
        return {"action": argparse.BooleanOptionalAction}
    if option.type in (int, int | None):
        return {"type": int, "metavar": "N"}
    return (
        {"type": float, "metavar": "X"}
        if option.type in (float, float | None)
        else {"metavar": "TEXT"}
    )


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("search options (see docs/decoding.md)")
    for option in fields(Options):
        if option.name not in _NOT_FLAGS:
            parsing = _how_to_parse(option)
            summary = option.metadata["summary"]
            if parsing.get("action") == "append":
                summary += " (may be repeated)"
            if option.default not in (None, False, (), ""):
                summary += f" (default: {option.default})"
            group.add_argument("--" + option.name.replace("_", "-"), help=summary, **parsing)


def typed_options(given: argparse.Namespace) -> dict[str, Any]:
    values = {option.name: getattr(given, option.name, None) for option in fields(Options)}
    if values["shortlist"] in (["auto"], ["off"]):
        values["shortlist"] = given.shortlist[0]
    return {name: value for name, value in values.items() if value is not None}
