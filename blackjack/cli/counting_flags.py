"""The flags that say how a player counts, plays and bets, and the plan that they override."""

import argparse
import dataclasses
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from blackjack.cli.parser import checked, one_of, whole
from blackjack.cli.rule_flags import rules_from
from blackjack.engine.errors import InputError, quoted
from blackjack.engine.parsing import plain
from blackjack.engine.rules import Rules
from blackjack.files.chart_file import read_chart
from blackjack.files.indices_file import read_indices
from blackjack.files.plan_file import read_plan
from blackjack.strategy.chart import Chart
from blackjack.strategy.count import MAX_COUNT, SYSTEMS, Counter, DeckEstimate, Rounding, System
from blackjack.strategy.indices import NO_INDICES, Indices
from blackjack.strategy.plan import Plan
from blackjack.strategy.playbook import Playbook
from blackjack.strategy.published import NAMED_INDICES
from blackjack.strategy.ramp import FLAT_RAMP, Ramp

COUNT = ("system", "rounding", "deck_estimate")
INDICES = ("indices",)
RAMP = ("ramp", "sit_out_below")
PLAN = ("plan",)
STRATEGY = ("strategy",)
ALL = COUNT + INDICES + RAMP + PLAN + STRATEGY

_FLAGS = {
    "system": (
        checked(System.parse),
        "NAME",
        f"{', '.join(SYSTEMS)}, or ten tags for A, 2 to 9 and T (hi-lo)",
    ),
    "rounding": (one_of(*Rounding), "HOW", "of the true count: floor, truncate or nearest (floor)"),
    "deck_estimate": (one_of(*DeckEstimate), "STEP", "of unseen cards: exact, half or full (half)"),
    "indices": (str, "NAME|FILE", "index plays: none, starter, i18 or a .toml file"),
    "ramp": (checked(Ramp.parse), "RAMP", 'starter, or count:units steps such as "1:2,3:4,5:8"'),
    "sit_out_below": (whole(-MAX_COUNT, MAX_COUNT), "N", "bet nothing below this count"),
    "plan": (Path, "FILE.toml", "start from a plan; other flags override it"),
    "strategy": (Path, "CHART.csv", "play this chart instead of the derived one"),
}


def add_counting_flags(parser: argparse.ArgumentParser, flags: tuple[str, ...] = ALL) -> None:
    """Pick groups by adding them up, as in `COUNT + INDICES + PLAN`."""
    group = parser.add_argument_group("counting and strategy")
    for name in flags:
        convert, metavar, help_text = _FLAGS[name]
        flag = "--" + name.replace("_", "-")
        group.add_argument(flag, type=convert, metavar=metavar, help=help_text)


@dataclass(frozen=True)
class Choices:
    """What the flags and the plan say together. `None` is what neither of them says."""

    rules: Rules
    plan: Plan | None
    """As it was read, for its limits, bankroll and pace."""
    counter: Counter | None
    indices: Indices | None
    ramp: Ramp | None
    strategy: Chart | None

    def chart(self) -> Chart:
        """This may have to derive one, which is slow the first time."""
        if self.strategy:
            return self.strategy
        if self.plan and _plays_alike(self.plan.rules, self.rules):
            return self.plan.playbook.chart
        from blackjack.analysis.charts import chart_for

        chart = chart_for(self.rules)
        if self.plan is None:
            return chart
        # The chart follows the new rules, except where the plan left its own rules' chart.
        edits = set(self.plan.playbook.chart.items()) - set(chart_for(self.plan.rules).items())
        return chart.changed(dict(edits))

    def playbook(self) -> Playbook:
        indices, ramp = self.indices or NO_INDICES, self.ramp or FLAT_RAMP
        return Playbook(self.chart(), self.counter, indices, ramp)


def choices_from(
    args: argparse.Namespace, default_rules: Rules | str = "vegas", *, counting: bool = False
) -> Choices:
    """Any counting flag turns counting on, and so does `counting`. No chart is derived yet."""
    given = argparse.Namespace(**{name: getattr(args, name, None) for name in ALL})
    plan = read_plan(given.plan) if given.plan else None
    rules = rules_from(args, plan.rules if plan else default_rules)
    strategy = read_chart(given.strategy) if given.strategy else None
    planned = plan.playbook if plan and plan.playbook.counter else None
    if plan and not _plays_alike(plan.rules, rules) and not strategy:
        _note("these are not the plan's rules, so its chart is adjusted to them, and nothing else")
    flagged = any(getattr(given, name) is not None for name in COUNT + INDICES + RAMP)
    if not (counting or flagged or planned):
        return Choices(rules, plan, None, None, None, strategy)
    rules.real_decks("counting")
    indices, made_for = _indices(given.indices, planned, rules)
    base = (planned.counter if planned else made_for) or Counter()
    changes = {name: getattr(given, name) for name in COUNT if getattr(given, name) is not None}
    counter = dataclasses.replace(base, **changes)
    if indices and made_for:
        _check_fit(made_for, counter, given.indices or given.plan)
    return Choices(rules, plan, counter, indices, _ramp(given, planned, counter), strategy)


def _indices(
    source: str | None, planned: Playbook | None, rules: Rules
) -> tuple[Indices | None, Counter | None]:
    """The indices, and the count that they were made for if that is on record."""
    if source is None:
        return (planned.indices, planned.counter) if planned else (None, None)
    if plain(source) in NAMED_INDICES:
        return NAMED_INDICES[plain(source)](rules), None
    if plain(source).endswith(".toml") or os.path.isfile(source):  # noqa: PTH113 (never raises)
        return read_indices(Path(source))
    raise InputError(
        f"there are no indices called {quoted(source)}; "
        f"use {', '.join(NAMED_INDICES)} or a .toml file"
    )


def _check_fit(made_for: Counter, counter: Counter, source: object) -> None:
    if made_for.system.tags != counter.system.tags:
        name = counter.system.name
        raise InputError(
            f"the indices in {source} are for {made_for.system.name}, not {name}; give "
            f"--indices none, or a file from: blackjack indices --system={name} --output FILE.toml"
        )
    if made_for.describe() != counter.describe():
        _note(f"the indices in {source} were made for {made_for.describe()}")


def _ramp(given: argparse.Namespace, planned: Playbook | None, counter: Counter) -> Ramp | None:
    if given.ramp is None and given.sit_out_below is None and planned is None:
        return None
    base = planned.ramp if planned else FLAT_RAMP
    made_for = (planned and planned.counter) or counter
    if given.ramp is None and base != FLAT_RAMP and made_for.system.tags != counter.system.tags:
        _note(f"the plan's ramp was made for {made_for.system.name}")
    floor = base.sit_out_below if given.sit_out_below is None else given.sit_out_below
    return Ramp((given.ramp or base).steps, floor)


def _plays_alike(first: Rules, second: Rules) -> bool:
    """Whether the rules differ only in ways that no chart depends on."""
    shuffling = {"penetration": second.penetration, "csm": second.csm}
    payouts = {"insurance": second.insurance, "blackjack_pays": second.blackjack_pays}
    return first.replace(**shuffling, **payouts) == second


def _note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)
