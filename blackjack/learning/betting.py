"""The edge that the learner saw at each count, and the ramp that follows from it."""

from typing import NamedTuple

import numpy as np

from blackjack.counting.betting import Payoffs, Stakes, best_ramp
from blackjack.engine.money import Limits
from blackjack.learning.q_learning import QTable
from blackjack.strategy.ramp import FLAT_RAMP, Ramp

_FEWEST_ROUNDS = 100
_RAREST_SHOWN = 1e-3


class Edge(NamedTuple):
    """What a bet of one unit brought when the learner played its best."""

    true_count: int
    frequency: float
    ev: float
    ev_se: float
    square: float


def learned_edges(table: QTable) -> list[Edge]:
    """For each count before the deal that came up enough to judge."""
    total = float(table.edges[:, 0].sum())
    return [
        Edge(count, rounds / total, net / rounds, variance**0.5 / rounds, squares / rounds)
        for count, (rounds, net, squares, variance) in zip(
            table.space.counts, table.edges.tolist(), strict=True
        )
        if rounds >= _FEWEST_ROUNDS
    ]


def common_edges(table: QTable) -> list[Edge]:
    """Those worth showing."""
    return [edge for edge in learned_edges(table) if edge.frequency >= _RAREST_SHOWN]


def learned_ramp(edges: list[Edge], limits: Limits) -> Ramp:
    """The best SCORE in whole minimum bets, or a flat bet if no ramp wins.

    Each edge is taken a standard error low, so that luck at a rare count draws no money.
    """
    if not edges:
        return FLAT_RAMP
    counts, frequencies, evs, errors, squares = map(np.array, zip(*edges, strict=True))
    payoffs = Payoffs(counts, frequencies, evs - errors, squares)
    return best_ramp(payoffs, Stakes(limits.minimum, limits.maximum, limits.minimum))
