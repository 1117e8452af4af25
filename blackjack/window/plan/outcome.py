"""A finished plan, laid out."""

from PySide6.QtWidgets import QLayout, QWidget

from blackjack.counting.outlook import Outlook
from blackjack.reports import plan_text
from blackjack.strategy.count import Counter
from blackjack.training.words import signed
from blackjack.window.figures import card, table, tile
from blackjack.window.jobs.planning import Planned
from blackjack.window.plots import Bars, Fan
from blackjack.window.widgets import column, evenly, label, panel

_RAREST_COUNT = 0.004
_HEADLINES = ("Win per hour", "Deviation per hour", "Risk of ruin, lifetime", "SCORE")


def lay_out_plan(planned: Planned) -> QLayout:
    outlook = planned.outlook
    playbook = outlook.plan.playbook
    counter = playbook.counter or Counter()
    count = plan_text.count_name(counter).capitalize()
    figures = plan_text.figures(outlook)
    bands = table((count, "Bet", "Rounds", "Edge"), map(plan_text.band_row, outlook.bands), "<>>>")
    plays = [plan_text.index_row(play, counter) for play in playbook.indices.plays]
    indices = table(("Hand", "Index", "From it", "Below"), plays, "<><<")
    return column(
        *(_warning(text) for text in plan_text.warnings(outlook)),
        evenly(*(_headline(*figure) for figure in figures if figure[0] in _HEADLINES)),
        evenly(
            card("The bet ramp", _ramp(outlook, count)),
            card("Your bankroll", Fan(planned.hours, planned.fan)),
        ),
        evenly(
            panel(
                "",
                column(
                    card("Bets", bands),
                    card("What to expect", table((), figures, "<>"), None),
                    gap=10,
                ),
            ),
            card(
                "Index plays",
                label(plan_text.describe_insurance(playbook.indices), "small"),
                indices,
                None,
            ),
        ),
        label(plan_text.describe_run(outlook).replace("+/-", "±"), "muted", wraps=True),
        gap=10,
    )


def _warning(text: str) -> QWidget:
    return panel("alert", column(label(f"Warning: {text}", "status", wraps=True), margins=(14, 9)))


def _headline(name: str, figure: str) -> QWidget:
    value, _, error = figure.partition(" +/- ")
    return tile(name, value, error and f"± {error}")


def _ramp(outlook: Outlook, count: str) -> Bars:
    plan, rows = outlook.plan, outlook.run.by_count
    bars = [
        (
            signed(row.true_count),
            float(plan.playbook.ramp.units(row.true_count) * plan.limits.minimum),
            row.ev > 0,
        )
        for row in [row for row in rows if row.frequency >= _RAREST_COUNT] or rows
    ]
    return Bars(bars, f"{count}: hollow where the house has the edge")
