"""Blackjack Lab: play, solve, simulate and practise any blackjack table.

The names in `__all__` and in `blackjack.learning` are the public interface. They load on first
use, so importing the package is quick and has no effects.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"

_HOMES = {"Rules": "engine.rules"}

__all__ = ["Rules"]

if TYPE_CHECKING:
    from blackjack.engine.rules import Rules


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
