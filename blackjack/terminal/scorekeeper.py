"""Marks a person's decisions in `--cli` play."""

from blackjack.engine.actions import Action
from blackjack.engine.table import Decide
from blackjack.engine.view import View
from blackjack.terminal.companion import Companion, Remark


class Scorekeeper(Companion):
    def __init__(self, decide: Decide) -> None:
        self._decide = decide
        self._decisions = 0
        self._mistakes = 0

    @property
    def share_correct(self) -> float:
        return 1 - self._mistakes / max(1, self._decisions)

    def review_action(self, view: View, action: Action) -> Remark | None:
        right = self._decide(view)
        self._decisions += 1
        if action is right:
            return None
        self._mistakes += 1
        return Remark(f"The correct play was to {right}.")
