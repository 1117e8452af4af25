"""The hands that a player can hold, and which leads to which. None of it depends on the shoe.

A hand is a set of cards, whatever their order. A state is a hand within a layer: the first layer
is the hands that were never split, and each pair that can be split adds one or two more.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from blackjack.analysis.draws import MOST_CARDS, Ints
from blackjack.engine.cards import ACE, TEN, VALUES, best_total
from blackjack.engine.rules import Rules
from blackjack.strategy.chart import total_row

# A hand's chance is a product over the values. These groups each take few distinct counts, so
# their partial products are worked out once and shared.
_VALUE_GROUPS = (slice(0, 2), slice(2, 5), slice(5, 10))

# Totals in an order in which each comes after all those that a hit can lead to.
_TOTALS = (
    *((total, False) for total in range(21, 10, -1)),
    *((total, True) for total in range(21, 11, -1)),
    *((total, False) for total in range(10, 3, -1)),
)


class Layer(NamedTuple):
    start: tuple[int, ...]
    """The cards that all its hands hold."""
    pair: int = 0
    """The value that was split, if any."""
    draws: bool = True


class Level(NamedTuple):
    """The states of one total."""

    row: str
    states: slice
    children: Ints
    """`[card, state]`, for the cards that do not bust it."""


class Part(NamedTuple):
    """What the hands hold of a group of values."""

    values: slice
    counts: Ints
    """`[value, row]`: the distinct counts."""
    rows: Ints
    """Each hand's."""


class Hands:
    """Every hand of two or more cards that has not bust, by rising total."""

    def __init__(self) -> None:
        self.cards = sorted((cards for cards in _sets((), 21) if len(cards) > 1), key=_total)
        self.numbers = {cards: number for number, cards in enumerate(self.cards)}
        self.counts = np.array([[cards.count(value) for value in VALUES] for cards in self.cards])
        self.sizes = self.counts.sum(axis=1)
        self.ranks = np.array([2 * total + soft for total, soft in map(_total, self.cards)])
        self.after = self._neighbours(1)
        self.before = self._neighbours(-1)

    def _neighbours(self, step: int) -> Ints:
        """`[card, hand]`: the hand with one such card more or fewer, or -1 if there is none."""
        digits = MOST_CARDS ** np.arange(TEN, dtype=np.int64)
        codes = self.counts @ digits
        order = codes.argsort()
        wanted = codes + step * digits[:, None]
        found = order[np.searchsorted(codes[order], wanted) % len(codes)]
        return np.where(codes[found] == wanted, found, -1)


@cache
def all_hands() -> Hands:
    return Hands()


class Tree:
    """States are in order of total. The number `size` stands for a bust, or for no state."""

    def __init__(self, layers: tuple[Layer, ...]) -> None:
        hands = all_hands()
        member = np.array([_members(hands, layer) for layer in layers]).T
        self.layers = layers
        self.hand, self.layer = np.divmod(np.flatnonzero(member), len(layers))
        self.size = len(self.hand)
        self._states = np.full((len(member) + 1, len(layers)), self.size)
        self._states[self.hand, self.layer] = np.arange(self.size)
        self.unsplit = self._states[self.hand, 0]
        """For each state, that of the same cards had there been no split."""
        self._ranks = hands.ranks[self.hand]
        self.children = self._states[hands.after[:, self.hand], self.layer]
        self.levels = tuple(self._levels())
        self.twos = np.flatnonzero(hands.sizes[self.hand] == 2)
        """The states of two cards, which have more choices than to hit or stand."""
        self.two_cards = [hands.cards[hand] for hand in self.hand[self.twos]]
        self.two_pairs = np.array([layer.pair for layer in layers])[self.layer[self.twos]]
        """For each of `twos`, the value that was split to make it, or 0."""
        self._factorise(hands, np.flatnonzero(member[:, 0]))

    def state(self, cards: Sequence[int]) -> int:
        """The state of these cards with no split."""
        return int(self._states[all_hands().numbers[tuple(sorted(cards))], 0])

    def two(self, cards: Sequence[int]) -> int | None:
        """The place in `twos` of these two cards with no split, if the tree has them."""
        state = self.state(cards)
        return int(self.twos.searchsorted(state)) if state < self.size else None

    def cards(self, state: int) -> tuple[int, ...]:
        return all_hands().cards[int(self.hand[state])]

    def parents(self, states: slice) -> Ints:
        """`[card, state]`: the state that such a card turned into this one."""
        return self._states[all_hands().before[:, self.hand[states]], self.layer[states]]

    def first_of(self, total: int) -> int:
        """How many states have a lower total."""
        return int(self._ranks.searchsorted(2 * total))

    def _levels(self) -> Iterator[Level]:
        for total, soft in _TOTALS:
            rank = 2 * total + soft
            states = slice(*self._ranks.searchsorted([rank, rank + 1]))
            if states.start < states.stop:
                cards = 0 if total == 21 else TEN if soft else 21 - total
                yield Level(total_row(total, soft), states, self.children[:cards, states].copy())

    def _factorise(self, hands: Hands, held: Ints) -> None:
        """Name the few distinct factors that the states' chances are products of."""
        self.held = held.searchsorted(self.hand)
        """For each state, its place among the distinct hands."""
        self.parts = [Part(v, *_distinct(hands.counts[held, v].T)) for v in _VALUE_GROUPS]
        pair = np.array([layer.pair for layer in self.layers])[self.layer]
        pair_cards = np.where(pair, hands.counts[self.hand, pair - 1], 0)
        shapes = np.array([self.layer, pair_cards, hands.sizes[self.hand]])
        self.shapes, self.shape = _distinct(shapes)
        """The distinct (layer, pair cards held, cards held), and each state's."""


def tree_for(rules: Rules, start: Sequence[int] = (), pairs: Sequence[int] = VALUES) -> Tree:
    """The hands that hold the `start` cards, and those that splitting the `pairs` can make."""
    layers = [Layer(tuple(sorted(start)))]
    for pair in pairs:
        draws = pair != ACE or rules.hit_split_aces
        layers += [Layer((pair,) * n, pair, draws) for n in (1, 2) if rules.most_hands(pair) > n]
    return _tree(tuple(layers))


@lru_cache(maxsize=128)
def _tree(layers: tuple[Layer, ...]) -> Tree:
    return Tree(layers)


def _members(hands: Hands, layer: Layer) -> Ints:
    member = (hands.sizes == 2) | layer.draws
    for value in set(layer.start):
        member &= hands.counts[:, value - 1] >= layer.start.count(value)
    return np.asarray(member)


def _distinct(columns: Ints) -> tuple[Ints, Ints]:
    """The distinct columns, and which of them each column is."""
    codes = MOST_CARDS ** np.arange(len(columns))[::-1] @ columns
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    return columns[:, first], which


def _sets(cards: tuple[int, ...], room: int) -> Iterator[tuple[int, ...]]:
    yield cards
    for value in range(cards[-1] if cards else ACE, min(room, TEN) + 1):
        yield from _sets((*cards, value), room - value)


def _total(cards: tuple[int, ...]) -> tuple[int, bool]:
    return best_total(sum(cards), ACE in cards)
