"""Choosing a counting system."""

from dataclasses import replace

from blackjack.strategy.count import SYSTEMS, Counter
from blackjack.window.widgets import Choice


class SystemChoice(Choice[Counter]):
    """Each keeps the rounding and the deck estimate of the one in use."""

    def __init__(self, in_use: Counter) -> None:
        options = {
            replace(in_use, system=system): name.upper() if name == "ko" else name.title()
            for name, system in SYSTEMS.items()
        }
        super().__init__("Count", options)
        self.select(in_use, in_use.system.name)
