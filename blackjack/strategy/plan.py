"""A game plan: the table, the money, and how to play and bet there."""

from dataclasses import dataclass

from blackjack.engine.money import Chips, Limits
from blackjack.engine.rules import Rules
from blackjack.strategy.playbook import Playbook


@dataclass(frozen=True)
class Plan:
    rules: Rules
    limits: Limits
    """The ramp's unit is the minimum bet."""
    bankroll: Chips
    playbook: Playbook
    rounds_per_hour: int = 100
    bots: int = 0
    seat: int = 1
