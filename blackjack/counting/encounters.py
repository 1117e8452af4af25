"""How often a hand is met at each count, and how rich the shoe then is."""

import math
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from blackjack.counting.typical import typical_shoe
from blackjack.engine.cards import DECK_SIZE, full_shoe
from blackjack.engine.rules import Rules
from blackjack.strategy.count import MAX_COUNT, Counter
from blackjack.strategy.ramp import Ramp

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_SHOES = 15
_CARDS_A_ROUND = 5.4
_MOST_DEPTHS = 90
_MOST_TALLIES = 160
_FEWEST_UNSEEN = 10
_REACH = 4.5
"""In standard deviations of the running count."""
_MOST_LEAN = 0.5
"""In deviations of the tags: a Hi-Lo true count of 23."""


class Encounters:
    """A few shoes, from poor to rich, stand for every count at every depth.

    They are of full size. A count says nothing of the ranks that share a tag, so what a hand's own
    cards tell about those is the same at any depth as off the top. Tags here are the system's
    whole tags, and a shoe's lean is the mean tag of its cards.
    """

    def __init__(self, rules: Rules, counter: Counter) -> None:
        self._counter, system = counter, counter.system
        self._decks = rules.real_decks("counting")
        self._size = self._decks * DECK_SIZE
        self._start = int(system.start(self._decks) * system.scale)
        self._tags = np.array(system.whole_tags)
        full = np.array(full_shoe(self._decks))
        self._total = int(full @ self._tags)
        self._variance = float(full @ self._tags**2 / self._size - (self._total / self._size) ** 2)
        self._depths, self._depth_shares = _depths(min(rules.cut_card, self._size - _FEWEST_UNSEEN))
        self._tallies = self._likely_tallies()
        self.shoes = self._shoes()
        """By rising lean. The middle one is the full shoe."""
        self._leans = np.array(self.shoes) @ self._tags / self._size
        self._quarter = cache(self._count_at_quarter)
        self._divisors = [
            counter.deck_estimate.decks(unseen) if system.is_balanced else Fraction(1)
            for unseen in range(self._size + 1)
        ]
        self._before = self._counts(self._tallies, self._size - self._depths)
        reach = int(np.abs(self._before).max())
        self.counts = np.arange(-reach, reach + 1)
        """The counts that are told apart. The few beyond them go with the nearest."""

    def bets(self, ramp: Ramp) -> Floats:
        """What `weights` takes, for a player with this ramp."""
        units = np.array([float(ramp.units(int(count))) for count in self.counts])
        return np.asarray(units[self._before - self.counts[0]])

    def weights(self, cards: int, tally: int, bets: Floats | float = 1.0) -> Floats:
        """`[count, shoe]`: the share of each shoe's EV in what such a hand brings at each count.

        The hand and the upcard are so many `cards`, and their tags add up to `tally`.
        """
        unseen = np.maximum(self._size - self._depths - cards, 1)
        counts = self._counts(self._tallies + tally, unseen)
        rows = np.clip(counts - self.counts[0], 0, len(self.counts) - 1) * len(self.shoes)
        lean = (self._total - self._tallies - tally) / unseen
        # The full-size shoe that is left with the same lean once these cards are dealt from it.
        before = (lean * (self._size - cards) + tally) / self._size
        place = np.interp(before, self._leans, np.arange(len(self.shoes)))
        lower = np.minimum(place.astype(np.int64), len(self.shoes) - 2)
        stakes = self._chances(cards, tally) * bets

        def spread(amounts: Floats) -> Floats:
            cells, size = (rows + lower).ravel(), len(self.counts) * len(self.shoes)
            upper = amounts * (place - lower)
            sums = np.bincount(cells, (amounts - upper).ravel(), size)
            sums += np.bincount(cells + 1, upper.ravel(), size)
            return np.asarray(sums, dtype=float).reshape(-1, len(self.shoes))

        # A full-size shoe's EV is already an average over the leans that a smaller part of it may
        # have. Here that lean is known, so the averaging is undone, to second order.
        blur = self._variance * (1 / unseen - 1 / (self._size - cards))
        return spread(stakes) - spread(stakes * blur / 2) @ self._curvature()

    def _curvature(self) -> Floats:
        """The matrix that turns EVs by shoe into their second derivative by lean."""
        slopes = np.array(np.gradient(np.eye(len(self.shoes)), self._leans, axis=0, edge_order=2))
        return np.asarray(slopes @ slopes)

    def _chances(self, cards: int, tally: int) -> Floats:
        """`[depth, tally]` of the earlier rounds' cards, given these ones: close to normal."""
        others, depths = self._size - cards, self._depths
        mean = depths * (self._total - tally) / others
        variance = self._variance * depths * np.maximum(others - depths, 1) / (others - 1)
        distance = (self._tallies - mean) ** 2 / np.maximum(variance, 1e-9)
        density = np.exp((distance.min(axis=1, keepdims=True) - distance) / 2)
        return np.asarray(self._depth_shares * density / density.sum(axis=1, keepdims=True))

    def _likely_tallies(self) -> Ints:
        """`[depth, tally]`: the sums of tags that so many cards can have, thinned if need be."""
        step = math.gcd(*(self._tags - self._tags[0]).tolist())
        reach = _REACH * math.sqrt(self._variance * self._size) / 2
        thinning = math.ceil(2 * reach / step / _MOST_TALLIES)
        possible = self._depths * self._tags[0]
        middle = possible + step * np.rint(
            (self._depths * self._total / self._size - possible) / step
        ).astype(np.int64)
        # Each depth keeps other tallies, so that thinning favours none.
        middle += step * (np.arange(len(middle)) % thinning)[:, None]
        steps = math.ceil(reach / step / thinning)
        return np.asarray(middle + step * thinning * np.arange(-steps, steps + 1))

    def _shoes(self) -> list[tuple[float, ...]]:
        deepest = self._size - int(self._depths.max()) - 4
        reach = min(_MOST_LEAN, 3.5 * math.sqrt(1 / deepest - 1 / self._size))
        half, system = self._size // 2, self._counter.system
        cards = np.sort(np.repeat(self._tags, full_shoe(self._decks)))
        possible = float(cards[half:].mean() - cards.mean())
        furthest = min(reach * math.sqrt(self._variance), 0.8 * possible)
        shoes = []
        for lean in np.linspace(-furthest, furthest, _SHOES) + self._total / self._size:
            running = (self._start + self._total - lean * half) / system.scale
            shoes.append(tuple(2 * n for n in typical_shoe(system, self._decks, running, half)))
        shoes[_SHOES // 2] = full_shoe(self._decks)
        return shoes

    def _counts(self, tallies: Ints, unseen: Ints) -> Ints:
        """Every rounding is settled by the halves that a count lies on or between."""
        divisors = [self._divisors[n] * self._counter.system.scale for n in unseen.ravel()]
        top, bottom = np.array([divisor.as_integer_ratio() for divisor in divisors]).T[:, :, None]
        halves, rest = np.divmod(2 * (self._start + tallies) * bottom, top)
        quarters = np.clip(2 * halves + (rest > 0), -4 * MAX_COUNT, 4 * MAX_COUNT)
        lowest = int(quarters.min())
        counts = [self._quarter(quarter) for quarter in range(lowest, int(quarters.max()) + 1)]
        return np.asarray(np.array(counts)[quarters - lowest])

    def _count_at_quarter(self, quarter: int) -> int:
        return self._counter.convert(Fraction(quarter, 4), DECK_SIZE).true


def _depths(cut: int) -> tuple[Ints, Floats]:
    """Columns of the cards dealt before a round, and of their shares. One round is off the top."""
    later = np.arange(4, cut, dtype=np.int64)
    kept = later[:: math.ceil(len(later) / _MOST_DEPTHS) or 1]
    rounds = np.array([1, *[len(later) / _CARDS_A_ROUND / len(kept) for _ in kept]])
    return np.array([0, *kept])[:, None], (rounds / rounds.sum())[:, None]
