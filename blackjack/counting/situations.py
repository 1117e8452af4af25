"""What each play brings at each count, for every kind of hand that an index can tell apart."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from blackjack.analysis.game import hand_of
from blackjack.analysis.hands import insurance_ev
from blackjack.analysis.shoes import Stock
from blackjack.analysis.solution import analyze
from blackjack.counting.betting import Payoffs, Stakes, best_ramp
from blackjack.counting.encounters import Encounters, Floats
from blackjack.engine.actions import Action
from blackjack.engine.cards import ACE, VALUES
from blackjack.engine.hand import Hand
from blackjack.engine.money import Chips
from blackjack.engine.rules import Rules
from blackjack.strategy.chart import Chart, row_of
from blackjack.strategy.count import Counter
from blackjack.strategy.ramp import Ramp

USUAL_SPREAD = 12

_RAREST_HAND = 1e-7
_USUAL_SQUARE = 1.3
"""The mean squared result of a round, near enough to shape a ramp that only weighs plays."""

_Spot = tuple[tuple[int, ...], int]
"""A hand's values, and the upcard."""


@dataclass(frozen=True, eq=False)
class Situation:
    """All the hands with the same row, total and legal plays against one upcard."""

    hand: Hand
    """Any one of them."""
    upcard: int
    returns: dict[Action, Floats]
    """By count: the units a round that each legal play brings from these hands."""


class Survey:
    """Solves the shoes that stand for the counts, and weighs them by frequency and by bet."""

    def __init__(
        self,
        rules: Rules,
        chart: Chart,
        counter: Counter,
        ramp: Ramp | None,
        on_step: Callable[[int, int], None],
    ) -> None:
        self._rules, self._tags = rules, counter.system.whole_tags
        self._encounters = encounters = Encounters(rules, counter)
        self.counts = encounters.counts
        self._evs: dict[_Spot, dict[int, dict[Action, float]]] = defaultdict(dict)
        self._chances: dict[_Spot, float] = {}
        edges = []
        for number, shoe in enumerate(encounters.shoes):
            on_step(number, len(encounters.shoes))
            solution = analyze(rules, Stock.typical(shoe), compiled=False)
            edges.append(solution.chart_ev(chart))
            for values, upcard, chance, evs in solution.holdings(chart):
                self._evs[values, upcard][number] = evs
                if number == len(encounters.shoes) // 2 and chance > _RAREST_HAND:
                    self._chances[values, upcard] = chance
        self.ramp = ramp or self._usual_ramp(np.array(edges))
        bets = encounters.bets(self.ramp)
        self._weights = cache(lambda cards, tally: encounters.weights(cards, tally, bets))

    def situations(self) -> list[Situation]:
        found: dict[object, Situation] = {}
        for (values, upcard), chance in self._chances.items():
            hand, by_shoe = hand_of(values), self._evs[values, upcard]
            legal = tuple(next(iter(by_shoe.values())))
            key = (row_of(hand, Action.SPLIT in legal), upcard, legal)
            if key not in found:
                returns = {action: np.zeros(len(self.counts)) for action in legal}
                found[key] = Situation(hand, upcard, returns)
            for action, total in found[key].returns.items():
                # A shoe too poor in a card to deal this hand borrows from its neighbour.
                known = [evs[action] for evs in by_shoe.values()]
                evs = np.interp(np.arange(len(self._encounters.shoes)), list(by_shoe), known)
                total += chance * self._by_count((*values, upcard), evs)
        return list(found.values())

    def insurance(self) -> Floats:
        """By count: the units a round that taking insurance brings."""
        full, total = Stock.of(self._rules, None), np.zeros(len(self.counts))
        shoes = [Stock.typical(shoe) for shoe in self._encounters.shoes]
        for values in combinations_with_replacement(VALUES, 2):
            dealt = (*values, ACE)
            if all(shoe.holds(dealt) for shoe in shoes):
                evs = np.array([insurance_ev(self._rules, values, shoe) / 2 for shoe in shoes])
                total += len(set(values)) * _chance(full, dealt) * self._by_count(dealt, evs)
        return total

    def _by_count(self, dealt: Sequence[int], evs: Floats) -> Floats:
        return self._weights(len(dealt), sum(self._tags[value - 1] for value in dealt)) @ evs

    def _usual_ramp(self, edges: Floats) -> Ramp:
        weights = self._encounters.weights(0, 0)
        shares = weights.sum(axis=1)
        met = shares > _RAREST_HAND
        means, squares = (weights @ edges)[met] / shares[met], np.full(met.sum(), _USUAL_SQUARE)
        payoffs = Payoffs(self.counts[met], shares[met], means, squares)
        return best_ramp(payoffs, Stakes(Chips(1), Chips(USUAL_SPREAD), Chips(1)))


def _chance(shoe: Stock, dealt: Sequence[int]) -> float:
    """Of these cards, in this order."""
    chance = 1.0
    for value in dealt:
        chance *= shoe.counts[value - 1] / shoe.size
        shoe = shoe.without([value])
    return chance
