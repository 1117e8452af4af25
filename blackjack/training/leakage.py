"""What a player's measured errors would cost them under a plan.

A drill asks hands more evenly than a table deals them, and a counter bets more on some hands than
on others. So each kind of decision gets its own mean cost from the history, and is weighed by the
bets that meet it when the plan is played.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from statistics import NormalDist
from typing import NamedTuple

from blackjack.engine.errors import BlackjackError
from blackjack.engine.shoe import Shoe
from blackjack.engine.table import Seat, Table, seat_players
from blackjack.strategy.plan import Plan
from blackjack.strategy.playbook import Playbook
from blackjack.training.progress import grouped
from blackjack.training.records import REVIEW, Record, decisions
from blackjack.training.situation import Situation
from blackjack.training.words import counted

FEWEST_DECISIONS = 200
LEAST_COVERAGE = 0.5
LATEST = 5000
"""Older decisions are those of a player who has since learnt."""
CONFIDENCE = 0.95

_ROUNDS = 40_000
_ROUNDS_A_STEP = 1000
_USUAL_MISTAKE = 0.25
"""In bets: the least that a mistake not yet seen is taken to cost."""


class TooFewDecisionsError(BlackjackError):
    """The history cannot carry a forecast yet."""


class Kind(NamedTuple):
    """With the taught play in it, practice under other rules counts only where they agree."""

    row: str
    upcard: int
    opening: bool
    taught: str
    departs: bool


class Exposure(NamedTuple):
    """The share of all opening bets that meets a kind of decision."""

    share: float
    variance: float


class Leakage(NamedTuple):
    """The loss is per chip of opening bet."""

    loss: float
    low: float
    high: float
    decisions: int
    coverage: float
    """The share of the plan's decisions, by bet, that are of a kind in the history."""
    knows_indices: bool
    """The history has hands at which the plan leaves the chart, if it ever does."""


def require_enough(records: Sequence[Record]) -> None:
    have = len(_fair(records))
    if have < FEWEST_DECISIONS:
        raise TooFewDecisionsError(
            f"Too few decisions for a forecast: it needs {FEWEST_DECISIONS}, and you have "
            f"{have}, not counting reviews. Play with the coach, or take the strategy drill."
        )


def exposures(
    plan: Plan, on_step: Callable[[int, int], None] = lambda done, total: None
) -> dict[Kind, Exposure]:
    """From a fixed run of the engine, with no mistakes."""
    rules, playbook, bot = plan.rules, plan.playbook, Playbook(plan.playbook.chart).decide
    seats = seat_players(Seat("", plan.bankroll, on_credit=True), 0, 0, bot, plan.limits)
    table = Table(rules, Shoe(rules.real_decks(), Random(0)), seats, plan.limits)
    sums: dict[Kind, list[float]] = defaultdict(lambda: [0.0, 0.0])
    total = 0.0
    for number in range(_ROUNDS):
        if number % _ROUNDS_A_STEP == 0:
            on_step(number, _ROUNDS)
        table.prepare()
        units = float(playbook.units(table.shoe.seen, rules))
        total += units
        table.deal(plan.limits.minimum)
        while table.in_round:
            situation = Situation.of(table.view(), playbook.counter)
            taught = situation.answer(playbook, situation.count_by(playbook))
            departs = taught is not situation.answer(playbook, None)
            row, upcard = situation.row, situation.upcard
            met = sums[Kind(row, upcard, situation.is_opening, taught.value, departs)]
            met[0] += units
            met[1] += units * units
            table.act(taught)
    return {
        kind: Exposure(bets / total, squares / total**2)
        for kind, (bets, squares) in sums.items()
        if bets
    }


def leakage(records: Sequence[Record], exposed: dict[Kind, Exposure]) -> Leakage:
    require_enough(records)
    by_kind = grouped(
        _fair(records)[-LATEST:],
        lambda each: Kind(each.row, each.upcard, each.opening, each.taught, each.departs),
    )
    met = {kind: found for kind, found in by_kind.items() if kind in exposed}
    covered = sum(exposed[kind].share for kind in met)
    coverage = covered / sum(each.share for each in exposed.values()) if met else 0.0
    used = sum(map(len, met.values()))
    if coverage < LEAST_COVERAGE:
        raise TooFewDecisionsError(
            f"Too few kinds of hand for a forecast: your {counted(used, 'decision')} cover "
            f"{math.floor(100 * coverage)}% of this plan's play, and it needs "
            f"{LEAST_COVERAGE:.0%}. Practise with this plan, on all hands."
        )
    loss = variance = square_weight = 0.0
    costs = []
    for kind, found in met.items():
        share, share_variance = exposed[kind]
        weight, wrong = share / len(found), [each.cost for each in found if not each.right]
        loss += weight * sum(wrong)
        variance += weight**2 * sum(cost * cost for cost in wrong)
        variance += share_variance * (sum(wrong) / len(found)) ** 2
        square_weight += weight**2 * share / covered
        costs += wrong
    usual_cost = math.sqrt(sum(cost * cost for cost in costs) / max(1, len(costs)))
    one_more = math.sqrt(square_weight) * max(_USUAL_MISTAKE, usual_cost) / coverage
    # Hands not yet met are taken to cost what the others do, give or take as much again.
    guessed = loss / coverage - loss
    loss, variance = loss + guessed, variance / coverage**2 + guessed**2
    tail = (1 - CONFIDENCE) / 2
    low = _gamma_quantile(loss, variance, tail)
    high = _gamma_quantile(loss + one_more, variance + one_more**2, 1 - tail)
    knows = any(kind.departs for kind in met) or not any(kind.departs for kind in exposed)
    return Leakage(loss, low, high, used, coverage, knows)


def _fair(records: Sequence[Record]) -> list[Record]:
    """A second try is offered only after a miss, so counting it would dilute just the misses."""
    return [record for record in decisions(records) if record.source != REVIEW]


def _gamma_quantile(mean: float, variance: float, share: float) -> float:
    """By Wilson and Hilferty's cube root.

    A weighted count of rare events is close to a gamma variable. Adding one more event for the
    upper end, as Fay and Feuer do for standardised rates, keeps it above 0 with no mistakes seen.
    """
    if not mean:
        return 0.0
    ninth = variance / mean**2 / 9
    return mean * max(0.0, 1 - ninth + NormalDist().inv_cdf(share) * math.sqrt(ninth)) ** 3
