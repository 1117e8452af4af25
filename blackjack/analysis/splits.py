"""A split, resplits included, as a weighted sum of single hands.

Under a fixed strategy, the cards that other hands draw do not change a hand's value. Only their
second cards do, as "pair card" or "not", since those decide how many hands there are. "Not a pair
card" is "any card" less "a pair card", and a card that may be anything can be left in the shoe.
What remains is single hands with some more pair cards drawn beside them.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import comb


@cache
def split_weights(most_hands: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Weights by the number of other pair cards, for a pair card with any second card, and for
    one whose second card is a pair card again."""
    any_second, paired = [0] * (2 * most_hands), [0] * (2 * most_hands)
    for (hands, unpaired), ways in Counter(_deals(2, 0, most_hands)).items():
        # The hands that were dealt to only after the limit was reached may hold anything.
        _spread(any_second, ways * (hands - unpaired), hands - 1, unpaired)
        _spread(any_second, ways * unpaired, hands - 1, unpaired - 1)
        _spread(paired, -ways * unpaired, hands - 1, unpaired - 1)
    return tuple(any_second), tuple(paired)


def _deals(hands: int, unpaired: int, most_hands: int) -> Iterator[tuple[int, int]]:
    """Each run of second cards until no more splits can come: the hands, and how many missed."""
    if hands in (most_hands, unpaired):
        yield hands, unpaired
    else:
        yield from _deals(hands + 1, unpaired, most_hands)
        yield from _deals(hands, unpaired + 1, most_hands)


def _spread(weights: list[int], weight: int, pair_cards: int, other_cards: int) -> None:
    for swapped in range(other_cards + 1):
        weights[pair_cards + swapped] += weight * (-1) ** swapped * comb(other_cards, swapped)
