"""Blackjack Lab: play, solve, simulate and practise any blackjack table.

The names in `__all__` and in `blackjack.learning` are the public interface. They load on first
use, so importing the package is quick and has no effects.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"

_EXPORTS = {
    "engine.errors": ["InputError"],
    "engine.rules": ["Rules"],
    "analysis.dealer": ["dealer_odds"],
    "analysis.effects": ["effects_of_removal"],
    "analysis.hands": ["action_evs"],
    "analysis.solution": ["analyze"],
    "simulation.run": ["simulate"],
    "model": [
        "AbstractBJGameState",
        "BJAction",
        "BJCard",
        "BJDeck",
        "BJEndOfGameState",
        "BJGameState",
        "BJHand",
        "BJHandState",
        "BJStage",
        "Blackjack",
    ],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

if TYPE_CHECKING:
    from blackjack.analysis.dealer import dealer_odds as dealer_odds
    from blackjack.analysis.effects import effects_of_removal as effects_of_removal
    from blackjack.analysis.hands import action_evs as action_evs
    from blackjack.analysis.solution import analyze as analyze
    from blackjack.engine.errors import InputError as InputError
    from blackjack.engine.rules import Rules as Rules
    from blackjack.model import *  # noqa: F403
    from blackjack.simulation.run import simulate as simulate
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
