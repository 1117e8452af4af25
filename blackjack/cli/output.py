"""A command's result: JSON for scripts, or a console for people."""

import argparse
import json
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from blackjack.engine.money import chips_as_number

if TYPE_CHECKING:
    from rich.console import Console


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False, default=_plain_value))


def console_for(args: argparse.Namespace) -> "Console":
    from blackjack.terminal.console import make_console

    return make_console(color=not args.no_color, ascii_only=args.ascii)


def _plain_value(value: object) -> object:
    if isinstance(value, Fraction):
        return chips_as_number(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    raise TypeError(f"{type(value).__name__} has no JSON form")
