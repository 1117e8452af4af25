"""The count inside the kernels, and the tables that make it agree with `Counter`."""

import math
from fractions import Fraction

import numpy as np

from blackjack.engine.cards import DECK_SIZE, TEN
from blackjack.simulation.layout import (
    COLUMNS,
    FAR_COUNT,
    LANES,
    ON_TRUE_COUNT,
    RATE_BITS,
    Record,
    Whole,
    unsigned,
)
from blackjack.simulation.shuffle import inlined, part, row_start
from blackjack.strategy.count import Counter

_ONE = 1 << RATE_BITS
_SLACK = 2**22
"""More than a rate's rounding can add up to, and less than the gap between two true counts."""


def fill_count_tables(tables: Record, counter: Counter, decks: int, furthest_running: int) -> None:
    """A true count is a running count times a rate, in fixed point, and comes out exact."""
    system, size = counter.system, decks * DECK_SIZE
    tables["counts"], tables["tags"] = True, system.whole_tags
    tables["first_running"] = int(system.start(decks) * system.scale)
    if system.is_balanced:
        divisors = [counter.deck_estimate.decks(size - seen) for seen in range(size + 1)]
        # The unseen cards cancel the running count, and are at most 1.5 times their estimate.
        furthest = Fraction(3, 2) * DECK_SIZE * max(map(abs, system.tags))
    else:
        divisors = [Fraction(1)] * (size + 1)
        furthest = Fraction(furthest_running, system.scale)
    tables["rates"][: size + 1] = [round(_ONE / (system.scale * left)) for left in divisors]
    tables["roundings"] = [_rounding(counter, whole) for whole in (0, -1)]
    tables["reach"] = min(FAR_COUNT, math.ceil(furthest))


def _rounding(counter: Counter, whole: int) -> int:
    """A rounding steps up at a half or a whole count, or just past one. Ask the counter where."""
    counts = [counter.convert(whole + Fraction(n, 4), DECK_SIZE).true for n in range(5)]
    halves, is_past = divmod(counts.index(whole + 1), 2)
    return _ONE - halves * _ONE // 2 + (-_SLACK if is_past else _SLACK)


@part
def count_rows(tables: Record, shoes: Record, first: Whole) -> None:
    """Carry the running count on from this row, through the cards drawn."""
    for row in range(first, shoes.drawn):
        start = row_start(row)
        for lane in range(LANES):
            card, tag = shoes.cards[start + lane], np.int16(0)
            for value in range(TEN):  # unlike a look-up, this runs on vector instructions
                its_tag = tables.tags[value]
                tag = its_tag if card == value else tag
            shoes.running[start + LANES + lane] = shoes.running[start + lane] + tag


@part
def find_tally_rows(tables: Record, shoes: Record, playing: Whole) -> None:
    """For each turn's count before the deal. The look-ups come first, so the rest is vectorised."""
    for turn in range(playing):
        start = unsigned(shoes.starts[turn])
        shoes.fine_counts[turn] = shoes.running[start] * tables.rates[start // unsigned(LANES)]
    for turn in range(LANES):
        shoes.tally_rows[turn] = tally_row(tables, _rounded(tables, shoes.fine_counts[turn]))


@inlined
def true_count(tables: Record, running: Whole, seen: Whole) -> Whole:
    return _rounded(tables, running * tables.rates[unsigned(seen)])


@inlined
def _rounded(tables: Record, fine_count: Whole) -> Whole:
    positive, negative = tables.roundings[0], tables.roundings[1]
    return fine_count + (positive + (negative - positive & fine_count >> 63)) >> RATE_BITS


@inlined
def tally_row(tables: Record, true: Whole) -> Whole:
    """Where this count's row begins in a flattened tally."""
    return unsigned((min(max(true, -tables.reach), tables.reach) + tables.reach) * COLUMNS)


@inlined
def answer(tables: Record, question: Record, running: Whole, seen: Whole) -> Whole:
    """The state that an index play leads to at this count."""
    true = true_count(tables, running, seen)
    count = true if question.kind & ON_TRUE_COUNT else running
    return unsigned(question.answers[unsigned(count >= question.index)])
