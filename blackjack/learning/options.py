"""What the single and the vector environment share: their options, spaces and tables."""

import math
import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium import spaces

from blackjack.engine.cards import (
    DECK_SIZE,
    TEN,
    card_of_value,
    cards_as_text,
    parse_values,
    value_name,
)
from blackjack.engine.errors import IllegalActionError, InputError, quoted
from blackjack.engine.hand import Box, Hand
from blackjack.engine.money import Chips
from blackjack.engine.parsing import number_or_none, parse_name
from blackjack.engine.round import Round
from blackjack.engine.rules import MAX_HANDS
from blackjack.engine.shoe import Shoe
from blackjack.files.rules_file import RulesLike, as_rules
from blackjack.learning import kernels
from blackjack.learning.kernels import FIRST_BET, Array, Record
from blackjack.learning.records import ACTIONS, compile_game, open_tables
from blackjack.strategy.count import Counter, DeckEstimate, Rounding, System
from blackjack.strategy.ramp import MAX_UNITS

RENDER_MODES = ["ansi", "human"]
DEFAULT_BETS = (1, 2, 4, 8, 12)
MOST_BETS = 100

# Stage, total, soft, pair, upcard, drawn, hands, position and insured. The worst bust is 30.
_LEAST = (0, 0, 0, 0, 0, 0, 1, 0, 0)
_MOST = (kernels.OVER, 30, 1, TEN, TEN, 1, MAX_HANDS, MAX_HANDS - 1, 1)


class Options:
    """The options of `BlackjackTable-v0`, checked and compiled."""

    def __init__(
        self,
        rules: RulesLike = "vegas",
        observe: str = "hand",
        *,
        system: System | str = "hi-lo",
        rounding: Rounding = Rounding.FLOOR,
        deck_estimate: DeckEstimate = DeckEstimate.HALF,
        bets: Sequence[float] | bool = False,
        bet_reward: str = "net",
        illegal: str = "stand",
        render_mode: str | None = None,
    ) -> None:
        self.rules = as_rules(rules)
        self.observe = parse_name(observe, "observe", ("hand", "count", "shoe"))
        self.bets = _parse_bets(bets)
        self.is_strict = parse_name(illegal, "illegal", ("stand", "raise")) == "raise"
        self.render_mode = render_mode and parse_name(render_mode, "render_mode", RENDER_MODES)
        system = system if isinstance(system, System) else System.parse(system)
        counter = Counter(system, rounding, deck_estimate)
        self.counter = None if self.observe == "hand" else counter
        self.games = compile_game(self.rules, self.counter)
        if parse_name(bet_reward, "bet_reward", ("net", "edge")) == "edge":
            self._pay_edges()
        self.action_count = FIRST_BET + len(self.bets)

    def observation_space(self) -> spaces.Box:
        least, most = [*_LEAST], [*_MOST]
        if self.counter:
            furthest = _furthest_count(self.counter.system, self.rules.real_decks())
            least.append(-furthest)
            most.append(furthest)
        if self.observe == "shoe":
            least += [0] * TEN
            most += self.games[0]["full"][1:].tolist()
        return spaces.Box(np.array(least), np.array(most), dtype=np.int32)

    def open(self, generators: Sequence[np.random.Generator], options: Mapping[str, Any]) -> Array:
        """A fresh table for each generator, with the option `cards` on top of its shoe."""
        top = parse_values(cards_as_text(options.get("cards", "")))
        seeds = [generator.integers(2**64, dtype=np.uint64) for generator in generators]
        return open_tables(self.games, np.array(seeds), top)

    def number(self, action: Any) -> int:
        with suppress(TypeError):
            if 0 <= (number := operator.index(action)) < self.action_count:
                return number
        raise InputError(
            f"an action is a whole number from 0 to {self.action_count - 1}, not {quoted(action)}"
        )

    def refusal(self, action: object, mask: Array) -> IllegalActionError:
        names = [*ACTIONS, *(f"bet {bet:g}" for bet in self.bets)]
        legal = ", ".join(f"{number} ({names[number]})" for number in np.flatnonzero(mask))
        return IllegalActionError(f"action {quoted(action)} is not legal now; use {legal}")

    def describe(self, table: Record) -> str:
        """The table in words, from the engine's own replay of the round."""
        if table["stage"] == kernels.BET:
            return f"Place a bet: {', '.join(f'{bet:g}' for bet in self.bets)}"
        cards = np.roll(table["cards"][: self.games[0]["size"]], -table["first_card"])
        replay = Round(self.rules, Shoe.stacked(map(card_of_value, cards)), [Box(Chips(1))])
        for action in table["history"][: table["steps"]]:
            replay.act(ACTIONS[action])
        view = replay.view()
        lines = [f"Dealer: {_spell(view.dealer)}"]
        for position, hand in enumerate(view.box.hands):
            note = " <" if len(view.box.hands) > 1 and position == view.position else ""
            if table["ended"]:
                note = f" {replay.results[0].hands[position].outcome}"
            lines.append(f"Player: {_spell(hand)}{note}")
        if table["ended"]:
            return "\n".join([*lines, f"Net: {table['net'] * table['bet']:+g}"])
        return "\n".join([*lines, f"Choose: {', '.join(view.legal) or 'stand'}"])

    def _pay_edges(self) -> None:
        """The edge of a part-dealt shoe is close to linear in each value's share of it."""
        from blackjack.analysis.effects import effects_of_removal
        from blackjack.analysis.solution import analyze

        if not len(self.bets):
            raise InputError('bet_reward="edge" needs a betting step; add bets=True')
        game = self.games[0]
        game["pays_edge"], game["top_edge"] = True, analyze(self.rules).ev
        if self.rules.decks:
            effects = np.array(list(effects_of_removal(self.rules).values()))
            game["edge_slopes"][1:] = -(game["size"] - 1) * effects
            game["top_edge"] -= game["edge_slopes"] @ game["full"] / game["size"]


def _parse_bets(bets: Sequence[float] | bool) -> Array:
    if isinstance(bets, bool):
        return np.array(DEFAULT_BETS if bets else (), float)
    given = list(bets) if np.ndim(np.array(bets, object)) == 1 else [None]
    units = [number_or_none(bet) for bet in given]
    if len(units) > MOST_BETS or any(unit is None or not 0 <= unit <= MAX_UNITS for unit in units):
        raise InputError(
            f"bets must be True, or a list of up to {MOST_BETS} bets from 0 to {MAX_UNITS:,}, "
            f"not {quoted(bets)}"
        )
    return np.array(units, float)


def _furthest_count(system: System, decks: int) -> int:
    """Unseen cards cancel a balanced count, and are at most half as many again as estimated."""
    most = max(map(abs, system.tags)) * DECK_SIZE
    return math.ceil(
        most * 3 / 2 if system.is_balanced else most * decks + abs(system.start(decks))
    )


def _spell(hand: Hand) -> str:
    return f"{' '.join(map(value_name, hand.values))} ({'soft ' * hand.soft}{hand.total})"
