"""The count inside the kernels, and the tables that make it agree with `Counter`."""

import math
from fractions import Fraction

import numpy as np

from blackjack.engine.cards import DECK_SIZE, full_shoe
from blackjack.simulation.layout import (
    FAR_COUNT,
    ON_TRUE_COUNT,
    RATE_BITS,
    Record,
    Whole,
    unsigned,
)
from blackjack.simulation.shuffle import inlined
from blackjack.strategy.count import Counter

_SLACK = 2**22
"""More than a rate's rounding can add up to, and less than the gap between two true counts."""


def fill_count_tables(tables: Record, counter: Counter, decks: int) -> None:
    """Any rounding is settled by the halves that a count lies on or between.

    So the counter is asked once at each quarter, and a kernel only has to find the quarter.
    """
    system, size = counter.system, decks * DECK_SIZE
    tables["tags"] = system.whole_tags
    tables["first_running"] = int(system.start(decks) * system.scale)
    if system.is_balanced:
        divisors = [counter.deck_estimate.decks(size - seen) for seen in range(size + 1)]
        # The unseen cards cancel the running count, and are at most 1.5 times their estimate.
        furthest = Fraction(3, 2) * DECK_SIZE * max(map(abs, system.tags))
    else:
        divisors = [Fraction(1)] * (size + 1)
        swing = sum(abs(tag) * n for tag, n in zip(system.tags, full_shoe(decks), strict=True))
        furthest = abs(system.start(decks)) + swing
    one = Fraction(2 << RATE_BITS, system.scale)
    tables["rates"][: size + 1] = [round(one / divisor) for divisor in divisors]
    tables["reach"] = reach = min(FAR_COUNT, math.ceil(furthest))
    quarters = range(-4 * reach, 4 * reach + 1)
    counts = [counter.convert(Fraction(quarter, 4), DECK_SIZE).true for quarter in quarters]
    tables["quarters"] = np.pad(counts, 4 * (FAR_COUNT - reach), mode="edge")


@inlined
def true_count(tables: Record, running: Whole, seen: Whole) -> Whole:
    halves = running * tables.rates[unsigned(seen)]
    quarter = (halves + _SLACK >> RATE_BITS) + (halves - _SLACK >> RATE_BITS) + 1
    return tables.quarters[unsigned(min(max(quarter + 4 * FAR_COUNT, 0), 8 * FAR_COUNT))]


@inlined
def answer(tables: Record, question: Record, running: Whole, seen: Whole) -> Whole:
    """The state that an index play leads to at this count."""
    true = true_count(tables, running, seen)
    count = true if question.kind & ON_TRUE_COUNT else running
    return unsigned(question.answers[unsigned(count >= question.index)])
