"""Every kind of hand that the rules can tell apart, numbered for the kernels."""

from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from blackjack.engine.cards import VALUES, card_of_value
from blackjack.engine.hand import Hand


class Kind(NamedTuple):
    """One hand of a kind, and the numbers of the kinds that it can become."""

    hand: Hand
    finished: bool
    after: tuple[int, ...]
    """After each card, ace first. Like the fields below, it is 0 where it cannot happen."""
    stood: int
    doubled: int
    surrendered: int
    halved: int
    """The one card that each hand starts from after a split."""


@cache
def kinds_of_hand() -> tuple[Kind, ...]:
    """Found by dealing every card to every hand. The first has no cards."""
    numbers: dict[Hashable, int] = {}
    found: list[tuple[Hand, bool]] = []

    def number(hand: Hand, stood: bool = False) -> int:
        drawn_on_double = hand.doubled and len(hand.cards) > 2
        finished = stood or hand.is_bust or hand.surrendered or drawn_on_double
        key = (_traits(hand), finished)
        if key not in numbers:
            numbers[key] = len(found)
            found.append((hand, finished))
        return numbers[key]

    number(Hand.of())
    kinds = []
    for hand, finished in found:  # it grows as kinds turn up
        after = tuple(0 if finished else number(hand.add(card_of_value(v))) for v in VALUES)
        plays = len(hand.cards) >= 2 and not finished and not hand.doubled
        opens = plays and len(hand.cards) == 2
        kinds.append(
            Kind(
                hand,
                finished,
                after,
                number(hand, stood=True) if plays else 0,
                number(hand._replace(doubled=True)) if opens else 0,
                number(hand._replace(surrendered=True)) if opens and not hand.from_split else 0,
                number(Hand.of(hand.cards[0], from_split=True)) if opens and hand.pair else 0,
            )
        )
    return tuple(kinds)


def _traits(hand: Hand) -> Hashable:
    return (
        hand._replace(cards=()),
        min(len(hand.cards), 3),
        hand.pair,
        hand.is_split_ace,
        hand.values == (7, 7, 7),
    )
