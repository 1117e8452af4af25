"""Believable running counts and depths, for questions that are set at a chosen count."""

import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from random import Random

from blackjack.engine.cards import DECK_SIZE, PER_DECK
from blackjack.engine.rules import Rules
from blackjack.strategy.count import Count, Counter, DeckEstimate
from blackjack.training.situation import Depth

_REACH = 5
"""In standard deviations of the running count."""
_MOST_COUNTS = 400
"""At one depth. A system with very fine tags has its counts thinned."""

Measure = Callable[[Count], Fraction | int]


class Depths:
    """The decks left are round numbers, so that a question can state them exactly."""

    def __init__(self, rules: Rules, counter: Counter) -> None:
        system, decks = counter.system, rules.real_decks("counting")
        size, tags = decks * DECK_SIZE, system.whole_tags
        fine = decks <= 2 and counter.deck_estimate is DeckEstimate.EXACT
        step = DECK_SIZE // (4 if fine or decks == 1 else 2)
        mean = sum(tag * n for tag, n in zip(tags, PER_DECK, strict=True)) / DECK_SIZE
        square = sum(tag * tag * n for tag, n in zip(tags, PER_DECK, strict=True)) / DECK_SIZE
        start = int(system.start(decks) * system.scale)
        self._options: list[tuple[Depth, Count, float]] = []
        for dealt in range(step, min(max(step, rules.cut_card), size - step) + 1, step):
            sd = math.sqrt((square - mean**2) * dealt * (size - dealt) / (size - 1))
            middle, reach = round(mean * dealt), math.ceil(_REACH * sd)
            stride = math.gcd(*tags) * math.ceil(2 * reach / _MOST_COUNTS)
            for tally in range((middle - reach) // stride * stride, middle + reach + 1, stride):
                depth = Depth(Fraction(start + tally, system.scale), size - dealt)
                chance = math.exp(-(((tally - middle) / sd) ** 2) / 2) / sd
                self._options.append((depth, counter.convert(*depth), chance))

    def pick(
        self, random: Random, lowest: float, highest: float, measure: Measure | None = None
    ) -> Depth | None:
        """At a count drawn evenly from those in the range that can occur; by default a true one."""
        by_count = defaultdict(list)
        for depth, count, chance in self._options:
            at = math.floor(measure(count)) if measure else count.true
            if lowest <= at <= highest:
                by_count[at].append((depth, chance))
        if not by_count:
            return None
        depths, chances = zip(*by_count[random.choice(sorted(by_count))], strict=True)
        chosen: Depth = random.choices(depths, chances)[0]
        return chosen
