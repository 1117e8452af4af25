"""The states that the learner tells apart: count, spot and upcard."""

import math
from typing import NamedTuple

import numpy as np

from blackjack.engine.actions import Stage
from blackjack.engine.cards import DECK_SIZE, PER_DECK, TEN
from blackjack.engine.hand import Hand
from blackjack.engine.rules import Rules
from blackjack.learning import kernels
from blackjack.learning.records import ACTIONS, KINDS, STAGES, compile_game
from blackjack.strategy.chart import row_of
from blackjack.strategy.count import MAX_TAG, Counter

COUNT_REACH = 14
"""In standard deviations of a tag: 12 either way for Hi-Lo, far past any index worth knowing."""
MOST_BUCKETS = 64
_MOST_COUNTS = 2 * COUNT_REACH * MAX_TAG + 1

SPACE = np.dtype(
    [
        *[(name, "i8") for name in ("spots", "buckets", "lowest_count", "count_span")],
        ("bucket_of", "u1", _MOST_COUNTS),
        ("spot_of", "u1", (kernels.OVER, 2, len(KINDS))),
    ],
    align=True,
)


class Spot(NamedTuple):
    stage: Stage
    row: str
    """A chart row. Insurance is a bet on the dealer alone, so it has none."""
    cards: str
    """`dealt`, `split`, `drawn`, or `split-drawn` where original-bets-only makes that differ."""


class StateSpace:
    """Arrays over it have the axes count, spot, upcard (ace first) and action."""

    def __init__(self, rules: Rules, counter: Counter | None) -> None:
        self.rules, self.counter = rules, counter
        self.games = compile_game(rules, counter)
        self.records = np.zeros(1, SPACE)
        self.counts = self._add_counts()
        """The lowest count of each bucket. The first and the last hold all that lie beyond."""
        masks = self._add_spots()
        self.spots = tuple(masks)
        bits = np.array(list(masks.values()))[..., None] >> np.arange(len(ACTIONS))
        self.legal = (bits & 1).astype(bool)
        self.shape = (len(self.counts), *self.legal.shape)

    def _add_counts(self) -> range:
        counts = _counts_to_learn(self.counter) if self.counter else range(1)
        width = math.ceil(len(counts) / MOST_BUCKETS)
        record = self.records[0]
        record["lowest_count"], record["count_span"] = counts.start, len(counts)
        record["bucket_of"][: len(counts)] = np.arange(len(counts)) // width
        record["buckets"] = len(counts[::width])
        return counts[::width]

    def _add_spots(self) -> dict[Spot, list[int]]:
        """Each spot's mask of legal actions against each upcard."""
        game, record = self.games[0], self.records[0]
        masks: dict[Spot, list[int]] = {}
        for number, kind in enumerate(KINDS):
            counts = range(2, self.rules.max_hands + 1) if kind.hand.from_split else [1]
            asked = [(Stage.PLAY, game["plays"][hands, number]) for hands in counts]
            offers = (Stage.EARLY_SURRENDER, Stage.INSURANCE)
            asked += [(stage, game["offers"][number, :, STAGES[stage]]) for stage in offers]
            for stage, by_upcard in asked:
                if by_upcard.any():
                    splits = int(by_upcard[TEN]) >> kernels.SPLIT & 1
                    spot = self._spot(stage, kind.hand, bool(splits))
                    masks[spot] = by_upcard[1:].tolist()
                    record["spot_of"][STAGES[stage], splits, number] = list(masks).index(spot)
        record["spots"] = len(masks)
        return masks

    def _spot(self, stage: Stage, hand: Hand, can_split: bool) -> Spot:
        if stage is Stage.INSURANCE:
            return Spot(stage, "", "dealt")
        if stage is Stage.EARLY_SURRENDER:
            return Spot(stage, row_of(hand, self.rules.max_hands > 1), "dealt")
        if len(hand.cards) == 2:
            cards = "split" if hand.from_split else "dealt"
        else:
            cards = "split-drawn" if hand.from_split and self.rules.obo else "drawn"
        return Spot(stage, row_of(hand, can_split), cards)


def _counts_to_learn(counter: Counter) -> range:
    """An unbalanced count centres on its pivot, where it means the same at any depth."""
    system = counter.system
    pivot = system.tally(PER_DECK)
    squares = sum(
        n * (t - pivot / DECK_SIZE) ** 2 for t, n in zip(system.tags, PER_DECK, strict=True)
    )
    reach = max(1, round(COUNT_REACH * math.sqrt(squares / DECK_SIZE)))
    if not system.is_balanced:  # a running count strays further than a true one
        reach = min(2 * reach, _MOST_COUNTS // 2)
    return range(round(pivot) - reach, round(pivot) + reach + 1)
