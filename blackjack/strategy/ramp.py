"""How many units to bet at each count."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from blackjack.engine.errors import InputError, quoted
from blackjack.engine.parsing import plain, ratio_or_none
from blackjack.strategy.count import parse_count

MAX_UNITS = 10_000


@dataclass(frozen=True)
class Ramp:
    steps: tuple[tuple[int, Fraction], ...] = ()
    """`(count, units)` by rising count. Below the first, the bet is one unit."""
    sit_out_below: int | None = None
    """Such a round is still dealt and counted, at a stake of 0."""

    def __post_init__(self) -> None:
        for (count, _), (following, _) in pairwise(self.steps):
            if following <= count:
                raise InputError(f"the ramp has count {following} twice or out of order; keep one")
        if not all(0 <= units <= MAX_UNITS for _, units in self.steps):
            raise InputError(f"a ramp's bets must be from 0 to {MAX_UNITS:,} units")

    @staticmethod
    def parse(text: str) -> "Ramp":
        """`starter`, `flat`, or count:units steps such as `1:2,3:4,5:8`."""
        name = plain(text)
        if name in NAMED_RAMPS:
            return NAMED_RAMPS[name]
        joined = ":".join(part.strip() for part in re.split("[:=]", name))
        steps = []
        for step in re.findall(r"[^\s,;]+", joined) or [""]:
            count, _, bet = step.partition(":")
            units = None if ":" in bet else ratio_or_none(bet)
            if units is None:
                raise InputError(
                    f"the ramp step {quoted(step)} is not count:units; "
                    'use starter, or steps as in "1:2,3:4,5:8"'
                )
            steps.append((parse_count(count, "a ramp's count"), units))
        return Ramp(tuple(sorted(steps)))

    def units(self, count: int) -> Fraction:
        if self.sit_out_below is not None and count < self.sit_out_below:
            return Fraction(0)
        return next((units for start, units in self.steps[::-1] if count >= start), Fraction(1))

    def __str__(self) -> str:
        return ",".join(f"{count}:{units}" for count, units in self.steps) or "flat"


FLAT_RAMP = Ramp()
STARTER_RAMP = Ramp(
    tuple((count, Fraction(units)) for count, units in [(1, 2), (3, 3), (4, 4), (5, 8), (6, 12)])
)
NAMED_RAMPS = {"flat": FLAT_RAMP, "starter": STARTER_RAMP}
