"""The play loop's extension point: someone who looks over the player's shoulder."""

from collections.abc import Sequence
from typing import NamedTuple

from blackjack.engine.actions import Action
from blackjack.engine.events import Event
from blackjack.engine.money import Chips
from blackjack.engine.table import Table
from blackjack.engine.view import View


class Remark(NamedTuple):
    text: str
    holds_back: bool = False
    """The bet or the decision is not made, and the player is asked again."""
    offers: Chips | None = None
    """The bet that Enter then takes."""


class Companion:
    """Does nothing; override what you need. Only a person's choices are reviewed."""

    gives_hints = False

    def goes_on(self, table: Table) -> bool:
        """Called between rounds, before any shuffle. It may ask questions, or end the session."""
        return True

    def review_bet(self, table: Table, bet: Chips) -> Remark | None:
        """Called with a bet that the table would take, before the deal."""
        return None

    def review_action(self, view: View, action: Action, insurance: Chips | None) -> Remark | None:
        """Called with a legal decision, before it is made."""
        return None

    def hint(self, view: View) -> str | None:
        """The answer to `?`."""
        return None

    def bet_hint(self, table: Table) -> str | None:
        """The answer to `?` at the bet prompt."""
        return None

    def status(self, table: Table) -> str | None:
        """A line to show under the table at each decision, and above the bet prompt."""
        return None

    def watch(self, table: Table, events: Sequence[Event]) -> Sequence[str]:
        """Called after each step of the table. It returns lines to show."""
        return ()

    def summary(self) -> Sequence[str]:
        """Lines to show on leaving."""
        return ()
