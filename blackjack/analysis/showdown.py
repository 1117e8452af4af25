"""The chance of each player's hand together with each dealer's ending: the analyser's hot loop.

The chance of one order of some cards is the product, over the values, of the ways to draw that
many of the value, times a share that depends on how many cards there are. For a split hand the
share also takes in the other hands' pair cards, so a whole run of resplits costs one pass.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from blackjack.analysis.dealer import Endings
from blackjack.analysis.draws import MOST_CARDS, Floats, falling, share_by_size, ways_by_value
from blackjack.analysis.shoes import Stock
from blackjack.analysis.splits import split_weights
from blackjack.analysis.tree import Layer, Tree
from blackjack.engine.rules import Rules

# Products worked on at a time. They stay in the processor's cache, and a matrix product of this
# size is too small for BLAS to start threads for.
_BLOCK = 26_000


class Showdown:
    def __init__(self, rules: Rules, stock: Stock, tree: Tree) -> None:
        self._tree = tree
        self._ways = ways_by_value(stock)
        self._shares = np.array([_shares(rules, stock, layer) for layer in tree.layers])

    def chances(self, endings: Endings, states: int) -> Floats:
        """`[state, upcard]` for the first `states`: one order of its cards, and such an ending."""
        tree = self._tree
        sets, upcards = endings.orders.shape
        chances = np.zeros((states, upcards))
        if not (sets and states):
            return chances
        parts, shares = self._parts(endings), self._shares_by_shape(endings)
        step = max(1, _BLOCK // sets)
        for start in range(0, states, step):
            block = slice(start, min(start + step, states))
            held = tree.held[block]
            ways = _product(parts, slice(held[0], held[-1] + 1))
            products = shares.take(tree.shape[block], axis=0)
            products *= ways.take(held - held[0], axis=0)
            np.dot(products, endings.orders, out=chances[block])
        return chances

    def _parts(self, endings: Endings) -> list[tuple[Floats, np.ndarray]]:
        """For each group of values, the ways by `[distinct counts, set]`, and each hand's row."""
        ways = self._ways.take(endings.lookup)
        return [
            (_product([(ways[v], n) for v, n in zip(values, counts, strict=True)]), which)
            for values, counts, which in self._tree.parts
        ]

    def _shares_by_shape(self, endings: Endings) -> Floats:
        layer, pair_cards, size = self._tree.shapes
        pairs = np.array([layer.pair for layer in self._tree.layers])
        dealers = (pairs > 0)[:, None] * endings.counts[pairs - 1] * MOST_CARDS
        places = (dealers + endings.counts.sum(axis=0)).take(layer, axis=0)
        places += ((layer * MOST_CARDS + pair_cards) * MOST_CARDS + size)[:, None]
        return np.asarray(self._shares.take(places))


def _product(factors: list[tuple[Floats, np.ndarray]], rows: slice = slice(None)) -> Floats:
    """Multiply one row from each table, for each of some rows of choices."""
    (table, which), *others = factors
    product = table.take(which[rows], axis=0)
    for table, which in others:
        product *= table.take(which[rows], axis=0)
    return np.asarray(product)


def _shares(rules: Rules, stock: Stock, layer: Layer) -> Floats:
    """`[pair cards, cards]` that a hand and the dealer hold: the share, over all the resplits."""
    if not layer.pair:
        return np.broadcast_to(share_by_size(stock), (MOST_CARDS, MOST_CARDS))
    weights = split_weights(rules.most_hands(layer.pair))[len(layer.start) - 1]
    left = stock.counts[layer.pair - 1] - stock.finite * np.arange(MOST_CARDS, dtype=float)
    shares = sliding_window_view(share_by_size(stock, MOST_CARDS + len(weights) - 1), MOST_CARDS)
    return np.asarray((falling(stock, left, len(weights)) * weights) @ shares)
