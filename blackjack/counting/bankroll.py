"""What a round's mean and standard deviation say about a bankroll.

The bankroll is taken as Brownian motion with drift, which holds while it is many bets deep.
Amounts may be in any one unit.
"""

import math
from statistics import NormalDist

_SCORE_ROUNDS = 1e6


def n0(mean: float, sd: float) -> float | None:
    """The rounds after which the expected win is one standard deviation; `None` without an edge."""
    return (sd / mean) ** 2 if mean > 0 else None


def score(mean: float, sd: float) -> float | None:
    """The win in 100 rounds of a bankroll of 10,000 bet at full Kelly; `None` without an edge."""
    return _SCORE_ROUNDS * (mean / sd) ** 2 if mean > 0 and sd > 0 else None


def lifetime_ruin(mean: float, sd: float, bankroll: float) -> float:
    """The chance of ever losing the bankroll, with bets that are never resized."""
    if sd == 0:
        return float(mean < 0)
    return math.exp(-2 * mean * bankroll / sd**2) if mean > 0 else 1.0


def trip_ruin(mean: float, sd: float, bankroll: float, rounds: float) -> float:
    """The chance of losing the bankroll at any point within so many rounds."""
    spread, drift = sd * math.sqrt(rounds), mean * rounds
    if spread == 0:
        return float(bankroll + drift <= 0)
    ends_broke = math.exp(_log_normal_below((-bankroll - drift) / spread))
    # In logarithms, because in a losing game one factor overflows while the other vanishes.
    recovers = -2 * mean * bankroll / sd**2 + _log_normal_below((drift - bankroll) / spread)
    return min(1.0, ends_broke + math.exp(min(0.0, recovers)))


def bankroll_for(mean: float, sd: float, risk: float) -> float | None:
    """The bankroll with this lifetime risk of ruin; `None` without an edge."""
    return -math.log(risk) * sd**2 / (2 * mean) if mean > 0 else None


def bankroll_quantile(
    mean: float, sd: float, bankroll: float, rounds: float, share: float
) -> float:
    """The amount that this share of players ends at or below. One who goes broke stays at 0."""
    spread, drift = sd * math.sqrt(rounds), mean * rounds
    unstopped = bankroll + drift + NormalDist().inv_cdf(share) * spread
    if spread == 0:
        return max(0.0, unstopped)
    if trip_ruin(mean, sd, bankroll, rounds) >= share:
        return 0.0
    low, high = 0.0, unstopped
    for _ in range(40):
        middle = (low + high) / 2
        below = math.exp(_log_normal_below((middle - bankroll - drift) / spread))
        # By reflection: the paths that touch zero, yet would have ended above `middle`.
        mirrored = _log_normal_below((drift - bankroll - middle) / spread)
        broke = math.exp(min(0.0, mirrored - 2 * mean * bankroll / sd**2))
        low, high = (middle, high) if below + broke < share else (low, middle)
    return (low + high) / 2


def _log_normal_below(z: float) -> float:
    if z > -30:
        return math.log(math.erfc(-z / math.sqrt(2)) / 2)
    return -z * z / 2 - math.log(-z * math.sqrt(2 * math.pi)) + math.log1p(-1 / z**2)
