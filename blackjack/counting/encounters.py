"""How often a hand is met at each count, and how rich the shoe then is."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blackjack.counting.typical import typical_shoe
from blackjack.engine.cards import DECK_SIZE, VALUES, full_shoe
from blackjack.engine.rules import Rules
from blackjack.strategy.count import MAX_COUNT, Counter
from blackjack.strategy.ramp import Ramp

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_SHOES = 15
_CARDS_A_ROUND = 5.4
_MOST_DEPTHS = 90
_MOST_TALLIES = 160
_FEWEST_UNSEEN = 12
"""With fewer cards, a second-order correction overshoots, so it grows no further."""
_PROBE = 0.1
"""In cards."""
_REACH = 4.5
"""In standard deviations of the running count."""
_MOST_LEAN = 0.5
"""In deviations of the tags: a Hi-Lo true count of 23."""


class Weights(NamedTuple):
    """`[count, shoe]`: the share of each shoe's EV in what a hand brings at each count."""

    sharp: Floats
    """For the EVs of a fixed strategy."""
    plain: Floats
    """For what a strategy adds by following the count. That is no average over leans."""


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
        self._full = full = np.array(full_shoe(self._decks))
        self._total = int(full @ self._tags)
        self._variance = float(full @ self._tags**2 / self._size - (self._total / self._size) ** 2)
        self._depths, rounds = _depths(rules.cut_card, self._size)
        self._tallies = self._likely_tallies()
        self._starts = rounds * self._pace()
        self._starts /= (self._starts * self._chances(0, 0)).sum()
        self.shoes = self._shoes()
        """By rising lean. The middle one is the full shoe."""
        self._leans = np.array(self.shoes) @ self._tags / self._size
        self.probes = [tuple(shoe) for shoe in (full + _PROBE * np.eye(len(full))).tolist()]
        """The full shoe with a little more of each value."""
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

    def weights(self, cards: int, tally: int, draws: int, bets: Floats | float = 1.0) -> Weights:
        """For a hand and an upcard that are so many `cards`, with tags that add up to `tally`.

        `draws` is how many more cards settle it.
        """
        # A shoe that has run out goes on from the discards, and the count starts again.
        lasts = self._size - self._depths - cards > 0
        unseen, tallies = self._size - self._depths * lasts - cards, self._tallies * lasts + tally
        counts = self._counts(tallies, unseen)
        rows = np.clip(counts - self.counts[0], 0, len(self.counts) - 1) * len(self.shoes)
        lean = (self._total - tallies) / unseen
        # The cards that the shoe is short of come from the discards, which do not share its lean.
        usual = (self._total - tally) / (self._size - cards)
        lean = usual + (lean - usual) * np.minimum(unseen / draws, 1)
        # The full-size shoe that is left with the same lean once these cards are dealt from it.
        before = (lean * (self._size - cards) + tally) / self._size
        # Beyond the outermost shoes, an EV goes on in a straight line.
        lower = np.clip(self._leans.searchsorted(before) - 1, 0, len(self.shoes) - 2)
        onward = (before - self._leans[lower]) / np.diff(self._leans)[lower]
        stakes = self._starts * self._chances(cards, tally) * bets

        def spread(amounts: Floats, onward: Floats) -> Floats:
            cells, size = (rows + lower).ravel(), len(self.counts) * len(self.shoes)
            upper = amounts * onward
            sums = np.bincount(cells, (amounts - upper).ravel(), size)
            sums += np.bincount(cells + 1, upper.ravel(), size)
            return np.asarray(sums, dtype=float).reshape(-1, len(self.shoes))

        # A full-size shoe's EV is already an average over the leans that a smaller part of it may
        # have. Here that lean is known, so the averaging is undone, to second order.
        blur = self._variance * (1 / np.maximum(unseen, _FEWEST_UNSEEN) - 1 / (self._size - cards))
        plain = spread(stakes, onward)
        blurred = spread(stakes * blur / 2, onward.clip(0, 1)) @ self._curvature()
        return Weights(plain - blurred, plain)

    def filled(self, evs: Floats) -> Floats:
        """`[..., shoe]`, without NaN: a shoe that cannot deal a hand borrows from its neighbour."""
        evs, middle = evs[..., : len(self.shoes)].copy(), len(self.shoes) // 2
        for shoe in (*range(middle - 1, -1, -1), *range(middle + 1, len(self.shoes))):
            neighbour = evs[..., shoe + 1 if shoe < middle else shoe - 1]
            np.copyto(evs[..., shoe], neighbour, where=np.isnan(evs[..., shoe]))
        return evs

    def rescaled(self, evs: Floats, dealt: Sequence[Sequence[int]]) -> Floats:
        """`[hand, play, shoe]`, from EVs on `shoes` and then `probes`, and each hand's cards.

        An ace in the hand leaves a deck three quarters of its aces at any count, but leaves a rich
        shoe four of its five. The effects of removal put that right, less their part in the lean.
        """
        evs, probed = self.filled(evs), evs[..., len(self.shoes) :]
        effects = (probed - evs[..., [len(self.shoes) // 2]]) / _PROBE
        lines, roots = np.array([np.ones(len(self._tags)), self._tags]).T, np.sqrt(self._full)
        effects -= effects @ (lines @ np.linalg.pinv(lines * roots[:, None]) * roots).T
        held = np.array([[cards.count(value) for value in VALUES] for cards in dealt])
        surplus = np.array(self.shoes) / self._full - 1
        return np.asarray(evs - (effects * held[:, None]) @ surplus.T)

    def _pace(self) -> Floats:
        """`[depth, tally]`: how much more often than usual a round starts there.

        A round takes about as many pips from any cards, so more rounds end in a run of high ones.
        That is the cut-card effect: low counts are met more often than high ones.
        """
        full, pips, mean_tag = self._full, np.array(VALUES), self._total / self._size
        slope = full @ (pips * (self._tags - mean_tag)) / self._variance / (full @ pips)
        excess = (self._tallies - self._depths * mean_tag) / np.maximum(self._depths, 1)
        return np.asarray(np.maximum(1 + slope * excess, 0))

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
        return np.asarray(density / density.sum(axis=1, keepdims=True))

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
        deepest = max(self._size - int(self._depths.max()) - 4, 1)
        reach = min(_MOST_LEAN, 3.5 * math.sqrt(1 / deepest - 1 / self._size))
        # The far leans are met late in the shoe, so each is shaped like a last quarter.
        part, system = self._size // 4, self._counter.system
        cards = np.sort(np.repeat(self._tags, self._full)) - self._total / self._size
        possible = float(min(cards[-part:].mean(), -cards[:part].mean()))
        furthest = min(reach * math.sqrt(self._variance), 0.8 * possible)
        shoes = []
        for lean in np.linspace(-furthest, furthest, _SHOES) + self._total / self._size:
            running = (self._start + self._total - lean * part) / system.scale
            shoes.append(tuple(4 * n for n in typical_shoe(system, self._decks, running, part)))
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


def _depths(cut: int, size: int) -> tuple[Ints, Floats]:
    """Columns of the cards dealt before a round, and of the rounds a shoe that start there.

    One depth stands for its neighbours, except in the last half deck, where every card matters.
    """
    later = np.arange(4, cut, dtype=np.int64)
    step = math.ceil(len(later) / _MOST_DEPTHS) or 1
    firsts = later[((later - 4) % step == 0) | (size - later < DECK_SIZE // 2)]
    spans = np.diff([*firsts, cut])
    depths, rounds = [0, *(firsts + spans // 2)], [1, *(spans / _CARDS_A_ROUND)]
    return np.array(depths)[:, None], np.array(rounds, dtype=float)[:, None]
